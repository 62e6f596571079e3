import { describe, expect, it } from "vitest";
import { MISTAKES } from "../../model/scenario/scenario.js";
import { ref, resource, schema } from "../builders.js";
import { wrappedEngine } from "../engine/machine.js";
import { broken, butForgottenValues, judged, TERRAFORM, TOFU } from "../engines.js";
import { editingState, failing, misreading } from "./faulty-engine.js";

const fields = { name: "string", zone: { type: "string", forcesReplace: true } };
const schemas = { thing: schema(fields), probe: schema({}, { dataSource: true }) };
const thing = (name, config = {}, options = {}) => resource(name, config, { type: "thing", ...options });
const step = (resources, more) => ({ mode: "normal", resources, ...more });
const graph = (...steps) => ({ kind: "synthetic", schemas, steps });
const fail = (more) => ({ events: [{ kind: "fail", resource: "a", ...more }] });
const dropping = (flag) =>
  wrappedEngine(`for arg; do shift; case $arg in ${flag}=*) ;; *) set -- "$@" "$arg" ;; esac; done`);

const first = { createBeforeDestroy: true };
const chain = [thing("a"), thing("b", {}, { dependsOn: ["a"] })];
const moving = (options) =>
  ["x", "y"].map((zone) => step([thing("a", { zone }, options), thing("b", { name: ref("a") })]));
const changed = (mode) =>
  graph(
    step([thing("a"), thing("b")]),
    step([thing("a", { name: "x" }, { chosen: true }), thing("b", { name: "x" })], { mode }),
  );
const onlyInModule = (edit) => wrappedEngine(`[ "$1" = plan ] && for file in ./*outer/main.tf; do ${edit}; done`);

/** By property: a symptom, an engine that has it, and a scenario that shows it. */
const FAULTS = {
  "operations-ordered": [
    ["an object is changed before what it depends on", () => misreading("/depends_on/d"), graph(step(chain))],
    [
      "an object is destroyed before what depends on it",
      () => editingState('s/"dependencies"/"unheeded"/'),
      graph(step(chain), step([])),
    ],
    [
      "an object is destroyed before its replacement is made, despite create_before_destroy",
      () => misreading("/create_before_destroy/d"),
      graph(...moving(first)),
    ],
    [
      "a replacement is made before the old object is destroyed, without create_before_destroy",
      () => misreading("s/^( *zone = .*)/\\1\\nlifecycle {\\ncreate_before_destroy = true\\n}/"),
      graph(...moving({})),
    ],
    [
      "an object is destroyed before what depends on it is updated, despite create_before_destroy",
      () => editingState('s/"create_before_destroy"/"unheeded"/'),
      graph(step([thing("a", {}, first), thing("b", { name: ref("a") })]), step([thing("b", { name: "x" })])),
    ],
    [
      "a data source is read before a change that it depends on",
      () => misreading("/depends_on/d"),
      graph(step([...chain, resource("probe", {}, { dependsOn: ["a"] })])),
    ],
  ],
  "safeguards-hold": [
    [
      "a protected object is planned to be destroyed",
      () => misreading("/prevent_destroy/d"),
      graph(...moving({ preventDestroy: true })),
    ],
    [
      "an object that is to be forgotten is planned to be destroyed",
      () => misreading("s/destroy = false/destroy = true/"),
      graph(step([thing("a")]), step([], { forgotten: ["a"] })),
    ],
    ["a change is planned outside the targets", () => dropping("-target"), changed("targeted")],
    ["a change is planned to what is excluded", () => dropping("-exclude"), changed("excluding")],
  ],
  "objects-tracked": [
    [
      "an object that stays is dropped from the state",
      () => editingState('/"name": ?"y"/s/"instances"/"instances":[],"unheeded"/'),
      graph(step([thing("a", { name: "x" })]), step([thing("a", { name: "y" })])),
    ],
    [
      "a destroyed object stays in the state",
      () =>
        wrappedEngine(
          'if [ "$1" = apply ] && grep -q thing terraform.tfstate; then cp terraform.tfstate old; "$real" "$@"; mv old terraform.tfstate; exit; fi',
        ),
      graph(step([thing("a")]), step([])),
    ],
    [
      "a half-made object is not tainted",
      () => editingState('s/"tainted"/""/'),
      graph(step([thing("a")], fail({ partial: true }))),
    ],
    ...["a read", "a plan", "an apply"].map((call) => [
      `a provider's private data is not given back for ${call}`,
      () => editingState('s/"private"/"unheeded"/'),
      graph(step([thing("a")]), step([thing("a", { name: "x" })])),
    ]),
  ],
  "rejects-invalid": [
    [
      "an invalid configuration is planned: negative-count",
      () => misreading("s/= -1/= 0/"),
      graph(step([thing("a")], { mistake: { kind: "negative-count", beside: "a" } })),
    ],
  ],
  "equivalents-agree": [
    [
      "equivalent configurations are planned differently",
      () => onlyInModule(`sed 's/"y"/"x"/' "$file" >edited && mv edited "$file"`),
      { ...graph(...moving({})), comparesWrapped: true },
    ],
    [
      "equivalent configurations end differently",
      () => failing('[ "$1" = plan ] && grep -qs outer ./*.tf', "Error: No modules"),
      { ...graph(step(chain)), comparesWrapped: true },
    ],
  ],
};

