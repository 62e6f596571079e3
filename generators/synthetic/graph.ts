import type fc from "fast-check";
import { type Feature, flawOf } from "../../features/features.js";
import { unlessEmpty } from "../../model/scenario/removal.js";
import type { SyntheticScenario } from "../../model/scenario/scenario.js";
import { MISTAKES, type Mode, type Resource, type ResourceScenario, type Step } from "../../model/scenario/scenario.js";
import type { Schema } from "../../model/values/schema.js";
import type { ObjectType } from "../../model/values/type.js";
import type { Dictionary } from "../../support/records.js";
import { mapValues } from "../../support/records.js";
import { ScenarioArbitrary, sharesOf } from "../arbitrary.js";
import type { Random } from "../random.js";
import { SYNTHETIC_SHRINKING } from "../shrink/shrinking.js";
import { drawStep, type Layout, unchanged } from "./graph-step.js";
import { varied } from "./graph-variations.js";

const NAMES = ["alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa"];
const CALLS = ["m", "n", "p", "q"];
const MAX_DEPTH = 3;
/** How often a step is drawn again for a flaw, before the one before it is repeated. */
const TRIES = 8;

const FIELDS: ObjectType["fields"] = {
  id: { type: "string", presence: "computed" },
  a: { type: "string", presence: "required" },
  b: { type: "string", forcesReplace: true },
  c: { type: "string" },
};

/** Up to ten plain resources in a tree of modules. What varies is how they depend on each other, and what befalls them. */
export function graphScenarios(features: readonly Feature[]): fc.Arbitrary<ResourceScenario> {
  return new ScenarioArbitrary(sharesOf(features, "graphShare"), drawGraph, SYNTHETIC_SHRINKING);
}

function drawGraph(random: Random): ResourceScenario {
  const layout = drawLayout(random);
  const drawn: Step[] = [];
  const graphOf = (steps: readonly Step[], schemas: Dictionary<Schema> = layout.schemas): SyntheticScenario => ({
    kind: "synthetic",
    schemas,
    steps,
  });
  for (const mode of drawModes(random)) {
    const isValid = (step: Step): boolean => !flawOf(graphOf([...drawn, step]));
    drawn.push(firstValid(() => drawStep(random, layout, drawn, mode), isValid) ?? unchanged(drawn.at(-1), layout));
  }
  const { steps } = varied(random, graphOf(drawn));
  const last = steps.at(-1) as Step;
  const [beside] = last.resources.length > 0 && random.has("mistakes") ? [random.pick(last.resources)] : [];
  const mistake = beside && { kind: random.pick(MISTAKES), beside: beside.name };
  const used = steps.flatMap(({ resources }) => resources.map(({ type }) => type));
  const schemas = mapValues(layout.schemas, (schema, type) => (used.includes(type) ? schema : undefined));
  const mistaken = graphOf(steps.with(-1, { ...last, mistake }), schemas);
  const compared = { ...graphOf(steps, schemas), comparesWrapped: random.uses("twins", 1) };
  return [mistake ? mistaken : compared].find((one) => !flawOf(one)) ?? graphOf(steps, schemas);
}

function firstValid<T>(draw: () => T, isValid: (drawn: T) => boolean): T | undefined {
  for (let tries = 0; tries < TRIES; tries++) {
    const drawn = draw();
    if (isValid(drawn)) return drawn;
  }
  return undefined;
}

/** Cases with the same modes in a step share its commands, so each step has only a few. */
function drawModes(random: Random): Mode[] {
  const second = random.weighted<Mode>(
    [1, "normal"],
    [random.has("target") && 5, "targeted"],
    [random.has("exclude") && 5, "excluding"],
  );
  const mayStop = second === "normal" && !random.has("failed-apply") && !random.has("third-step");
  if (random.has("destroy")) return ["normal", second, "destroy"];
  return ["normal", second, ...Array<Mode>(mayStop ? 0 : random.weighted([12, 1], [2, 2], [1, 3])).fill("normal")];
}

/** The resources of one module stand together, so that a dependency on all of it is one on earlier resources. */
function drawLayout(random: Random): Layout {
  const schemas: Record<string, Schema> = {};
  const resources: Resource[] = [];
  const unused = random.has("child-modules") ? [...CALLS] : [];
  let module: readonly string[] = [];
  for (const name of NAMES.slice(0, random.weighted([3, 2], [5, 3], [5, 4], [3, 5], [2, 7], [1, 10]))) {
    if (random.chance(0.4)) module = module.slice(0, random.between(0, module.length));
    while (unused.length > 0 && module.length < MAX_DEPTH && random.chance(0.35))
      module = [...module, ...unused.splice(0, 1)];
    const dataSource = resources.length > 0 ? random.uses("data-sources", 0.25) : undefined;
    const kin = resources.filter(({ type }) => schemas[type]?.dataSource === dataSource);
    const type = kin.length > 0 && random.chance(0.4) ? random.pick(kin).type : name;
    const fields = dataSource ? { ...FIELDS, b: { type: "string" as const } } : FIELDS;
    schemas[type] = {
      type: { kind: "object", fields },
      dataSource,
      identified: dataSource ? undefined : random.uses("identity", 1),
    };
    resources.push({
      name,
      type,
      module: unlessEmpty(module),
      config: { kind: "mapping", entries: { a: { kind: "string", value: "a" } } },
    });
  }
  const calls = CALLS.filter((call) => !unused.includes(call) && random.uses("repeated-modules", 0.5));
  return {
    schemas,
    resources,
    repeats: Object.fromEntries(calls.map((call) => [call, random.pick(["count", "for_each"] as const)])),
  };
}
