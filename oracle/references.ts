import { type CallKeys, instanceAt } from "../model/scenario/address.js";
import { NO_INSTANCE, type Reference } from "../model/scenario/expression.js";
import {
  findResource,
  instanceKeys,
  type Resource,
  type ResourceScenario,
  type Step,
} from "../model/scenario/scenario.js";
import { schemaOf } from "../model/scenario/schemas.js";
import { hasSensitivePart, maybeSensitive } from "../model/scenario/sensitivity.js";
import { currentAt, type Plan, type StepTrace } from "../model/trace/trace.js";
import { equivalent } from "../model/values/compare.js";
import type { Key } from "../model/values/path.js";
import { childType, typesIn } from "../model/values/type.js";
import { nullOf, stringOf, textOf, unknownOf, type Value, valueAt } from "../model/values/value.js";
import { lookup } from "../support/records.js";
import { Unspecified } from "./unspecified.js";

/**
 * One step as the oracle sees it. What one resource takes from another is read from the observed plan, so that a
 * wrong plan is attributed to the resource that has it and not to everything downstream.
 */
export interface Situation {
  readonly scenario: ResourceScenario;
  readonly observed: StepTrace;
  readonly plan: Plan;
  /** The instance of a module that is in question. */
  readonly keys: CallKeys;
}

/** The value of a reference in the instance with this key. */
export function resolveReference(situation: Situation, reference: Reference, key: Key | undefined): Value {
  const { plan } = situation;
  const source = named(situation, reference.resource);
  const texts = instanceKeys(source).map((sourceKey) => {
    const address = addressIn(situation, source, sourceKey);
    return textOf(
      currentAt(plan.changes, address)?.after ?? currentAt(plan.reads, address)?.value,
      reference.attribute,
    );
  });
  const known = texts.filter((text) => text !== undefined);
  const position = reference.via !== "first" && typeof key === "number" ? key : 0;
  const elementOf = <T>(items: readonly T[]): T | undefined => items[position % items.length];

  if (reference.via === "join" || reference.via === "module") {
    if (known.length < texts.length) return unknownOf("string");
    return stringOf(reference.via === "join" ? known.join(",") : (elementOf(known.join(",").split(",")) ?? ""));
  }
  const chosen = texts.length === 0 ? NO_INSTANCE : elementOf(texts);
  if (chosen === undefined) return unknownOf("string");
  if (known.length < texts.length) throw new Unspecified("reference into a partly unknown list");
  return stringOf(chosen);
}

/** Whether what `replace_triggered_by` names is planned to be updated or replaced, or for an attribute, to change. */
export function isTriggered(
  situation: Situation,
  { replaceTriggeredBy: trigger }: Resource,
  own: Key | undefined,
): boolean {
  if (!trigger) return false;
  const { scenario, plan } = situation;
  const source = named(situation, trigger.resource);
  const { attribute, instance = attribute && "first" } = trigger;
  const keyOf = (key: Key | undefined): Key | undefined =>
    instance === "own" ? own : instance ? instanceKeys(source)[0] : key;
  const watched = plan.changes.filter(({ address, key }) => address === addressIn(situation, source, keyOf(key)));
  const changed = watched.filter(({ action }) => action === "update" || action === "replace");
  const attributeOf = (object: Value): Value => valueAt(object, [attribute ?? ""]) ?? nullOf("dynamic");
  if (changed.some(({ before, after }) => !attribute || !equivalent(attributeOf(before), attributeOf(after))))
    return true;

  if (watched.some(({ action }) => action === "create" || action === "delete")) {
    throw new Unspecified("trigger is created or deleted");
  }
  const type = childType(schemaOf(scenario, source.type).type, attribute ?? "");
  if (changed.length > 0 && typesIn(type).includes("dynamic")) throw new Unspecified("trigger may change type");
  const isMarkedByCall =
    !hasSensitivePart(lookup(schemaOf(scenario, source.type).type.fields, attribute ?? "")) &&
    maybeSensitive(scenario, source, attribute ?? "");
  if (changed.length > 0 && isMarkedByCall) throw new Unspecified("sensitivity may change");
  return false;
}

export function addressIn({ scenario, observed, keys }: Situation, resource: Resource, key: Key | undefined): string {
  return instanceAt(scenario, scenario.steps[observed.index] as Step, resource, key, keys);
}

function named({ scenario, observed }: Situation, name: string): Resource {
  const resource = findResource(scenario.steps[observed.index], name);
  if (!resource) throw new Error(`step ${observed.index + 1} has no resource "${name}"`);
  return resource;
}
