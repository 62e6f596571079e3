import { expect, it } from "vitest";
import { replaceAt } from "../../model/values/value.js";
import { severityOf } from "../../properties/all.js";
import { judge } from "../../properties/judge.js";
import { explained } from "../../targets/provider/explain.js";
import { realProvider } from "../../targets/provider/kind.js";
import { leftByDelete } from "../../targets/provider/verdict.js";
import { rootViolations } from "../../triage/signatures/signature.js";
import { listOf, schema, story, valueFor } from "../builders.js";

const thing = schema(
  { name: "string", note: "string", zone: "string", rules: listOf("string"), extra: listOf("string") },
  { real: "a_thing" },
);
const instance = (name) => ({
  address: `a_thing.${name}`,
  resource: `a_thing.${name}`,
  printedAddress: `a_thing.${name}`,
  type: "a_thing",
});
const stored = (name, values) => ({ ...instance(name), value: valueFor(thing.type, values), dependencies: [] });
const change = (action, before, after, replacePaths = []) => ({
  ...instance("alpha"),
  action,
  before: valueFor(thing.type, before),
  after: valueFor(thing.type, after),
  replacePaths,
});
const snapshot = (...objects) => ({ objects, outputs: {}, remote: new Map() });
const planOf = (...changes) => ({ changes, drift: [], reads: [], outputs: {}, variables: {} });
const step = (more) => ({
  index: 0,
  mode: "normal",
  ignores: {},
  before: snapshot(),
  calls: [],
  failures: [],
  printed: "",
  ...more,
});
const applied = (...objects) => ({ operations: [], progress: [], after: snapshot(...objects) });
const placesIn = (violations, property) =>
  violations.filter((one) => one.property === property).map(({ path }) => path[0]);

function importing(values, imported) {
  const purpose = {
    stage: "import",
    resource: "a_thing.alpha",
    configured: Object.keys(values),
    unreadable: [],
    importId: { form: "{id}" },
  };
  const { violations, exempted } = judge({
    schemas: { a_thing: thing },
    steps: [step({ apply: applied(stored("alpha", values), stored("parent", { id: "7", name: "admins" })) })],
    sequel: [step({ purpose, plan: planOf(change("update", imported, values)) })],
  });
  return { lost: placesIn(rootViolations(violations), "import-round-trips"), exempted };
}

it("an import may give a parent's id for its name, but not another id", () => {
  expect(importing({ rules: ["admins"] }, { rules: ["7"] })).toMatchObject({
    lost: [],
    exempted: expect.arrayContaining(["named-by-id"]),
  });
  expect(importing({ rules: ["admins"] }, { rules: ["8"] }).lost).toEqual(["rules"]);
});

it("a value that an import gives to another attribute is one finding, and two lost values are two", () => {
  const values = { extra: ["a"], rules: ["b"] };
  expect(importing(values, { extra: ["a", "b"], rules: [] }).lost).toEqual(["rules"]);
  expect(importing(values, { extra: [], rules: [] }).lost.toSorted()).toEqual(["extra", "rules"]);
});

it("a second plan that replaces an object follows from a fault in what forces that", () => {
  const replan = [change("replace", { note: "", zone: "" }, { zone: "a" }, [["zone"]])];
  const { violations } = judge({ schemas: { a_thing: thing }, steps: [step({ apply: applied(), replan })] });
  const cause = {
    property: "plan-equals-apply",
    code: "state-differs",
    step: 0,
    resource: "a_thing.alpha",
    path: ["zone"],
  };
  const second = violations.filter(({ property }) => property === "idempotent");
  expect(placesIn(second, "idempotent")).toEqual(["note"]);
  expect(rootViolations([cause, ...second])).toEqual([cause]);
});

it("an update must be done if it changes a known value, though another is unknown", () => {
  const notDone = (after) => {
    const planned = change("update", { name: "a", note: "a" }, after);
    const one = { ...planned, after: replaceAt(planned.after, ["note"], { kind: "unknown", type: "string" }) };
    const { violations } = judge({
      schemas: { a_thing: thing },
      steps: [step({ plan: planOf(one), apply: applied() })],
    });
    return violations.some(({ code }) => code === "not-done");
  };
  expect([{ name: "b" }, { name: "a" }].map(notDone)).toEqual([true, false]);
});

