import { describe, expect, it } from "vitest";
import { schema, sensitive, story } from "../builders.js";
import { judged } from "../engines.js";
import { editingOutput, editingState, failing, HAS_THING, misreading } from "./faulty-engine.js";

const thing = schema({ name: "string", zone: { type: "string", forcesReplace: true } });
const created = story(thing, { config: { name: "a" } });
const withOutput = {
  ...created,
  steps: [{ ...created.steps[0], outputs: [{ resource: "thing", field: "name" }] }],
};
const ignoring = (name, before, after) =>
  story(thing, ...[before, after].map((value) => ({ config: { [name]: value }, ignore: [[name]] })));

const PLANNING = '[ "$1" = plan ]';
const APPLYING = '[ "$1" = apply ]';
const PANIC = "panic: boom\ngoroutine 1:\ngithub.com/opentofu/opentofu/internal/tofu.walkGraph(0x1)";
const heedingAll = () => misreading("s/ignore_changes = .*/ignore_changes = []/");

/** By property: a symptom, an engine that has it, and a scenario that shows it. */
const FAULTS = {
  "accepts-valid": [
    ["a valid configuration is refused: Unsupported argument", () => misreading("s/^( *)name /\\1nom /"), created],
    [
      "a valid configuration is refused: Invalid value … in a resource",
      () => failing(PLANNING, 'Error: Invalid value "a" in planfuzz_thing.thing: 17'),
      created,
    ],
  ],
  "no-crash": [
    ["panic in walkGraph", () => failing(APPLYING, PANIC), created],
    ["the provider crashes", () => failing(APPLYING, "Error: Plugin did not respond"), created],
    [
      "Value Conversion Error",
      () => failing(PLANNING, "Error: Value Conversion Error\n\nThis is always an error in the provider."),
      created,
    ],
  ],
  "sensitive-hidden": [
    [
      "a sensitive value is printed",
      () => misreading("s/sensitive\\(/(/"),
      story(thing, { config: { name: sensitive("canary-12345") } }),
    ],
  ],
  "ignored-never-diffed": [
    ["an ignored value is diffed", heedingAll, ignoring("name", "a", "b")],
    ["an ignored value is diffed", heedingAll, ignoring("zone", "a", "b")],
    ["an ignored value's sensitivity causes an update", heedingAll, ignoring("name", "a", sensitive("a"))],
  ],
  "plan-equals-apply": [
    ["Cycle", () => failing(PLANNING, "Error: Cycle: planfuzz_thing.thing (destroy), planfuzz_thing.thing"), created],
    ["Saved plan is stale", () => failing(APPLYING, "Error: Saved plan is stale"), created],
    ["a planned action is not done", () => editingOutput("apply", "/Creation complete/d"), created],
    ["an action is done that was not planned", () => editingOutput("show", 's/\\["create"\\]/["no-op"]/'), created],
    ["the new state is not what was planned", () => editingState('s/"name": ?"a"/"name":"b"/'), created],
    ["an output is not what was planned", () => editingState('s/"value": ?"a"/"value":"b"/'), withOutput],
    ["a remote object is left out of the state", () => editingState("s/thing-1-id/another-id/"), created],
  ],
  idempotent: [
    ["the second plan is not empty", () => misreading('s/"a"/"b"/', HAS_THING), created],
    [
      "the second plan changes no value, yet is not empty",
      () => misreading('s/"a"/sensitive("a")/', HAS_THING),
      created,
    ],
    ["the second plan fails: Bad state", () => failing(`${PLANNING} && ${HAS_THING}`, "Error: Bad state"), created],
  ],
  "ignored-hidden-from-provider": [
    ["the provider sees a change at an ignored path", heedingAll, ignoring("name", "a", "b")],
  ],
  "matches-oracle": [["the plan is not what the configuration calls for", () => misreading('s/"a"/"b"/'), created]],
};

describe.each(Object.entries(FAULTS))("%s fails on a faulty engine", (property, faults) => {
  it.each(faults)("with: %s", async (symptom, engine, scenario) => {
    const [{ violations }] = await judged(await engine(), scenario);
    expect(violations).toContainEqual(expect.objectContaining({ property, symptom }));
  });
});
