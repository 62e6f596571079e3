import { expect, it } from "vitest";
import { severityOf } from "../../properties/all.js";
import { judge } from "../../properties/judge.js";
import { rootViolations } from "../../triage/signatures/signature.js";
import { listOf, schema, valueFor } from "../builders.js";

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