it("an update need not be done if an unknown may only have moved the elements of a set", () => {
  const planned = change("update", { rules: ["a", "b"] }, { rules: ["b", "a"] });
  const one = { ...planned, after: replaceAt(planned.after, ["rules", 1], { kind: "unknown", type: "string" }) };
  const codesOf = (change) =>
    judge({ schemas: { a_thing: thing }, steps: [step({ plan: planOf(change), apply: applied() })] }).violations.map(
      ({ code }) => code,
    );
  expect([planned, one].map((change) => codesOf(change).includes("not-done"))).toEqual([true, false]);
});

it("a destroyed object may remain, but is a finding only by a value that its provider can't have filled in", () => {
  const isLeft = (presence) => {
    const values = { id: "1", zone: "east" };
    const fields = { ...thing.type.fields, zone: { type: "string", presence } };
    const purpose = { resource: "a_thing.alpha", configured: ["zone"], unreadable: [], importId: { form: "{id}" } };
    const sequel = ["import", "gone", "import-gone"].map((stage) =>
      step({ purpose: { ...purpose, stage }, plan: planOf(change("no-op", values, values)) }),
    );
    const steps = [step({ apply: applied(stored("alpha", values)) })];
    const trace = { schemas: { a_thing: { ...thing, type: { kind: "object", fields } } }, steps, sequel };
    expect(leftByDelete(trace)).toHaveLength(1);
    return judge(trace).violations.map(({ code }) => code);
  };
  expect([undefined, "optional-computed"].map(isLeft)).toEqual([["not-deleted"], []]);
});

it("a destroyed setting with its parent's id is still read while that parent stays", () => {
  const besideParent = (id) => {
    const values = { id: "1", zone: "east" };
    const purpose = { resource: "a_thing.alpha", configured: ["zone"], unreadable: [], importId: { form: "{id}" } };
    const sequel = ["import", "gone", "import-gone"].map((stage) =>
      step({ purpose: { ...purpose, stage }, plan: planOf(change("no-op", values, values)) }),
    );
    sequel.push(step({ purpose: { ...purpose, stage: "destroy" }, apply: applied(stored("parent", { id })) }));
    const trace = { schemas: { a_thing: thing }, steps: [step({ apply: applied(stored("alpha", values)) })], sequel };
    return [judge(trace).violations.map(({ code }) => code), leftByDelete(trace).length];
  };
  expect(["1", "2"].map(besideParent)).toEqual([
    [[], 0],
    [["not-deleted"], 1],
  ]);
});

it("keeps a unique name long enough to be a secret on the synthetic provider", () => {
  const scenario = story(thing, { config: { name: "a" } });
  scenario.steps[0].resources[0].config.entries.name.unique = true;
  const [version] = realProvider.syntheticVersions(
    { ...scenario, kind: "provider" },
    { property: "sensitive-hidden", step: 0 },
  );
  expect(version.steps[0].resources[0].config.entries.name).toEqual({ kind: "string", value: "aa1b2c3d4" });
});

it("rates a blank string that a server drops below a value that it drops", () => {
  const dropping = (value) =>
    severityOf({
      property: "plan-equals-apply",
      code: "state-differs",
      expected: { kind: "string", value },
      observed: "absent",
    });
  expect(["", "a"].map(dropping)).toEqual(["cosmetic", "misleads"]);
});

it("rates a respelt value as destroying where the next plan replaces the object for it", () => {
  const forcing = (name) => {
    const again = { ...change("replace", { zone: "b" }, { zone: "a" }), replacePaths: [[name]] };
    const respelt = { property: "plan-equals-apply", code: "state-differs", step: 0, resource: again.resource };
    const violation = { ...respelt, path: ["zone"], expected: "a", observed: "b" };
    return severityOf(explained(violation, { steps: [step({ replan: [again] })] }, story(thing, { config: {} })));
  };
  expect(["zone", "name"].map(forcing)).toEqual(["destroys", "misleads"]);
});
