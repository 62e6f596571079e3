import fc from "fast-check";
import { type Family, FEATURES, type Feature } from "../../features/features.js";
import type { Functions } from "../../model/language/functions.js";
import type { Expression } from "../../model/scenario/expression.js";
import { unlessEmpty, withoutResource } from "../../model/scenario/removal.js";
import type { Mode, Output, Resource, ResourceScenario, Step } from "../../model/scenario/scenario.js";
import type { Schema } from "../../model/values/schema.js";
import type { Field } from "../../model/values/type.js";
import { uniqueBy } from "../../support/records.js";
import { caseOf, ScenarioArbitrary, sampleOnce, sharesOf } from "../arbitrary.js";
import { formulaScenarios } from "../expressions/formula.js";
import { Random } from "../random.js";
import { SYNTHETIC_SHRINKING } from "../shrink/shrinking.js";
import { drawImportAlone } from "./generated-config.js";
import { graphScenarios } from "./graph.js";
import { drawHistory, type History } from "./history.js";
import { drawAttachments, drawSchema } from "./schema.js";

const NAMES = ["alpha", "beta", "gamma"];

/** Plan options hold for a whole engine process, so this many cases in a row have the same. */
const RUN_OF_MODES = 100;
/** An expression costs far less than a resource does, so a case has this many. */
const PACK = 12;
/** The runs take these in turn. */
const FAMILIES: readonly Family[] = ["values", "graphs", "expressions", "examples", "values"];

/**
 * A case's family, and its number among the cases of that. Values are left out where all the features that were asked for are
 * those of other families.
 */
export function familyOfCase(
  number: number,
  features: readonly Feature[],
): { readonly family: Family; readonly nth: number } {
  const others = uniqueBy(FAMILIES.filter((family) => features.some((feature) => feature === family)));
  const isOfOthers = (feature: Feature): boolean => {
    const { core, graphShare, inExpressions } = FEATURES[feature];
    return Boolean(core || inExpressions || feature === "examples" || (graphShare && others.includes("graphs")));
  };
  const all = others.length > 0 && features.every(isOfOthers) ? others : FAMILIES;
  const turns = all.map((family) => (others.includes(family) ? family : "values"));
  const run = Math.floor(number / RUN_OF_MODES);
  const family = turns[run % turns.length] as Family;
  const countIn = (some: readonly Family[]): number => some.filter((one) => one === family).length;
  const earlier = Math.floor(run / turns.length) * countIn(turns) + countIn(turns.slice(0, run % turns.length));
  return { family, nth: earlier * RUN_OF_MODES + (number % RUN_OF_MODES) };
}

/** The scenarios of case `number` of a seed. They depend on nothing but the arguments. Only a case of expressions needs `functions`. One of examples is drawn elsewhere. */
export function generateCase(
  seed: string,
  number: number,
  features: readonly Feature[],
  functions: Functions = {},
): ResourceScenario[] {
  const { family } = familyOfCase(number, features);
  if (family === "graphs") return [caseOf(graphScenarios(features), seed, number)];
  if (family === "expressions") {
    const formulas = formulaScenarios(functions, features);
    return Array.from({ length: PACK }, (_, at) => caseOf(formulas, `${seed}/part/${at}`, number));
  }
  const modes = sampleOnce(planModes(features), `${seed}/modes/${Math.floor(number / RUN_OF_MODES)}`);
  return [caseOf(syntheticScenarios(features, modes), seed, number)];
}

/** The modes of a scenario's first steps. */
export function planModes(features: readonly Feature[]): fc.Arbitrary<Mode[]> {
  return fc.gen().map((draw) => drawModes(new Random(draw, features)));
}

/** Random schemas, and configurations for them. */
export function syntheticScenarios(
  features: readonly Feature[],
  modes: readonly Mode[],
): fc.Arbitrary<ResourceScenario> {
  return new ScenarioArbitrary(sharesOf(features), (random) => drawScenario(random, modes), SYNTHETIC_SHRINKING);
}

function drawModes(random: Random): Mode[] {
  return random.weighted<Mode[]>(
    [7, ["normal", "normal"]],
    [random.has("destroy") && 1, ["normal", "normal", "destroy"]],
    [random.has("no-refresh") && 1, ["normal", "no-refresh"]],
    [random.has("refresh-only") && 1, ["normal", "refresh-only", "normal"]],
  );
}

function drawScenario(random: Random, shared: readonly Mode[]): ResourceScenario {
  // These cost their batch only three commands more.
  if (random.uses("generated-config", 0.06)) return drawImportAlone(random);
  const modes: readonly Mode[] = shared.length < 3 && random.has("third-step") ? [...shared, "normal"] : shared;
  let histories: History[] = [];
  for (const name of NAMES.slice(0, random.has("references") ? random.between(2, 3) : 1)) {
    const schema = drawSchema(random, random.has("references") ? random.uses("data-sources", 0.35) : undefined);
    histories.push(drawHistory(random, { name, schema }, modes, histories));
  }
  if (random.uses("side-effects", 0.3) || random.has("contested-fields")) histories = withSideEffect(random, histories);

  const outputs = histories.flatMap(({ name, schema }): Output[] => {
    const fields = Object.entries(schema.type.fields).filter(([, field]) => !field.writeOnly);
    return random.uses("outputs", 0.7) ? [{ resource: name, field: random.pick(fields)[0] }] : [];
  });
  const steps = modes.map((mode, index): Step => {
    const moments = histories.flatMap((history) => history.steps[index] ?? []);
    const events = unlessEmpty(moments.flatMap((moment) => moment.events));
    const step = { mode, resources: moments.map(({ resource }) => resource), outputs: unlessEmpty(outputs), events };
    const canDrop = mode === "normal" && modes[index + 1] !== "refresh-only" && histories.length > 1;
    return canDrop && random.chance(0.12) ? withoutResource(step, random.pick(histories).name) : step;
  });
  return { kind: "synthetic", schemas: Object.fromEntries(histories.map(({ name, schema }) => [name, schema])), steps };
}

/** Adds a resource whose apply adds to a field of the first one's remote object, which as a rule ignores it. */
function withSideEffect(random: Random, [host, ...others]: readonly History[]): History[] {
  if (!host) return [];
  if (host.schema.dataSource) return [host, ...others];
  const attached = drawAttachments(random);
  const fault = random.has("contested-fields") ? "contests-field" : undefined;
  const withField = (schema: Schema, name: string, field: Field): Schema => ({
    ...schema,
    type: { kind: "object", fields: { ...schema.type.fields, [name]: field } },
  });
  const ignoring = ({ ignore = [], ...resource }: Resource): Resource => ({
    ...resource,
    ignore: ignore === "all" ? ignore : [...ignore, ["attached"]],
  });
  const name = "attachment";
  const target: Expression = { kind: "reference", resource: host.name, attribute: "id", via: "first" };
  const attachment: Resource = { name, type: name, config: { kind: "mapping", entries: { target } } };
  const fields = { id: { type: "string", presence: "computed" }, target: { type: "string" } } as const;
  return [
    {
      name: host.name,
      schema: withField(host.schema, "attached", attached),
      steps: host.steps.map(({ resource, events }) => ({ resource: fault ? resource : ignoring(resource), events })),
    },
    ...others,
    {
      name,
      schema: { type: { kind: "object", fields }, alters: "attached", fault },
      steps: host.steps.map(() => ({ resource: attachment, events: [] })),
    },
  ];
}
