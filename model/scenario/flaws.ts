import { firstOf, lookup, mapValues } from "../../support/records.js";
import { keyOf, type Traversal } from "../values/path.js";
import {
  bodyOf,
  childType,
  type Field,
  fieldsIn,
  fieldsOf,
  isBlock,
  isCollection,
  kindOf,
  sameType,
  type Type,
  typesIn,
} from "../values/type.js";
import {
  childExpressions,
  childSites,
  conversionOf,
  type Expression,
  literalType,
  rootSite,
  type Site,
  sitesOf,
} from "./expression.js";
import { findResource, type ResourceScenario, type Step } from "./scenario.js";
import { schemaOf } from "./schemas.js";

// What makes a scenario unfit to judge an engine by: the engine would rightly refuse it, or it would rightly break a
// property. Generators keep clear of these flaws, and shrinking never steps into one.

/** The flaws that are no one feature's. */
export function structuralFlaw(scenario: ResourceScenario): string | undefined {
  if (scenario.kind === "expression" && scenario.steps.length === 1) return undefined;
  if (scenario.steps.every(({ resources }) => resources.length === 0)) return "no resources";
  return firstOf(scenario.steps, (step) => {
    const hasBadOutput = step.outputs?.some(({ resource, field }) => !fieldOf(scenario, step, resource, field));
    if (hasBadOutput) return "an output of nothing";
    return (
      eventFlaw(scenario, step) ??
      firstOf(step.resources, (one) => configFlaw(schemaOf(scenario, one.type).type, one.config))
    );
  });
}

/** Why the synthetic provider can't serve a scenario's schemas, if it can't. */
export function schemaFlaw({ schemas }: ResourceScenario): string | undefined {
  return firstOf(Object.values(schemas), ({ type, protocol5, legacySdk }) => {
    // Only the legacy SDK may plan blocks that are not configured.
    const mayCompute = (field: Field): boolean =>
      legacySdk === true &&
      field.syntax === "block" &&
      kindOf(field.type) === "list" &&
      field.presence === "optional-computed";
    const fields = mapValues(type.fields, (field) => (mayCompute(field) ? { ...field, presence: undefined } : field));
    return bodyFlaw({ ...type, fields }, protocol5 ? ["block", "group"] : SYNTAXES);
  });
}

export function configFlaw(type: Type, config: Expression): string | undefined {
  return firstOf([rootSite(type, config), ...sitesOf(type, config)], siteFlaw);
}

/** Whether the engine accepts this path in `ignore_changes`. */
export function canIgnore(type: Type, [selector, ...rest]: Traversal, isBody: boolean = true): boolean {
  if (selector === undefined || type === "dynamic") return true;
  if (typeof type === "string" || type.kind === "set") return false;
  const key = keyOf(selector);
  if (type.kind === "object") {
    const field = lookup(type.fields, key);
    const isSpelledRight = typeof selector === "string" || !isBody;
    return field !== undefined && isSpelledRight && canIgnore(field.type, rest, isBlock(field));
  }
  const isIndex = typeof selector !== "string" && /^\d+$/.test(String(key));
  if (type.kind !== "map" && !isIndex) return false;
  return (type.kind !== "tuple" || Number(key) < type.elements.length) && canIgnore(childType(type, key), rest, isBody);
}

/** Whether a top-level field is a string that is never null, which functions such as `join` need. */
export function canReferTo(field: Field | undefined): boolean {
  return field?.type === "string" && field.presence !== undefined && !field.writeOnly;
}

const SYNTAXES = ["block", "group", "nested"] as const;

function bodyFlaw(body: Type, allowed: readonly Field["syntax"][]): string | undefined {
  if (kindOf(body) !== "object") return "a block or nested attribute that holds no object";
  return firstOf(Object.values(fieldsOf(body)), (field) => {
    const { type, syntax, presence, sensitive, writeOnly } = field;
    if (typesIn(type).some((inner) => isCollection(inner) && typesIn(inner).includes("dynamic")))
      return "dynamic in a collection";
    if (!syntax) return fieldsIn(type).some(saysMoreThanType) ? "a plain object with a schema" : undefined;
    if (!allowed.includes(syntax) || (syntax === "group" && isCollection(type)))
      return "nesting that is not allowed here";
    if (writeOnly || (isBlock(field) && (presence || sensitive))) return "a flag that only other attributes have";
    return bodyFlaw(bodyOf(field), syntax === "nested" ? ["nested"] : allowed);
  });
}

