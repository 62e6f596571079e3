import { addressOf } from "../model/scenario/address.js";
import { NO_INSTANCE, type Reference } from "../model/scenario/expression.js";
import { findResource, instanceKeys, type Resource, type Scenario, schemaOf } from "../model/scenario/scenario.js";
import { hasSensitivePart, maybeSensitive } from "../model/scenario/sensitivity.js";
import type { Instance, Plan, StepTrace } from "../model/trace/trace.js";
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
  readonly scenario: Scenario;
  readonly observed: StepTrace;
  readonly plan: Plan;
}

/** The value of a reference in the instance with this key. */
export function resolveReference(situation: Situation, reference: Reference, key: Key | undefined): Value {
  const { scenario, plan } = situation;
  const source = named(situation, reference.resource);
  const texts = instanceKeys(source).map((sourceKey) => {
    const address = addressOf(scenario, source);
    return textOf(
      instanceOf(plan.changes, address, sourceKey)?.after ?? instanceOf(plan.reads, address, sourceKey)?.value,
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
export function isTriggered(situation: Situation, { replaceTriggeredBy: trigger }: Resource): boolean {
  if (!trigger) return false;
  const { scenario, plan } = situation;
  const source = named(situation, trigger.resource);
  const { attribute } = trigger;
  const watched = plan.changes.filter(
    ({ resource, key }) => resource === addressOf(scenario, source) && (!attribute || key === instanceKeys(source)[0]),
  );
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

/** A generated module has one instance at most, so a resource and a key name an instance. */
export function instanceOf<T extends Instance>(
  instances: readonly T[],
  resource: string,
  key: Key | undefined,
): T | undefined {
  return instances.find((one) => one.resource === resource && one.key === key && !one.deposed);
}

function named({ scenario, observed }: Situation, name: string): Resource {
  const resource = findResource(scenario.steps[observed.index], name);
  if (!resource) throw new Error(`step ${observed.index + 1} has no resource "${name}"`);
  return resource;
}
