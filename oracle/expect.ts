import { addressOf, instanceAt, instancesOfModule, locate, typeName } from "../model/scenario/address.js";
import { evaluate } from "../model/scenario/evaluate.js";
import {
  changesNothing,
  instanceKeys,
  instancesIn,
  plantedId,
  type Resource,
  type ResourceScenario,
} from "../model/scenario/scenario.js";
import { schemaOf, UPSTREAM } from "../model/scenario/schemas.js";
import { type Action, currentAt, isManaged, type StepTrace, type StoredObject } from "../model/trace/trace.js";
import type { Key, Path } from "../model/values/path.js";
import { fieldsAlong, fieldsOf, isComputed, kindOf, type Type } from "../model/values/type.js";
import { partsOf, textOf, type Value, valueAt } from "../model/values/value.js";
import { configuredChanges, forcesReplacement } from "./configured.js";
import { applyIgnores } from "./ignores.js";
import { afterMoves } from "./moves.js";
import { addressIn, isTriggered, resolveReference, type Situation } from "./references.js";
import { changesSensitivity } from "./sensitivity.js";
import { surelyPlanned } from "./targeting.js";
import { type Reason, Unspecified } from "./unspecified.js";

/** Which object an expectation is about. Its addresses are those after any move. */
interface Identity {
  readonly type: string;
  readonly address: string;
  readonly deposed?: string;
  readonly resource: string;
}

type Answer =
  /** `config` is what the planned values must agree with. */
  { readonly action: Action; readonly config?: Value } | { readonly action: "unspecified"; readonly reason: Reason };

export type Expectation = Identity & Answer;

/** What the documentation says that a step's plan does with each managed object, given the state before it. */
export function expectStep(scenario: ResourceScenario, observed: StepTrace): Expectation[] {
  const { plan, mode } = observed;
  const step = scenario.steps[observed.index];
  if (!plan || !step) return [];
  const stored = afterMoves(
    scenario,
    step,
    observed.before.objects.filter((one) => isManaged(one) && one.type !== typeName(scenario, UPSTREAM)),
  );
  const resources = changesNothing(step) ? [] : step.resources;
  const configured = resources
    .filter((resource) => !schemaOf(scenario, resource.type).dataSource)
    .flatMap((resource) =>
      instancesOfModule(step, resource.module).flatMap((keys) =>
        instancesIn(step, resource).map((key): Expectation => {
          const address = instanceAt(scenario, step, resource, key, keys);
          const identity = { type: locate(scenario, resource).type, address, resource: addressOf(scenario, resource) };
          const object = stored.find((one) => isSame(one, identity));
          const situation = { scenario, observed, plan, keys };
          return { ...identity, ...orUnspecified(() => expectInstance(situation, resource, key, object)) };
        }),
      ),
    );
  const leftOver = stored
    .filter((object) => !configured.some((identity) => isSame(object, identity)))
    .map(({ type, address, deposed, resource, value }): Expectation => {
      const identity = { type, address, deposed, resource };
      const goes = mode !== "refresh-only" && refreshed(observed, value) !== undefined;
      const isForgotten = observed.declared?.structure?.forgotten.includes(resource);
      if (isForgotten && !goes) return { ...identity, action: "unspecified", reason: "forgotten object is gone" };
      return { ...identity, action: goes ? (isForgotten ? "forget" : "delete") : "no-op" };
    });
  const isPlanned = surelyPlanned(observed.declared);
  return [...configured, ...leftOver].map((one) =>
    isPlanned(one.resource) ? one : { ...one, action: "unspecified", reason: "outside the targets" },
  );
}

export function isSame(a: Identity, b: Identity): boolean {
  return a.address === b.address && a.deposed === b.deposed;
}

function orUnspecified(expect: () => Answer): Answer {
  try {
    return expect();
  } catch (error) {
    if (error instanceof Unspecified) return { action: "unspecified", reason: error.reason };
    throw error;
  }
}

function expectInstance(situation: Situation, resource: Resource, key: Key | undefined, object?: StoredObject): Answer {
  const { scenario, observed, plan } = situation;
  const { type } = schemaOf(scenario, resource.type);
  const address = addressIn(situation, resource, key);
  const isFirst = address === addressIn({ ...situation, keys: new Map() }, resource, instanceKeys(resource)[0]);
  if (observed.mode === "generating") return { action: "no-op" };
  const config = evaluate(type, resource.config, {
    instanceKey: String(key),
    resolve: (reference) => resolveReference(situation, reference, key),
  });
  if (partsOf(config).some(({ value }) => isBlankUnknown(value)))
    throw new Unspecified("unknown object shows no attributes");
  const prior = object ? refreshed(observed, object.value) : isFirst ? imported(situation, resource) : undefined;
  if (!prior) return { action: "create", config };
  if (object?.tainted || (resource.replace && isFirst) || isTriggered(situation, resource, key)) {
    return { action: "replace", config };
  }

  const effective = applyIgnores(type, prior, config, resource.ignore);
  const changes = configuredChanges(type, effective, prior);
  const forcing = changes.filter((path) => forcesReplacement(type, path));
  const isNothing = (side: Value, path: Path): boolean => (valueAt(side, path)?.kind ?? "null") === "null";
  if (forcing.some((path) => !isNothing(prior, path) || !isNothing(effective, path)))
    return { action: "replace", config };
  if (forcing.length > 0) throw new Unspecified("null element forces replacement");
  if (changes.length > 0) return { action: "update", config: effective };

  if (unsetsComputedObject(type, effective, prior)) throw new Unspecified("computed nested attribute is unset");
  const before = currentAt(plan.changes, address)?.before ?? prior;
  return { action: changesSensitivity(situation, resource, config, before) ? "update" : "no-op", config: effective };
}

/** The engine may plan an unknown object as one with unknown attributes. With none to show, it then looks known. */
function isBlankUnknown(value: Value): boolean {
  if (value.kind !== "unknown" || kindOf(value.type) !== "object") return false;
  return Object.values(fieldsOf(value.type)).every((field) => field.writeOnly);
}

/** What the engine takes an object to be: what the remote system has, unless it is told not to look. */
function refreshed({ mode, before }: StepTrace, stored: Value): Value | undefined {
  const id = textOf(stored, "id");
  return mode === "no-refresh" || id === undefined ? stored : before.remote.get(id);
}

/** For an address with no current object. No page says whether a deposed one counts, and we take it that it does not. */
function imported({ scenario, observed }: Situation, { name }: Resource): Value | undefined {
  const ids = (scenario.steps[observed.index]?.events ?? []).flatMap((event) =>
    event.kind === "plant" && event.as === "imported" && event.resource === name
      ? [plantedId(observed.index, event)]
      : [],
  );
  return ids.map((id) => observed.before.remote.get(id))[0];
}

/** The engine guesses whether the prior value of such an attribute was configured or computed. */
function unsetsComputedObject(type: Type, config: Value, prior: Value): boolean {
  return partsOf(config).some(({ path, value }) => {
    const field = value.kind === "null" ? fieldsAlong(type, path).at(-1) : undefined;
    const was = field?.syntax && isComputed(field) ? valueAt(prior, path) : undefined;
    const wasConfigured = (part: { path: Path; value: Value }): boolean => {
      const inner = fieldsAlong(field?.type ?? "dynamic", part.path).at(-1);
      return inner !== undefined && !isComputed(inner) && part.value.kind !== "null";
    };
    return was !== undefined && partsOf(was).some(wasConfigured);
  });
}