function saysMoreThanType({ type: _, ...flags }: Field): boolean {
  return Object.values(flags).some(Boolean);
}

/** A top-level field of a resource of the step, if it can be read. */
export function fieldOf(scenario: ResourceScenario, step: Step, resource: string, name: string): Field | undefined {
  const source = findResource(step, resource);
  const field = source && lookup(schemaOf(scenario, source.type).type.fields, name);
  return field?.writeOnly ? undefined : field;
}

function eventFlaw(scenario: ResourceScenario, step: Step): string | undefined {
  return firstOf(step.events ?? [], (event) => {
    const resource = findResource(step, event.resource);
    if (!resource) return "an event for no resource";
    if (!("values" in event)) return undefined;
    const { type } = schemaOf(scenario, resource.type);
    const isImport = event.kind === "plant" && event.as === "imported";
    if (isImport && step.mode !== "normal" && step.mode !== "generating") return "an import outside a normal plan";
    if (event.kind === "plant" && event.as === "outdated" && !schemaOf(scenario, resource.type).upgraded) {
      return "an outdated object of a schema with one version";
    }
    const sites = sitesOf(type, event.values);
    const isPlain = ({ expression: { unknown, sensitive, kind } }: Site): boolean =>
      !unknown && !sensitive && kind !== "reference" && kind !== "instance-key";
    if (!sites.every(isPlain)) return "a remote value that is not a plain one";
    if (sites.some(({ expression, field }) => expression.kind === "null" && field?.presence)) return "a remote null";
    return event.kind === "plant" ? configFlaw(type, event.values) : firstOf(sites, siteFlaw);
  });
}

function siteFlaw(site: Site): string | undefined {
  const { expression, field, form, type } = site;
  if (field?.presence === "computed") return "a computed-only field is configured";
  if (expression.generated && !isBlock(field)) return "a dynamic block that is no block";
  if (expression.unknown && site.above.some((outer) => outer.form === "value" && outer.expression.unknown)) {
    return "an unknown inside an unknown";
  }
  if (expression.kind === "null") {
    if (field?.presence === "required") return "a required field is null";
    if (form !== "value") return "a null block";
    return expression.sensitive || (expression.unknown ?? "untyped") !== "untyped" ? "a marked null" : undefined;
  }
  if (form !== "value") {
    const canBeUnknown = form === "blocks" && expression.unknown === "typed" && childExpressions(expression).length > 0;
    if (expression.sensitive || (expression.unknown && !canBeUnknown)) return "a marked block";
  }
  if (type === "dynamic") return conversionOf(expression) && conversionFlaw(site);
  return conversionOf(expression) ? "a conversion to a declared type" : shapeFlaw(site);
}

function shapeFlaw(site: Site): string | undefined {
  const { expression, type } = site;
  const kind = kindOf(type);
  const written = childSites(site);
  if (expression.kind === "sequence") {
    const fits = typeof type !== "string" && type.kind === "tuple" && type.elements.length === written.length;
    return fits || (isCollection(type) && kind !== "map") ? undefined : "a sequence of the wrong type";
  }
  if (expression.kind !== "mapping") {
    const literal = expression.kind === "reference" || expression.kind === "instance-key" ? "string" : expression.kind;
    return literal === kind ? undefined : "a value of the wrong type";
  }
  if (kind !== "object") return kind === "map" ? undefined : "a mapping of the wrong type";
  if (written.some(({ field }) => !field)) return "an undeclared field";
  const required = Object.entries(fieldsOf(type)).filter(([, field]) => field.presence === "required");
  return required.every(([name]) => lookup(expression.entries, name)) ? undefined : "a required field is missing";
}

/** `tolist`, `toset` and `tomap` unify their elements' types by rules that the oracle does not model. */
function conversionFlaw(site: Site): string | undefined {
  const elements = childExpressions(site.expression).map(([, child]) => child);
  const types = elements.filter(({ kind }) => kind !== "null").map(literalType);
  const [first] = types;
  const isUniform = first ? types.every((type) => sameType(type, first)) : elements.length === 0;
  const hasUntypedPart =
    JSON.stringify(first ?? "").includes('"dynamic"') ||
    sitesOf("dynamic", site.expression).some(({ expression }) => expression.unknown === "untyped");
  // The engine finds no common type for a bare `null` and a structure in a list or a set.
  const isNullAstray =
    site.expression.kind === "sequence" && typeof first === "object" && types.length < elements.length;
  return isUniform && !hasUntypedPart && !isNullAstray ? undefined : "a conversion of elements of several types";
}
