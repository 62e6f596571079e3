import { describe, expect, it } from "vitest";
import { graphChanges } from "../../properties/shared/graph-changes.js";

const TURNED = "a dependency is turned round";

const step = (dependsOn, events = []) => ({
  mode: "normal",
  events,
  resources: ["a", "b"].map((name) => ({
    name,
    type: "thing",
    config: { kind: "mapping", entries: {} },
    dependsOn: dependsOn[name],
  })),
});
const lastOf = (...steps) => graphChanges({ scenario: { kind: "synthetic", schemas: {}, steps } }, steps.length - 1);
const [forwards, backwards] = [{ a: ["b"] }, { b: ["a"] }];
const failure = [{ kind: "fail", resource: "a" }];

describe("a dependency counts as turned round", () => {
  it("in the step that turns it", () => {
    expect(lastOf(step(forwards), step(backwards))).toContain(TURNED);
  });

  it("after a failed apply has turned it, though the configuration has it no more", () => {
    expect(lastOf(step(forwards), step(backwards, failure), step({}))).toContain(TURNED);
  });

  it("not once an apply has finished turning it", () => {
    expect(lastOf(step(forwards), step(backwards), step({}))).not.toContain(TURNED);
  });

  it("not after a failed apply that leaves it as it is", () => {
    expect(lastOf(step(forwards), step(forwards, failure), step({}))).not.toContain(TURNED);
  });
});

describe("in hand-written HCL", () => {
  const written = (hasMoves, ...graphs) => {
    const steps = graphs.map((possibleDependencies) => ({
      declared: { structure: { possibleDependencies, hasMoves } },
      failures: [],
    }));
    return graphChanges({ trace: { steps } }, steps.length - 1);
  };
  const graphs = [
    { a: ["b"], b: [] },
    { a: [], b: ["a"] },
  ];

  it("the references tell that a dependency is turned round", () => {
    expect(written(false, ...graphs)).toContain(TURNED);
  });

  it("nothing is told where a move may have changed the names", () => {
    expect(written(true, ...graphs)).toEqual([]);
  });
});
