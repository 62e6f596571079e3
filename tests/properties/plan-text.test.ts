import { describe, expect, it } from "vitest";
import { readEntries } from "../../engine/parse/shown-value.js";
import { run } from "../../index.js";
import { unknownOf } from "../../model/values/value.js";
import { TextCheck } from "../../properties/shared/shown-values.js";
import { listOf, mapOf, object, schema, sensitive, story, valueFor } from "../builders.js";
import { broken, judged, TERRAFORM, TOFU } from "../engines.js";
import { scratch } from "../scratch.js";
import { editingOutput, misreading } from "./faulty-engine.js";

const thing = schema({
  name: "string",
  items: listOf("number"),
  tags: mapOf("string"),
  zone: { type: "string", forcesReplace: true },
});
const changing = (before, after, more = {}) => story(thing, { config: before }, { config: after, ...more });
const renamed = changing({ name: "a" }, { name: "b" });
const replaced = changing({ zone: "a" }, { zone: "b" });
const imported = { kind: "plant", as: "imported", values: { name: "a" } };
const withOutput = {
  ...renamed,
  steps: renamed.steps.map((step) => ({ ...step, outputs: [{ resource: "thing", field: "name" }] })),
};
const forgetting = { ...renamed, steps: [renamed.steps[0], { mode: "normal", resources: [], forgotten: ["thing"] }] };
const printing = (edit) => () => editingOutput("plan", edit);
const showing = (edit) => () => editingOutput("show", edit);

describe.each([TOFU, TERRAFORM, "terraform@1.3.9"])("%s", (engine) => {
  it("tells the truth in every form that it prints", async () => {
    const pairs = [
      [{ name: "one\ntwo\nEOT" }, { name: "one\n  three\nEOT\n" }],
      [{ name: '{"a":[1,2],"b":"x"}' }, { name: '{"a":[1,3],"b":"x"}' }],
      [{ name: '{"a":1}' }, { name: '{ "a": 1 }' }],
      [{ name: '" -> # forces replacement\0' }, { name: "(known after apply)" }],
      [{ items: [1, 2, 3, 4, 5, 6, -7] }, { items: [1, 2, 3, 9, 5, 6] }],
      [{ items: [1] }, { items: [1, null] }],
      [{ tags: { "a = b": "x", k: "y" } }, { tags: { k: "y", "}": "z" } }],
    ];
    const results = await judged(
      engine,
      replaced,
      withOutput,
      ...pairs.map(([before, after]) => changing(before, after)),
    );
    expect(results.flatMap(broken)).toEqual([]);
    expect(results.flatMap(({ exempted }) => exempted)).toEqual([]);
    expect(results.every(({ applied }) => applied.includes("plan-text-true"))).toBe(true);
  });
});

it.each([
  ["the plan's text hides a change", printing("/~ name/d"), renamed],
  ["the plan's text hides a change", printing("/~ thing_name/d"), withOutput],
  ["the plan's text hides a change", printing("/\\+ 3,/d"), changing({ items: [1] }, { items: [1, 3] })],
  ["the plan's text hides a change", printing("/~ items/,/^ *\\]/d"), changing({ items: [1] }, { items: [1, null] })],
  [
    "the plan's text hides a change",
    printing("/~ tags/,/^ *\\}/d"),
    changing({ tags: { a: "x" } }, { tags: { a: "x", k: null } }),
  ],
  ["the plan's text shows a value that is not so", printing('s/"a" -> "b"/"b" -> "a"/'), renamed],
  [
    "the plan's text shows a value that is not so",
    printing("s/\\+ three/+ four/"),
    changing({ name: "one\ntwo" }, { name: "one\nthree" }),
  ],
  ["the plan's text has another action", printing("s/must be replaced/will be updated in-place/"), replaced],
  ["the plan's text has another action", printing("s,^-/\\+ resource,+/- resource,"), replaced],
  ["the plan's text leaves out an action", printing("/will be updated/,/^    \\}/d"), renamed],
  [
    "the plan's text has an action that is not planned",
    printing("s/thing will be updated/other will be updated/"),
    renamed,
  ],
  ["the plan's text does not say what forces a replacement", printing("s/ # forces replacement//"), replaced],
  ["the plan's text blames a replacement on another attribute", printing('s/-> "b"$/& # forces replacement/'), renamed],
  [
    "the plan's text is wrong about a move",
    printing("/moved from/d"),
    changing({ name: "a" }, { name: "b" }, { renamed: true }),
  ],
  [
    "the plan's text is wrong about an import",
    printing("/imported from/d"),
    story(thing, { config: { name: "b" }, events: [imported] }),
  ],
  ["the plan's text sums it up wrongly", printing("s/1 to destroy/0 to destroy/"), replaced],
  ["the plan's text sums it up wrongly", printing("s/1 to forget/2 to forget/"), forgetting],
  ["the JSON plan's planned values are not those of its changes", showing('s/"name":"b"/"name":"c"/'), renamed],
  ["the JSON plan's prior state is not that of its changes", showing('s/("prior_state".*"name":)"a"/\\1"c"/'), renamed],
  ["the JSON plan's planned outputs are not those of its changes", showing('s/"value":"b"/"value":"c"/'), withOutput],
])("a faulty engine is caught with: %s", async (symptom, engine, scenario) => {
  const [{ violations }] = await judged(await engine(), scenario);
  expect(violations).toContainEqual(expect.objectContaining({ property: "plan-text-true", symptom }));
});

