import { execa } from "execa";
import fc from "fast-check";
import { expect, it } from "vitest";
import { locateEngines } from "../../engine/install/locate.js";
import {
  paragraphs,
  quote,
  writeArguments,
  writeBlock,
  writeList,
  writeObject,
  writeTraversal,
} from "../../hcl/syntax.js";
import { scratch } from "../scratch.js";

const tricky = fc.constantFrom("$", "%", "{", "}", "\\", '"', "\n", "\u202e", "é", "\u{1f600}", "\u{e0001}");
const texts = fc.sample(fc.string({ unit: fc.oneof(tricky, fc.string({ unit: "binary-ascii", maxLength: 1 })) }), {
  seed: 1,
  numRuns: 500,
});

it("writes strings that a real engine reads back", async () => {
  const [engine] = await locateEngines(["tofu@1.11.5"]);
  const input = `base64encode(jsonencode(${writeList(texts.map(quote))}))`;
  const options = { input, cwd: scratch(), env: { HOME: scratch(), CHECKPOINT_DISABLE: "1" }, extendEnv: false };
  const { stdout } = await execa(String(engine?.path), ["console"], options);
  expect(JSON.parse(Buffer.from(JSON.parse(stdout), "base64").toString())).toEqual(texts);
});

it("leaves no invisible character in a string", () => {
  expect(texts.map(quote).join("")).not.toMatch(/\p{C}/u);
});

it("quotes the keys that are not plain names", () => {
  expect(writeObject(["a", "for", "a b", 0].map((key) => [key, "1"]))).toBe('{ a = 1, "for" = 1, "a b" = 1, "0" = 1 }');
});

it("keeps the spelling of a traversal", () => {
  expect(writeTraversal(["disk", 0, "size", { key: "k" }, "a b"])).toBe('disk[0].size["k"]["a b"]');
});

it("lays out a block as fmt does", () => {
  const settings = writeArguments(Object.entries({ a: "1", long: "2" }));
  const lines = writeBlock("outer", paragraphs([settings, [], writeBlock("inner", [])]));
  expect(lines).toEqual(["outer {", "  a    = 1", "  long = 2", "", "  inner {}", "}"]);
});
