import { expect, it } from "vitest";
import { writeScenario } from "../../hcl/write/scenario.js";
import { ref, resource, schema, unknown, written } from "../builders.js";
import { broken, judged, TERRAFORM, TOFU } from "../engines.js";

const schemas = { thing: schema({ name: { type: "string", presence: "required" } }) };
const thing = (name, module, value, options) => resource(name, { name: value }, { type: "thing", module, ...options });

it("carries a reference between modules through outputs and variables", () => {
  const resources = [thing("a", ["m", "n"], "x"), thing("b", ["p"], ref("a"))];
  const [lines] = writeScenario({ kind: "synthetic", schemas, steps: [{ mode: "normal", resources }] });
  expect(lines.filter((line) => /a_id|# in|\.a\.id/.test(line)).map((line) => line.trim().replace(/ +/g, " "))).toEqual(
    [
      "a_id = module.m.a_id",
      "# in m/main.tf",
      'output "a_id" {',
      "value = module.n.a_id",
      "# in m/n/main.tf",
      'output "a_id" {',
      "value = planfuzz_thing.a.id",
      "# in p/main.tf",
      'variable "a_id" {}',
      "name = var.a_id",
    ],
  );
});

it.each([TOFU, TERRAFORM])("judges several resources of one type, in modules, on %s", async (engine) => {
  const step = (name, options, events) => ({
    mode: "normal",
    resources: [
      thing("a", ["m", "n"], name, { repeat: 2, ...options }),
      thing("b", ["m"], unknown("y")),
      thing("c", ["p"], ref("a", "name", "module")),
      thing("d", undefined, ref("b", "name", "join")),
    ],
    outputs: [{ resource: "a", field: "name" }],
    events,
  });
  const events = [
    { kind: "drift", resource: "c", values: written({ name: "z" }) },
    { kind: "vanish", resource: "b" },
  ];
  const scenario = {
    kind: "synthetic",
    schemas,
    steps: [step("x"), step("w", { renamed: true, replace: true }, events)],
  };
  const verdicts = [...(await judged(engine, scenario)), ...(await judged(engine, scenario, scenario))];
  expect(verdicts.map(broken)).toEqual([[], [], []]);
  expect(verdicts.map(({ unspecified }) => unspecified.flat())).toEqual([[], [], []]);
});
