import { expect, it } from "vitest";
import { untilDeath } from "../../engine/batch/stranded.js";

const OUTPUT = [
  "a_b.done: Creating...",
  "a_b.done: Creation complete after 0s [id=1]",
  "a_b.first: Creating...",
  "a_b.second: Creating...",
  "a_b.third: Creating...",
  "",
].join("\n");
const begun = (slots, refused) => untilDeath(OUTPUT, slots, refused).match(/\w+(?=: Creating)/g);

it("counts no more creates as under way at a provider's death than the engine has slots for", () => {
  expect(begun(1, 0)).toEqual(["done", "first"]);
  expect(begun(12, 0)).toEqual(["done", "first", "second", "third"]);
});

it("allows for one more with each that was refused", () => {
  expect(begun(1, 1)).toEqual(["done", "first", "second"]);
});