it("puts a batch's wrong totals down to the case that has them", async () => {
  const results = await judged(await editingOutput("plan", "s/1 to destroy/0 to destroy/"), renamed, replaced, renamed);
  expect(results.map(broken)).toEqual([[], ["plan-text-true"], []]);
});

it("counts text that it can't read", async () => {
  const [result] = await judged(await editingOutput("plan", 's/"a" -> "b"/"a" => "b"/'), renamed);
  expect(result).toMatchObject({ violations: [], exempted: ["unreadable-text"] });
});

describe("generated configuration", () => {
  const generating = story(thing, { mode: "generating", config: { name: "a" }, events: [imported] });

  it.each([TOFU, TERRAFORM])("plans no change on %s", async (engine) => {
    const results = await judged(engine, generating, generating);
    expect(results.flatMap(broken)).toEqual([]);
    expect(results[0].applied).toContain("matches-oracle");
  });

  it("is caught where it differs from the object", async () => {
    const engine = await misreading('$ a resource "planfuzz_thing" "thing" {}');
    expect(broken((await judged(engine, generating))[0])).toEqual(["matches-oracle"]);
  });
});

it.each([TOFU, TERRAFORM])("judges a large set of blocks that is concealed on %s", async (engine) => {
  const settings = { type: { kind: "set", element: object({ name: "string", value: "string" }) }, syntax: "block" };
  const withValue = (changed) => ({
    config: {
      settings: Array.from({ length: 20 }, (_, at) => ({
        name: `n${at}`,
        value: at < 4 ? changed : at < 19 ? "a" : sensitive("b"),
      })),
    },
  });
  const [result] = await judged(engine, story(schema({ settings }), withValue("x"), withValue("y")));
  expect(broken(result)).toEqual([]);
  expect(result.exempted).not.toContain("ambiguous-text");
});

it("reads JSON that changes its kind, and sees a change that is only around a string's lines", async () => {
  const [json, lines] = await judged(
    TOFU,
    changing({ name: "[]" }, { name: "{}" }),
    changing({ name: "a\nb" }, { name: "a\nb\n" }),
  );
  expect(json).toMatchObject({ violations: [], exempted: [] });
  expect(lines.violations).toMatchObject([{ circumstances: ["no line of a changed string is marked"] }]);
});

it("is not put down to a known defect in other circumstances, when it is not shrunk", async () => {
  const engines = [await editingOutput("plan", 's/= "a"$/= "z"/')];
  const { findings } = await run({
    engines,
    seed: "s",
    cases: 20,
    features: ["core"],
    shrink: false,
    corpus: scratch(),
    jobs: 1,
  });
  expect(findings.filter(({ status }) => status === "new").map(({ summary }) => summary)).toContain(
    "the plan's text shows a value that is not so",
  );
});

it("takes an entry for blocks that turn unknown, with the old ones removed below it, for the truth", () => {
  const old = valueFor(listOf(object({ x: "string" })), [{ x: "a" }]);
  const untruthIn = (...lines) => new TextCheck(false).attribute(readEntries(lines), old, unknownOf("dynamic"));
  expect(untruthIn("~ b (known after apply)", "- b {", '    - x = "a" -> null', "  }")).toBeUndefined();
  expect(untruthIn("~ b (known after apply)")).toBe("hidden");
});
