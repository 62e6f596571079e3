import { expect, it } from "vitest";
import { formatDefect, parseDefect } from "../../corpus/format.js";
import { flawOf, selectFeatures } from "../../features/features.js";
import { generateCase } from "../../generators/synthetic/scenario.js";
import { parseRelease } from "../../model/release.js";
import { canJoin, joinScenarios } from "../../model/scenario/join.js";
import { lentTraits } from "../../triage/shrink/mates.js";
import { Minimiser } from "../../triage/shrink/minimise.js";
import { fewestOf } from "../../triage/shrink/shrink.js";
import { schema, story } from "../builders.js";
import { defectOf } from "../corpus/sample.js";
import { TOFU } from "../engines.js";

const thing = (name, more) => story(schema({ name: "string" }), { config: { name } }, { config: { name }, ...more });

it("finds the few of many that are enough, and none where all are not", async () => {
  const items = [...Array(64).keys()];
  expect(await fewestOf(items, async (some) => some.includes(41))).toEqual([41]);
  expect(await fewestOf(items, async () => false)).toBeUndefined();
});

it("makes one scenario of a case and the batch mates that it needs in order to fail", async () => {
  const violation = { property: "idempotent", code: "not-empty", step: 1, resource: "planfuzz_thing.thing" };
  const replaces = (all) =>
    all.flatMap(({ steps }) => steps.flatMap(({ resources }) => resources)).filter(({ replace }) => replace).length;
  const judge = async (all) =>
    all.map((scenario) => ({ scenario, outputs: [], violations: replaces(all) >= 2 ? [violation] : [] }));
  const own = thing("own");
  const batch = [own, ...[..."abcdef"].map((name, at) => thing(name, at % 2 ? { replace: true } : {}))];
  const minimiser = new Minimiser(
    { judge },
    () => ({}),
    () => false,
  );
  expect(await minimiser.confirm({ scenario: own, violation })).toBeUndefined();
  const { scenario } = await minimiser.withMates({ scenario: own, violation }, batch);
  expect(scenario.steps[1].resources.map(({ name }) => name)).toEqual(["thing", "mate1_thing", "mate2_thing"]);
});

it("sees a hit with the options that others added to the command of its step, whatever their other steps", () => {
  const violation = { property: "idempotent", code: "not-empty", step: 1, resource: "planfuzz_thing.thing" };
  const inModes = (...modes) => {
    const mate = thing("a", { replace: true });
    const batch = [{ ...mate, steps: mate.steps.map((step, at) => ({ ...step, mode: modes[at] })) }];
    return lentTraits({ scenario: thing("own"), violation }, batch).includes("replace-option");
  };
  expect([inModes("no-refresh", "normal"), inModes("normal", "no-refresh")]).toEqual([true, false]);
});

it("does so for an edited example too", () => {
  const planned = (step, ...flags) => ({ kind: "example", steps: [], edits: [{ kind: "plan", step, flags }] });
  const lentBy = (mate) => lentTraits({ scenario: planned(1), violation: { step: 1 } }, [mate]);
  expect(lentBy(planned(1, "-replace=terraform_data.a"))).toEqual(["replace-option"]);
  expect(lentBy(planned(0, "-replace=terraform_data.a"))).toEqual([]);
  expect(lentBy(planned(1, "-destroy"))).toEqual([]);
});

it("gives the refusal that keeps a case alone from reaching its violation, and no later one", async () => {
  const refusedAt = async (step) => {
    const violations = [{ property: "accepts-valid", code: "refused", step }];
    const judge = async (all) => all.map((scenario) => ({ scenario, outputs: [], violations }));
    const hit = { scenario: thing("own"), violation: { property: "idempotent", code: "not-empty", step: 0 } };
    return (await new Minimiser({ judge }, () => ({})).refusalAlone(hit))?.violation.code;
  };
  expect([await refusedAt(0), await refusedAt(1)]).toEqual(["refused", undefined]);
});

it("joins generated scenarios into one that is valid, and can be stored", () => {
  const features = selectFeatures(["all"], parseRelease(TOFU));
  const all = Array.from({ length: 200 }, (_, number) => generateCase("mates", number, features)[0]);
  const pairs = all.flatMap((one, at) =>
    at > 0 && canJoin(all[at - 1], one) && !all[at - 1].steps.at(-1).mistake ? [[all[at - 1], one]] : [],
  );
  expect(pairs.length).toBeGreaterThan(50);
  for (const [first, other] of pairs) {
    const joined = joinScenarios(first, [other]);
    expect(flawOf(joined)).toBeUndefined();
    expect(() => parseDefect(formatDefect(defectOf({}, joined)), "joined")).not.toThrow();
  }
});
