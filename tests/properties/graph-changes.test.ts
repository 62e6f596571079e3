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
const lastOf = (...steps) => graphChanges({ kind: "synthetic", schemas: {}, steps }, steps.length - 1);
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
