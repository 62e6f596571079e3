import { expect, it } from "vitest";
import { stringOf } from "../../model/values/value.js";
import { TextCheck } from "../../properties/shared/shown-values.js";

it("takes a line that says null for an empty string only where the two are blurred", () => {
  const lines = [
    { sign: "-", text: "two" },
    { sign: "-", text: "lines" },
    { sign: "+", text: "null" },
  ];
  const untruth = (blursEmpty, after) =>
    new TextCheck(blursEmpty).entry(
      { sign: "~", parts: [{ kind: "lines", lines }] },
      stringOf("two\nlines"),
      stringOf(after),
    );
  expect([untruth(true, ""), untruth(false, ""), untruth(true, "a")]).toEqual([undefined, "false", "false"]);
});
