import { expect, it } from "vitest";
import { focusOnAttribute } from "../../targets/provider/life/narrow.js";
import { resource, schema } from "../builders.js";

it("cuts a provider's case down to one object and one attribute at once", () => {
  const resources = ["alpha", "beta", "gamma"].map((name) => ({ ...resource("alpha", { a: "1", b: "2" }), name }));
  const schemas = { alpha: schema({ a: "string", b: "string" }) };
  const scenario = { kind: "provider", schemas, steps: [{ mode: "normal", resources }] };
  const [cut] = focusOnAttribute({ property: "idempotent", path: ["a"] })(scenario);
  expect(cut(scenario).steps[0].resources).toEqual([resource("alpha", { a: "1" })]);
});
