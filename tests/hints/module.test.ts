import { describe, expect, it } from "vitest";
import { classify } from "../../engine/parse/messages.js";
import { caseOf } from "../../generators/arbitrary.js";
import { moduleScenarios } from "../../generators/module/scenario.js";
import { readVariables } from "../../hcl/read/variables.js";
import { blocksIn } from "../../hcl/tree/block.js";
import { parseFile } from "../../hcl/tree/parse.js";
import { derivedHint } from "../../hints/derived.js";
import { strayInputs } from "../../hints/fit.js";
import { VARIABLES } from "../../hints/hint.js";
import { narrowedTo, withDerived } from "../../hints/module.js";
import { starterModuleHints } from "../../hints/starter.js";
import { withCulprit } from "../../targets/module/cases.js";
import { ALL_FEATURES, load } from "./cloud.js";

const variable = (name, type, condition, more = "") =>
  `variable "${name}" {\n type = ${type}\n ${more}\n validation {\n condition = ${condition}\n }\n}\n`;
const read = (text) => readVariables(blocksIn(parseFile({ path: "main.tf", text }), "variable"));
const string = (hint) => ({ type: "string", ...hint });
const integer = (hint) => ({ type: "integer", ...hint });

it.each([
  ["string", 'contains(["dév", "", "null"], lower(var.x))', { enum: ["dév", "", "null"] }],
  ["string", 'var.x == "a" || "b" == var.x', { enum: ["a", "b"] }],
  ["string", '!contains(["a"], var.x) && var.x != ""', string({ not: { enum: ["a", ""] } })],
  ["string", 'can(regex("^[[:lower:]\\\\_]+\\\\.\\\\z", var.x))', string({ pattern: "^[a-z_]+\\.$" })],
  ["string", 'length(regexall("^a+$", var.x)) > 0', string({ pattern: "^a+$" })],
  ["string", '!can(regex("--", var.x))', string({ not: { pattern: "--" } })],
  ["string", 'startswith(var.x, "a.") && endswith(var.x, "z")', string({ pattern: "^a\\..*z$" })],
  ["string", "(\n length(var.x) > 2 && # why\r\n 9 >= length(var.x)\n)", string({ minLength: 3, maxLength: 9 })],
  ["string", "var.x == null || can(cidrhost(var.x, 0))", { format: "cidr" }],
  ["string", 'var.x == "" || can(cidrnetmask(var.x))', { anyOf: [{ enum: [""] }, string({ format: "cidr" })] }],
  ["number", "var.x == null ? true : var.x >= -5", { minimum: -5 }],
  ["number", "var.x > 0 && var.x <= 1", { type: "number", exclusiveMinimum: 0, maximum: 1 }],
  ["number", "var.x >= 0 && var.x <= 1 && floor(var.x) == var.x", integer({ minimum: 0, maximum: 1 })],
  ["any", "var.x != null", { not: { type: "null" } }],
  [
    "object({ a = optional(number), b = optional(number) })",
    "var.x.a < 9 && (var.x.b == null || var.x.b >= 1)",
    { type: "object", properties: { a: integer({ exclusiveMaximum: 9 }), b: { minimum: 1 } }, required: ["a"] },
  ],
  [
    "list(number)",
    "length(var.x) != 0 && alltrue([for v in var.x : v >= 1 if v != null])",
    { type: "array", minItems: 1, items: { minimum: 1 } },
  ],
  [
    "map(string)",
    'alltrue([for k, v in var.x : length(k) < 4 && v == "a"])',
    { type: "object", additionalProperties: { enum: ["a"] }, propertyNames: string({ maxLength: 3 }) },
  ],
  ["string", "length(var.x) < 4 && can(jsondecode(var.x))", string({ maxLength: 3 })],
  ["string", 'var.x == "a" || can(jsondecode(var.x))', undefined],
  ["string", 'var.y == "a" && contains(local.names, var.x)', undefined],
  ["string", 'can(regex("(", var.x))', string()],
  ["number", "var.x >= 5 && var.x <= 2", integer()],
])("a %s with the condition %s", async (type, condition, hint) => {
  const variables = await read(variable("x", type, condition));
  expect(derivedHint(variables.constraints.x, variables.type.fields.x.type)).toEqual(hint);
});

