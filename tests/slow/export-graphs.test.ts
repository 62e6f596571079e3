import { describe, expect, it } from "vitest";
import { ref, resource, schema } from "../builders.js";
import { wrappedEngine } from "../engine/machine.js";
import { TOFU } from "../engines.js";
import { checked, exported, fileOf, script } from "../export/exporting.js";
import { editingState, misreading } from "../properties/faulty-engine.js";

const plain = { thing: schema({ name: "string" }) };
/** The built-in type can't stand in for a data source, so a scenario with one is served. */
const withProbe = { ...plain, probe: schema({ name: "string" }, { dataSource: true }) };
const thing = (name, value, options) => resource(name, { name: value }, { type: "thing", ...options });
const probe = (options) => resource("probe", {}, options);
const step = (resources, more) => ({ mode: "normal", resources, ...more });
const inModule = { module: ["m", "n"] };

const FINDINGS = [
  {
    property: "operations-ordered",
    symptom: "an object is changed before what it depends on",
    fault: () => misreading("/depends_on/d"),
    scenario: {
      kind: "synthetic",
      schemas: withProbe,
      steps: [step([probe(), thing("a", "x", inModule), thing("b", "y", { dependsOn: ["a"] })])],
    },
    needsOnlyEngine: false,
  },
  {
    property: "operations-ordered",
    symptom: "a data source is read before a change that it depends on",
    fault: () => misreading("/depends_on/d"),
    scenario: {
      kind: "synthetic",
      schemas: withProbe,
      steps: [step([thing("a", "x"), thing("b", "y"), probe({ dependsOn: ["a"] })])],
    },
    needsOnlyEngine: false,
  },
  {
    property: "safeguards-hold",
    symptom: "a protected object is planned to be destroyed",
    fault: () => misreading("/prevent_destroy/d"),
    scenario: {
      kind: "synthetic",
      schemas: plain,
      steps: [step([thing("a", "x")]), step([thing("a", "x", { preventDestroy: true, replace: true })])],
    },
    needsOnlyEngine: true,
  },
  {
    property: "safeguards-hold",
    symptom: "a change is planned outside the targets",
    fault: () => wrappedEngine('for arg; do shift; case $arg in -target=*) ;; *) set -- "$@" "$arg" ;; esac; done'),
    scenario: {
      kind: "synthetic",
      schemas: plain,
      steps: [
        step([thing("a", "x")], { mistake: { kind: "negative-count", beside: "a" } }),
        step([thing("a", "x", { ...inModule, chosen: true }), thing("b", ref("a"))], { mode: "targeted" }),
      ],
    },
    needsOnlyEngine: true,
  },
  {
    property: "rejects-invalid",
    symptom: "an invalid configuration is planned: negative-count",
    fault: () => misreading("s/count = -1/count = 0/"),
    scenario: {
      kind: "synthetic",
      schemas: plain,
      steps: [step([thing("a", "x")], { mistake: { kind: "negative-count", beside: "a" } })],
    },
    needsOnlyEngine: true,
  },
  {
    property: "objects-tracked",
    symptom: "a half-made object is not tainted",
    fault: () => editingState('s/"status": ?"tainted",//'),
    scenario: {
      kind: "synthetic",
      schemas: plain,
      steps: [step([thing("a", "x", inModule)], { events: [{ kind: "fail", resource: "a", partial: true }] })],
    },
    needsOnlyEngine: false,
  },
];

describe("a finding in a graph", () => {
  it.each(FINDINGS)("is told from the engine's own output: $symptom", async (finding) => {
    const { property, symptom, fault, scenario, needsOnlyEngine } = finding;
    const engine = await fault();
    const folder = { ...(await exported(fileOf(scenario, property, symptom), "--engine", engine)), engine };
    expect(folder.needsOnlyEngine).toBe(needsOnlyEngine);
    expect(folder.read("reproduce.sh")).not.toContain("the report of planfuzz check");
    expect((await script(folder, TOFU, { TRIES: "2" })).exitCode).toBe(0);
  });

  it("has its twin beside it, which check compares it with", async () => {
    const engine = await wrappedEngine(
      'if [ "$1" = plan ] && grep -qs \'"outer"\' ./*.tf; then echo "Error: Not here" >&2; exit 1; fi',
    );
    const scenario = { kind: "synthetic", schemas: plain, steps: [step([thing("a", "x")])], comparesWrapped: true };
    const file = fileOf(scenario, "equivalents-agree", "equivalent configurations end differently");
    const folder = await exported(file, "--engine", engine);
    expect(folder.read("twin/step1/outer/main.tf")).toContain('resource "planfuzz_thing" "a"');
    expect(await checked({ ...folder, engine: TOFU })).toEqual([]);
  });

  it("is planned as its step.json says, once that is edited", async () => {
    const { property, symptom, fault, scenario } = FINDINGS[4];
    const folder = await exported(fileOf(scenario, property, symptom), "--engine", await fault());
    expect(JSON.parse(folder.read("step1/step.json"))).toEqual({ expect: "refused" });
    folder.edit("step1/step.json", "refused", "accepted");
    expect(await checked({ ...folder, engine: TOFU })).toMatchObject([{ property: "accepts-valid" }]);
  });
});
