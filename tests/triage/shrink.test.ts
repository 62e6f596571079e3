import { describe, expect, it } from "vitest";
import { formatDefect, parseDefect } from "../../corpus/format.js";
import { selectFeatures } from "../../features/features.js";
import { SYNTHETIC_SHRINKING } from "../../generators/shrink/shrinking.js";
import { generateCase } from "../../generators/synthetic/scenario.js";
import { writeScenario } from "../../hcl/write/scenario.js";
import { findResource } from "../../model/scenario/scenario.js";
import { traitsOf } from "../../targets/pick.js";
import { syntheticTarget } from "../../targets/synthetic/target.js";
import { judgeAlone } from "../../targets/target.js";
import { Minimiser } from "../../triage/shrink/minimise.js";
import { shrink } from "../../triage/shrink/shrink.js";
import { listOf, mapOf, object, ref, resource, schema, story, unknown } from "../builders.js";
import { TOFU, withPool } from "../engines.js";
import { formula, varied } from "../formulas.js";

const features = selectFeatures(["all"], { product: "tofu", version: "1.11.5" });
const scenarios = Array.from({ length: 150 }, (_, n) => generateCase("shrink", n, features)[0]);
const passes = [...SYNTHETIC_SHRINKING.reductions, ...SYNTHETIC_SHRINKING.variants];