describe("a module's hints", async () => {
  const { type, defaults, constraints } = await read(
    variable("name", "string", 'can(regex("^[a-z]{3,8}$", var.name))') +
      variable("tier", "string", 'contains(["a", "b"], var.tier)', 'default = "a"') +
      variable("firm", "bool", "true", "default = true\n nullable = false") +
      variable("usual", "bool", "true", "default = true") +
      variable("maybe", "bool", "true", "default = null"),
  );
  const target = { schemas: { [VARIABLES]: { type } }, addresses: ["module.a.time_static.now"] };
  const draw = (hints, count = 40) =>
    Array.from({ length: count }, (_, n) =>
      caseOf(
        moduleScenarios(ALL_FEATURES, {
          variables: hints.schemas[VARIABLES],
          hints,
          defaults,
        }),
        "a",
        n,
      ),
    );
  const drawn = (scenarios, name) =>
    scenarios.flatMap(({ steps }) => steps.flatMap((inputs) => inputs[name] ?? [])).map(({ value = null }) => value);
  const under = async (variables) => withDerived(type, await load({ variables }, target), constraints);

  it("keep its validations, and set few variables to null", async () => {
    const scenarios = draw(await under({}), 300);
    const nulls = (name) => drawn(scenarios, name).filter((value) => value === null).length;
    expect(drawn(scenarios, "name").filter((name) => !/^[a-z]{3,8}$/.test(name ?? ""))).toEqual([]);
    expect(new Set(drawn(scenarios, "tier"))).toEqual(new Set(["a", "b"]));
    expect(nulls("firm")).toBe(0);
    expect(nulls("maybe") + nulls("usual")).toBeLessThan(scenarios.length / 20);
  });

  it("lie under the user's", async () => {
    const scenarios = draw(await under({ properties: { name: { const: "X" } }, additionalProperties: false }));
    expect(new Set(drawn(scenarios, "name"))).toEqual(new Set(["X"]));
    expect(drawn(scenarios, "tier")).toEqual([]);
  });

  it("make a starter file that loads, also where a variable is pinned", async () => {
    const starter = starterModuleHints(type, constraints);
    expect(starter).toContain('"tier": {"enum": ["a", "b"]}, // string');
    const { name: _, ...fields } = type.fields;
    const hints = narrowedTo({ ...type, fields }, await load(starter, target));
    const scenarios = draw(hints);
    expect(drawn(scenarios, "name")).toEqual([]);
    expect(scenarios.flatMap((one) => strayInputs(one, hints) ?? [])).toEqual([]);
  });

  it("refuse an unsettled entry that names no resource", async () => {
    const unsettled = ["module.a.time_static.now", "module.a.time_static.now.unix"];
    expect((await under({ unsettled })).unsettled(VARIABLES)).toEqual(unsettled);
    await expect(under({ unsettled: ["module.a.time_static.now[0]"] })).rejects.toThrow(
      'hints.json:1: variables.unsettled[0]: names no resource of the module. Did you mean "module.a.time_static.now"?',
    );
  });
});

it.each([
  ['  on main.tf line 1:\n   1: variable "name" {\n    │ var.name is "A"', "Invalid: var.name"],
  ["   9:   length = var.a-b + var.c.size", "Invalid: var.a-b, var.c"],
  ["   9:   length = local.var.size", "Invalid: a.b"],
])("a rejection names the variables in %j", (detail, summary) => {
  expect(withCulprit({ ...classify(`Invalid\n${detail}`), resource: "a.b" }).summary).toBe(summary);
});
