import { inSameModule } from "../model/scenario/address.js";
import { conversionOf, partsOfExpression } from "../model/scenario/expression.js";
import { fieldOf } from "../model/scenario/flaws.js";
import {
  changesNothing,
  findResource,
  instanceKeys,
  isChoosing,
  type Mode,
  type Resource,
  type ResourceScenario,
  type Step,
} from "../model/scenario/scenario.js";
import { schemaOf } from "../model/scenario/schemas.js";
import { fieldsIn } from "../model/values/type.js";
import type { Chance } from "../support/chance.js";
import { uniqueBy } from "../support/records.js";
import type { Definitions, Detectors, DrawContext } from "./definition.js";
import { planted } from "./state.js";

/** Lifecycle settings, refactoring blocks and plan options. */
export const LIFECYCLE_FEATURES = {
  "create-before-destroy": {
    share: 0.25,
    graphShare: 0.45,
    option: "createBeforeDestroy",
    draw: (chance, { last, stays }) => ({ createBeforeDestroy: stays ? last?.createBeforeDestroy : chance.maybe(0.6) }),
    traits: { resource: ({ createBeforeDestroy }) => createBeforeDestroy && "create-before-destroy" },
  },
  "replace-triggered-by": {
    since: "1.2.0",
    share: 0.3,
    graphShare: 0.25,
    option: "replaceTriggeredBy",
    draw: (chance, { last, stays, earlier }) => ({
      replaceTriggeredBy: stays ? last?.replaceTriggeredBy : drawTrigger(chance, earlier),
    }),
    traits: {
      resource: ({ replaceTriggeredBy: trigger }) =>
        trigger && [
          "replace-triggered-by",
          trigger.attribute && "triggered-by-attribute",
          trigger.instance && "triggered-by-instance",
        ],
    },
    lessen: ({ replaceTriggeredBy: trigger, ...resource }) => ({
      ...resource,
      replaceTriggeredBy: trigger && { resource: trigger.resource },
    }),
    flaw: triggerFlaw,
  },
  "changing-ignores": {
    share: 0.15,
    traits: { history: ({ ignores }) => uniqueBy(ignores).length > 1 && "ignore-changing" },
  },
  moved: {
    since: "1.1.0",
    share: 0.1,
    graphShare: 0.2,
    option: "renamed",
    draw: (chance, { last }) => ({
      renamed: last?.extracted ? last.renamed : last && (last.renamed ?? chance.maybe(0.6)),
    }),
    traits: { resource: ({ renamed }) => renamed && "moved" },
  },
  import: { since: "1.5.0", share: 0.08, graphShare: 0.15, traits: planted("imported") },
  "replace-option": {
    since: "0.15.2",
    share: 0.08,
    graphShare: 0.2,
    option: "replace",
    draw: (chance, { last }) => ({ replace: last && chance.maybe(0.5) }),
    traits: { resource: ({ replace }) => replace && "replace-option" },
    flaw: ({ replace }, step) =>
      replace && (changesNothing(step) || isChoosing(step)) && "-replace in a mode that refuses it",
  },
  "no-refresh": { share: 1, traits: inMode("no-refresh") },
  "refresh-only": { since: "0.15.4", share: 1, traits: inMode("refresh-only") },
  "generated-config": { since: "1.5.0", share: 1, traits: inMode("generating"), stepFlaw: generationFlaw },
  destroy: { share: 1, graphShare: 0.2, traits: inMode("destroy") },
} as const satisfies Definitions;

export function inMode(wanted: Mode): Detectors {
  return { step: ({ mode }) => mode === wanted && mode };
}

function drawTrigger(chance: Chance, earlier: DrawContext["earlier"]): Resource["replaceTriggeredBy"] {
  const sources = earlier.filter(
    ({ schema, versions }) => !schema.dataSource && versions.every((version) => instanceKeys(version).length > 0),
  );
  if (sources.length === 0 || !chance.chance(0.7)) return undefined;
  const { name, schema } = chance.pick(sources);
  const attributes = Object.entries(schema.type.fields).filter(([, field]) => !field.writeOnly);
  return { resource: name, attribute: chance.chance(0.5) ? chance.pick(attributes)[0] : undefined };
}

function triggerFlaw(resource: Resource, step: Step, scenario: ResourceScenario): string | undefined {
  const { replaceTriggeredBy: trigger } = resource;
  if (!trigger) return undefined;
  const source = findResource(step, trigger.resource);
  if (!source || instanceKeys(source).length === 0) return "a trigger without instances";
  const hasOwn = instanceKeys(resource).every((key) => key !== undefined && instanceKeys(source).includes(key));
  if (trigger.instance === "own" && !(hasOwn && typeof source.repeat === typeof resource.repeat && source.repeat))
    return "a trigger on a key that is not there";
  if (!inSameModule(source, resource)) return "a trigger in another module";
  return trigger.attribute && !fieldOf(scenario, step, source.name, trigger.attribute)
    ? "a trigger on nothing"
    : undefined;
}

/** What is generated must plan no change, so its object must be one that a configuration can ask for. */
function generationFlaw(
  { mode, resources, events = [], outputs }: Step,
  _: number,
  scenario: ResourceScenario,
): string | undefined {
  if (mode !== "generating") return undefined;
  const [resource, event] = [resources[0], events[0]];
  const isAlone = scenario.steps.length === 1 && resources.length === 1 && events.length === 1 && !outputs;
  if (!isAlone || !resource || event?.kind !== "plant" || event.as !== "imported") return "nothing but one import";
  const { name, type, config, ...options } = resource;
  const { dataSource, type: body } = schemaOf(scenario, type);
  // The page on generating configuration says that sensitive values are left out.
  const isLeftOut = fieldsIn(body).some(({ sensitive, writeOnly, behaviour }) => sensitive || writeOnly || behaviour);
  // It is written without types, so at a `dynamic` place a list would come back as a tuple.
  const isConverted = partsOfExpression(event.values).some(conversionOf);
  return dataSource || isLeftOut || isConverted || Object.values(options).some((option) => option !== undefined)
    ? "a resource that generated configuration can't describe"
    : undefined;
}
