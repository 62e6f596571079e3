import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import fc from "fast-check";
import { expect, it } from "vitest";
import { runBatch } from "../../engine/batch/batch.js";
import { locateEngines } from "../../engine/install/locate.js";
import { readIgnores } from "../../hcl/read/ignores.js";
import { writeList, writeTraversal } from "../../hcl/syntax.js";
import { settingOf } from "../../hcl/tree/block.js";
import { parseFile } from "../../hcl/tree/parse.js";
import { writeValue } from "../../hcl/write/value.js";
import { isIdentifier } from "../../model/values/path.js";
import { childrenOf, valueAt } from "../../model/values/value.js";
import { exactJson, scalarFromJson } from "../../provider/stored.js";
import { prepareScenario } from "../../targets/prepare-scenario.js";
import { mapOf, resource, schema } from "../builders.js";
import { TERRAFORM, TOFU, withPool } from "../engines.js";
import { decimals, trickyTexts, typedValues } from "../provider/arbitraries.js";
import { scratch } from "../scratch.js";

/** The engine's strings are always in this form. */
const texts = trickyTexts.map((text) => text.normalize("NFC"));

/** What is left of a value without its types: a literal has no sets, maps or typed nulls. */
function untyped(value) {
  if ("items" in value) return value.items.map(untyped);
  if (!("entries" in value)) return value.kind === "null" ? null : value;
  return new Map(childrenOf(value).map(([key, child]) => [key, untyped(child)]));
}

function fromJson(json) {
  if (json === null || Array.isArray(json)) return json?.map(fromJson) ?? null;
  return scalarFromJson(json) ?? new Map(Object.entries(json).map(([key, child]) => [key, fromJson(child)]));
}

it.each([TOFU, TERRAFORM])("writes values that %s reads back", async (spec) => {
  const values = fc
    .sample(typedValues({ unknowns: false }), { seed: 1, numRuns: 500 })
    .map(([, value]) => JSON.parse(JSON.stringify(value).normalize("NFC")));
  const [cwd, [engine]] = [scratch(), await locateEngines([spec])];
  writeFileSync(join(cwd, "main.tf"), `locals {\n  all = ${writeList(values.map(writeValue))}\n}\n`);
  const env = { HOME: cwd, CHECKPOINT_DISABLE: "1" };
  const input = "base64encode(jsonencode(local.all))";
  const { stdout } = await execa(engine.path, ["console"], { input, cwd, env, extendEnv: false });
  expect(fromJson(exactJson.parse(Buffer.from(JSON.parse(stdout), "base64").toString()))).toEqual(values.map(untyped));
});

it("writes a step whose strings, keys, labels and numbers reach the state as they were", async () => {
  const keys = fc.sample(fc.uniqueArray(texts, { minLength: 60, maxLength: 60 }), { seed: 1, numRuns: 1 })[0];
  const mapping = (valueAtIndex) => ({
    kind: "mapping",
    entries: Object.fromEntries(keys.map((key, index) => [key, valueAtIndex(index)])),
  });
  const [strings, numbers] = [texts, decimals].map((each) => fc.sample(each, { seed: 2, numRuns: keys.length }));
  const string = (index) => ({ kind: "string", value: strings[index] });
  const entries = {
    plain: mapping(string),
    // An unknown with a known prefix is written as a template.
    templates: mapping((index) => ({ ...string(index), unknown: "refined" })),
    numbers: mapping((index) => ({ kind: "number", value: numbers[index] })),
    block: mapping(() => ({ kind: "mapping", entries: {} })),
  };
  const block = { type: mapOf({ kind: "object", fields: {} }), syntax: "block" };
  const thing = schema({ plain: mapOf("string"), templates: mapOf("string"), numbers: mapOf("number"), block });
  const ignore = keys.map((key) => ["plain", { key }]);
  const resources = [
    resource("thing", {}, { config: { kind: "mapping", entries }, ignore }),
    resource("each", {}, { repeat: keys }),
  ];
  const subject = prepareScenario({
    kind: "synthetic",
    schemas: { thing, each: schema({}) },
    steps: [{ mode: "normal", resources }],
  });
  const [{ steps }] = await withPool(TOFU, (pool) => pool.use((workspace) => runBatch(workspace, [subject])));

  expect(steps[0].failures).toEqual([]);
  const { objects } = steps[0].apply.after;
  const { value } = objects.find(({ type }) => type === "planfuzz_thing");
  const stored = (name) => keys.map((key) => valueAt(value, [name, key])?.value);
  expect(["plain", "templates", "numbers"].map(stored)).toEqual([strings, strings, numbers]);
  expect(Object.keys(valueAt(value, ["block"]).entries).sort()).toEqual(keys.toSorted());
  expect(objects.flatMap(({ key }) => key ?? []).sort()).toEqual(keys.toSorted());
});

it("reads the ignored paths that it wrote", async () => {
  const name = fc.oneof(
    fc.stringMatching(/^[A-Za-z_][\w-]{0,5}$/),
    fc.constantFrom("all", "null", "true", "for", "e1"),
  );
  const selector = fc.oneof(name, texts, fc.nat(), fc.record({ key: texts }, { noNullPrototype: true }));
  // A list that opens with `for` is a loop to any HCL parser, so the attribute `for` can't be ignored first.
  const path = fc.tuple(name, fc.array(selector, { maxLength: 4 })).map(([first, rest]) => [first, ...rest]);
  const paths = [["id"], ...fc.sample(path, { seed: 1, numRuns: 300 })];
  const text = `lifecycle {\n  ignore_changes = ${writeList(paths.map(writeTraversal))}\n}\n`;
  const [lifecycle] = parseFile({ path: "main.tf", text }).blocks;
  const asSpelled = (step) => (typeof step === "string" && !isIdentifier(step) ? { key: step } : step);
  expect(readIgnores(settingOf(lifecycle, "ignore_changes"), "main.tf")).toEqual(
    paths.map((each) => each.map(asSpelled)),
  );
});