describe("shrinking", () => {
  it.each([[["set", "unknown"]], [["count", "sensitive-call"]], [["block", "ignore"]]])(
    "leaves little but %j, where that is all a failure needs",
    async (needs) => {
      const fails = (scenario) => needs.every((trait) => traitsOf(scenario).includes(trait));
      const trial = async (candidates) => candidates.map((scenario) => (fails(scenario) ? { scenario } : undefined));
      const starts = scenarios.filter(fails).slice(0, 3);
      expect(starts).toHaveLength(3);
      for (const start of starts) {
        const { scenario } = await shrink(start, { passes, trial, width: 24 });
        expect(scenario.steps).toHaveLength(1);
        expect(traitsOf(scenario).length).toBeLessThanOrEqual(needs.length + 2);
      }
    },
  );

  it("trades a reference for an unknown that turns out to be what it was before", async () => {
    const resources = [resource("source", {}), resource("thing", { name: ref("source") })];
    const start = {
      kind: "synthetic",
      schemas: { source: schema({}), thing: schema({ name: "string" }) },
      steps: [resources, resources].map((resources) => ({ mode: "normal", resources })),
    };
    const names = ({ steps }) => steps.map((step) => findResource(step, "thing")?.config.entries.name);
    const trial = async (candidates) =>
      candidates.map((scenario) => {
        const [before, after] = names(scenario);
        const isSame = before && after && before.kind === after.kind && before.value === after.value;
        return isSame && (after.unknown || after.kind === "reference") ? { scenario } : undefined;
      });
    const { scenario } = await shrink(start, { passes, trial, width: 24 });
    expect(traitsOf(scenario)).toEqual(["unknown"]);
  });

  it("trades a chain of triggered replacements for one that is asked for", async () => {
    const after = (name, source) => resource(name, {}, { replaceTriggeredBy: { resource: source } });
    const resources = [resource("first", {}), after("second", "first"), after("thing", "second")];
    const start = {
      kind: "synthetic",
      schemas: { first: schema({}), second: schema({}), thing: schema({}) },
      steps: [resources, resources].map((resources) => ({ mode: "normal", resources })),
    };
    const isReplaced = ({ steps }) => {
      const [second, thing] = ["second", "thing"].map((name) => findResource(steps[1], name));
      return thing?.replace || (thing?.replaceTriggeredBy && second?.replaceTriggeredBy);
    };
    const trial = async (all) => all.map((scenario) => (isReplaced(scenario) ? { scenario } : undefined));
    const { scenario } = await shrink(start, { passes, trial, width: 24 });
    expect(traitsOf(scenario)).toEqual(["replace-option"]);
  });

  it("trades an exclusion for a target that leaves out the same", async () => {
    const resources = [resource("out", {}, { chosen: true }), resource("in", {})];
    const start = {
      kind: "synthetic",
      schemas: { out: schema({}), in: schema({}) },
      steps: [{ mode: "excluding", resources }],
    };
    const trial = async (all) => all.map((scenario) => ({ scenario }));
    const { scenario } = await shrink(start, { passes: SYNTHETIC_SHRINKING.variants, trial, width: 24 });
    const [step] = scenario.steps;
    expect([step.mode, step.resources.filter(({ chosen }) => chosen).map(({ name }) => name)]).toEqual([
      "targeted",
      ["in"],
    ]);
  });

  it.each([{ route: "default" }, { mark: "ephemeral" }])(
    "trades the root variable of %j for an unknown",
    async (twin) => {
      const start = formula(varied("a"), [{ ...twin, use: "precondition" }]);
      const trial = async (all) => all.map((scenario) => ({ scenario }));
      const { scenario } = await shrink(start, { passes: SYNTHETIC_SHRINKING.variants, trial, width: 24 });
      expect(scenario.formula.twins).toEqual([{ unknown: "untyped", use: "precondition" }]);
    },
  );

  it("proposes no flawless scenario that a corpus file can't hold", () => {
    const violation = { property: "no-crash", code: "s", symptom: "s", step: 0, expected: "e", observed: "o" };
    const defect = { id: "a", property: "no-crash", summary: "s", signatures: [], statuses: [] };
    for (const start of scenarios.slice(0, 12)) {
      const candidates = passes.flatMap((pass) => pass(start).slice(0, 3)).map((edit) => edit(start));
      for (const scenario of candidates.filter((candidate) => !SYNTHETIC_SHRINKING.flaw(candidate))) {
        const text = formatDefect({ ...defect, witness: { scenario, violation, hcl: writeScenario(scenario) } });
        expect(() => parseDefect(text, "candidate")).not.toThrow();
      }
    }
  });

  it("does not slide from a new defect into a known one", async () => {
    const violation = { property: "idempotent", code: "s", step: 0, resource: "planfuzz_thing.thing", path: ["a"] };
    const start = story(schema({ a: "string", b: mapOf("string") }), { config: { b: { k: "a" } } });
    // Any scenario fails here, but those without the map are the known defect's.
    const judge = async (all) => all.map((scenario) => ({ scenario, violations: [violation], outputs: [] }));
    const isKnown = ({ needs }) => !needs.some((trait) => /map|list/.test(trait));
    const minimiser = new Minimiser({ judge, batchSize: () => 100, objection: () => undefined }, () => ({}), isKnown);
    const { aliases } = await minimiser.minimise({ scenario: start, violation, root: violation });
    expect(isKnown(aliases[0])).toBe(false);
  });

  it("takes no schema for valid whose nested attribute holds no object", () => {
    const broken = schema({ a: { type: listOf("string"), syntax: "nested" } });
    expect(SYNTHETIC_SHRINKING.flaw(story(broken, { config: {} }))).toBe(
      "a block or nested attribute that holds no object",
    );
  });

  it("takes a defect on a real engine down to one attribute, one ignored path and two steps", async () => {
    const thing = schema({
      name: { type: "string", forcesReplace: true },
      disks: { type: listOf(object({ size: "number", labels: mapOf("number") })), syntax: "block" },
    });
    const ignore = [["name"], ["disks", 1, "labels"]];
    const disks = (labels) => [{ size: 1 }, { size: 2, labels }];
    const start = story(
      thing,
      { config: { name: "a", disks: disks({ k: 1 }) }, ignore, createBeforeDestroy: true },
      { config: { name: "b", disks: disks({ k: 2 }) }, ignore },
      { config: { name: "b", disks: disks(unknown({ k: 3, m: 4 }, "untyped")) }, ignore },
    );
    const minimum = await withPool(TOFU, async (pool) => {
      const minimiser = new Minimiser(
        syntheticTarget(pool),
        () => ({}),
        () => false,
      );
      const [violation] = (await judgeAlone(syntheticTarget(pool), start)).violations;
      return minimiser.minimise(await minimiser.confirm({ scenario: start, violation }));
    });
    expect(minimum.signature).toEqual({
      property: "ignored-never-diffed",
      code: "diffed",
      needs: ["ignore", "map", "unknown", "unknown-in-ignored"],
    });
    expect(minimum.scenario.schemas.thing.type.fields).toEqual(schema({ disks: mapOf("string") }).type.fields);
    expect(minimum.scenario.steps.map(({ resources }) => resources[0].ignore)).toEqual([[["disks"]], [["disks"]]]);
  });
});