describe.each(Object.entries(FAULTS))("%s fails on a faulty engine", (property, faults) => {
  it.each(faults)("with: %s", async (symptom, engine, scenario) => {
    const [{ violations }] = await judged(await engine(), scenario);
    expect(violations).toContainEqual(expect.objectContaining({ property, symptom }));
  });
});

it("tells a forgotten create_before_destroy that is inherited from one that is the resource's own", async () => {
  const removing = (own, other) =>
    graph(step([thing("a", {}, own), thing("b", { name: ref("a") }, other)]), step([thing("b", { name: "x" })]));
  const engine = await editingState('s/"create_before_destroy"/"unheeded"/g');
  const verdicts = await judged(engine, removing(first, {}), removing({}, first));
  expect(
    verdicts.map(({ violations }) => violations.find(({ code }) => code === "destroyed-before-update").circumstances),
  ).toEqual([[], ["the setting is inherited"]]);
});

describe.each([TOFU, TERRAFORM])("%s", (engine) => {
  it("passes all those scenarios", async () => {
    const all = Object.values(FAULTS).flatMap((faults) => faults.map(([, , scenario]) => scenario));
    const scenarios = all.filter(({ steps }) => engine === TOFU || steps.every(({ mode }) => mode !== "excluding"));
    const verdicts = await judged(engine, ...scenarios);
    expect(verdicts.flatMap((one) => broken({ ...one, violations: butForgottenValues(one.violations) }))).toEqual([]);
  });

  it("refuses each mistake, in a child module too", async () => {
    const scenarios = [undefined, ["m"]].flatMap((module) =>
      MISTAKES.map((kind) => graph(step([thing("a", {}, { module })], { mistake: { kind, beside: "a" } }))),
    );
    const verdicts = await judged(engine, ...scenarios);
    expect(verdicts.flatMap(({ violations }) => violations.map(({ symptom }) => symptom))).toEqual([]);
    expect(verdicts.filter(({ applied }) => !applied.includes("rejects-invalid"))).toEqual([]);
  });

  it("may plan to destroy what is left over in a module that a target depends on", async () => {
    const inside = (name) => thing(name, {}, { module: ["m"] });
    const targeted = step([inside("b"), thing("c", {}, { dependsOn: ["b"], chosen: true })], { mode: "targeted" });
    const [verdict] = await judged(engine, graph(step([inside("a")]), targeted));
    expect(verdict.applied).toContain("safeguards-hold");
    expect(broken(verdict)).not.toContain("safeguards-hold");
  });

  it("may refuse to destroy a protected object, and leave a deposed one out of the order", async () => {
    const [before, after] = moving(first);
    const deposing = graph(before, { ...after, ...fail({ only: "delete" }) }, ...moving(first));
    const verdicts = await judged(engine, graph(...moving({ preventDestroy: true })), deposing);
    expect(verdicts.map(({ exempted }) => exempted)).toEqual([
      ["protected-object"],
      expect.arrayContaining(["deposed-object"]),
    ]);
    expect(verdicts.flatMap(broken)).toEqual([]);
  });
});
