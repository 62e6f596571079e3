import { expect, it } from "vitest";
import { maybeSensitive } from "../../model/scenario/sensitivity.js";
import { ref, resource, schema, sensitive } from "../builders.js";

it.each([
  ["open", false],
  [sensitive("hidden"), true],
])("follows a reference that turns round between steps, to %o", (value, expected) => {
  const step = (a, b) => ({ mode: "normal", resources: [resource("a", { x: a }), resource("b", { x: b })] });
  const scenario = {
    kind: "synthetic",
    schemas: { a: schema({ x: "string" }), b: schema({ x: "string" }) },
    steps: [step(ref("b", "x"), "open"), step("open", ref("a", "x")), step("open", value)],
  };
  const answers = scenario.steps[0].resources.map((one) => maybeSensitive(scenario, one, "x"));
  expect(answers).toEqual([expected, expected]);
});
