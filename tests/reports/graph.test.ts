import { join } from "node:path";
import { expect, it } from "vitest";
import { migrateViolation } from "../../corpus/format-1/migrate.js";
import { readDefect, readDefects } from "../../corpus/store.js";
import { replayFiles } from "../../index.js";
import { dependenciesBehind } from "../../model/findings/order.js";
import { renderPage } from "../../reports/html/page.js";
import { reachable } from "../../support/graph.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { TOFU } from "../engines.js";
import { scratch } from "../scratch.js";
import { findingOf, resultOf } from "./sample.js";

const SHIPPED = join(PACKAGE_ROOT, "corpus", "cases");
const MOVES = join(SHIPPED, "operations-ordered-8888b7d2.json");

async function resultFor(file, more = {}) {
  const { scenario, violation, hcl } = (await readDefect(file)).witness;
  const dependencies = dependenciesBehind(scenario, violation);
  return resultOf({ findings: [findingOf({ file, violation, hcl, dependencies, ...more })] });
}

const textsOf = (result) => [...renderPage(result).matchAll(/<text [^>]*>(.*?)</g)].map(([, text]) => text);

it("draws a destroy by the dependencies of the step before, at the addresses that objects move to", async () => {
  const result = await resultFor(MOVES);
  expect(textsOf(result)).toEqual([
    "planfuzz_alpha.alpha_moved",
    "delete began too early",
    "planfuzz_alpha.beta",
    "delete had to be complete first",
  ]);
  expect(renderPage(result).match(/class="edge"/g)).toHaveLength(1);
});

it("gives a replayed finding its severity and its graph", async () => {
  const [{ severity, dependencies }] = (await replayFiles(MOVES, { engines: [TOFU], corpus: scratch() })).findings;
  expect(severity).toBe("blocks");
  expect(dependencies).toEqual({
    "planfuzz_alpha.alpha_moved": [],
    "planfuzz_alpha.beta": ["planfuzz_alpha.alpha_moved"],
  });
});

it("joins the two operations of every shipped wrong order in a generated graph by a path", async () => {
  const stored = (await readDefects(SHIPPED)).filter(
    ({ defect }) => defect.property === "operations-ordered" && defect.witness?.scenario.kind === "synthetic",
  );
  expect(stored.length).toBeGreaterThan(2);
  for (const { file } of stored) {
    const [{ violation, dependencies }] = (await resultFor(file)).findings;
    const { early, awaited } = violation.facts.order;
    const [from, to] = early.action === "delete" ? [awaited, early] : [early, awaited];
    expect([...reachable(dependencies, from.address)], file).toContain(to.address);
  }
});

it("draws the two operations alone where the dependencies are not known", async () => {
  const result = await resultFor(MOVES, { dependencies: undefined });
  expect(textsOf(result)).toHaveLength(4);
  expect(renderPage(result)).toContain("Dependencies are not drawn");
});

it("draws an early read, and the two halves of a replacement on one resource", () => {
  const drawn = (expected) => {
    const violation = { ...findingOf().violation, property: "operations-ordered", resource: "data.a.b", expected };
    const symptom = "an object is changed before what it depends on";
    const { facts } = migrateViolation({ ...violation, code: undefined, symptom });
    return textsOf(resultOf({ findings: [findingOf({ violation: { ...violation, facts } })] }));
  };
  expect(drawn("it waits for the update of a.c")).toEqual([
    "a.c",
    "update had to be complete first",
    "data.a.b",
    "read began too early",
  ]);
  expect(drawn("the delete of a.c[0] waits for the create of a.c[0]")).toEqual([
    "a.c",
    "create of [0] had to be complete first",
    "delete of [0] began too early",
  ]);
});
