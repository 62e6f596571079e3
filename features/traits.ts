import type { Violation } from "../model/findings/violation.js";
import { conversionOf, type Expression, literalType, type Site, sitesOf } from "../model/scenario/expression.js";
import { addressOf, findResource, type Resource, type Scenario, schemaOf } from "../model/scenario/scenario.js";
import { isIdentifier, isWithin, keyOf, type Path, type Traversal } from "../model/values/path.js";
import { type Field, fieldsIn, isBlock, kindOf, type Type, typeAt, typesIn } from "../model/values/type.js";
import { uniqueBy } from "../support/records.js";

// A trait is something that a scenario uses beyond the plainest case: one resource with an optional string, applied
// twice. Traits name findings, so one that has been released keeps its name and its meaning.

const ELSEWHERE = " elsewhere";

/** Everything that a scenario on the synthetic provider uses, sorted. */
export function syntheticTraits(scenario: Scenario): string[] {
  return sorted([...structuralTraits(scenario), ...fieldsOfScenario(scenario).flatMap(({ traits }) => traits)]);
}

/**
 * A scenario's traits as seen from a violation, which need not name a field or a resource: `pooled` takes all the
 * fields that it may be in together, and `each` one at a time.
 */
export interface Views {
  readonly pooled: readonly string[];
  readonly each: readonly (readonly string[])[];
}

export function oneView(traits: readonly string[]): Views {
  return { pooled: sorted(traits), each: [sorted(traits)] };
}

/** What only other top-level fields than the violated one use is told apart. */
export function syntheticViews(scenario: Scenario, violation: Violation): Views {
  const { resource, path } = violation;
  const fields = fieldsOfScenario(scenario);
  const ofResource = fields.filter(({ versions }) => versions.some((one) => addressOf(scenario, one) === resource));
  const ofField = ofResource.filter(({ name }) => name === path?.[0]);
  const suspects = [ofField, ofResource, fields].find((candidates) => candidates.length > 0) ?? [];
  const structural = structuralTraits(scenario);
  const around = (near: readonly FieldHistory[]): string[] =>
    sorted([
      ...structural,
      ...fields.flatMap((field) => field.traits.map((trait) => (near.includes(field) ? trait : trait + ELSEWHERE))),
    ]);
  return {
    pooled: around(suspects),
    each: suspects.length > 0 ? suspects.map((field) => around([field])) : [structural],
  };
}

/** The traits of a trigger, whichever fields have them. */
export function anywhere(trigger: readonly string[]): string[] {
  return sorted(trigger.map((trait) => (trait.endsWith(ELSEWHERE) ? trait.slice(0, -ELSEWHERE.length) : trait)));
}

export function sorted(traits: readonly (string | false | undefined)[]): string[] {
  return uniqueBy(traits.filter((trait) => typeof trait === "string")).sort();
}

export function structuralTraits({ schemas, steps }: Scenario): string[] {
  const resources = steps.flatMap((step) => step.resources);
  const names = uniqueBy(resources.map(({ name }) => name));
  const isRemoved = (name: string): boolean =>
    steps.some((step, index) => !findResource(step, name) && findResource(steps[index - 1], name));
  return sorted([
    names.length > 1 && "several-resources",
    names.some(isRemoved) && "removed-resource",
    ...Object.values(schemas).flatMap((schema) => [
      schema.dataSource && "data-source",
      schema.protocol5 && "protocol-5",
      schema.legacySdk && "legacy-sdk",
      schema.upgraded && "schema-upgrade",
      schema.alters && "side-effect",
      schema.fault,
    ]),
    ...steps.flatMap(({ mode, outputs, events = [] }) => [
      mode !== "normal" && mode,
      outputs && "output",
      ...events.map((event) => (event.kind === "plant" ? `${event.as}-object` : event.kind)),
    ]),
    ...resources.flatMap((resource) => [
      typeof resource.repeat === "number" && "count",
      typeof resource.repeat === "object" && "for-each",
      resource.createBeforeDestroy && "create-before-destroy",
      resource.replaceTriggeredBy && "replace-triggered-by",
      resource.replaceTriggeredBy?.attribute && "triggered-by-attribute",
      resource.renamed && "moved",
      resource.replace && "replace-option",
      resource.ignore === "all" && "ignore-all",
    ]),
  ]);
}

/** A top-level field of one resource, through all steps. */
interface FieldHistory {
  readonly name: string;
  readonly versions: readonly Resource[];
  readonly traits: readonly string[];
}

function fieldsOfScenario(scenario: Scenario): FieldHistory[] {
  const resources = scenario.steps.flatMap((step) => step.resources);
  const events = scenario.steps.flatMap((step) => step.events ?? []);
  return uniqueBy(resources, ({ name }) => name).flatMap((resource) => {
    const { type } = schemaOf(scenario, resource.type);
    const versions = resources.filter(({ name }) => name === resource.name);
    const remote = events.flatMap((event) =>
      "values" in event && event.resource === resource.name ? [event.values] : [],
    );
    const allSites = [...versions.map(({ config }) => config), ...remote].flatMap((values) => sitesOf(type, values));
    const own = Object.entries(type.fields).filter(([name]) => name !== "id");
    return own.map(([name, field]) => {
      const sites = allSites.filter(({ path }) => path[0] === name);
      const ignores = versions.map(({ ignore = [] }) =>
        ignore === "all" ? [[name]] : ignore.filter(([top]) => top === name),
      );
      const traits = [...schemaTraits(field), ...valueTraits(sites), ...ignoreTraits(type, ignores, sites)];
      return { name, versions, traits: sorted(traits) };
    });
  });
}

function schemaTraits(top: Field): (string | false | undefined)[] {
  return [
    ...typesIn(top.type).map((type) => kindOf(type) !== "string" && kindOf(type) !== "object" && kindOf(type)),
    ...[top, ...fieldsIn(top.type)].flatMap((field) => [
      isBlock(field) && "block",
      field.syntax === "group" && "group-block",
      field.syntax === "nested" && "nested-attribute",
      field.presence,
      field.behaviour,
      field.sensitive && "sensitive-attribute",
      field.writeOnly && "write-only",
      field.forcesReplace && "forces-replace",
      field.derivedFrom && "planning-hook",
    ]),
  ];
}

function valueTraits(sites: readonly Site[]): (string | false | undefined)[] {
  const typed = sites.filter(({ type, expression }) => type === "dynamic" && expression.kind !== "null");
  const kindAt = ({ expression }: Site): string => kindOf(literalType(expression));
  const isAt = (site: Site, path: Path): boolean => site.path.length === path.length && isWithin(site.path, path);
  return [
    typed.some((a) => typed.some((b) => isAt(a, b.path) && kindAt(a) !== kindAt(b))) && "type-change",
    ...typed.map(({ expression }) => conversionOf(expression) ?? (expression.kind === "sequence" && "tuple")),
    ...sites.flatMap(({ expression, field, path }) => [
      expression.unknown && "unknown",
      expression.unknown && expression.unknown !== "typed" && `${expression.unknown}-unknown`,
      expression.sensitive && "sensitive-call",
      expression.generated && "dynamic-block",
      expression.kind === "null" && !field && "null-element",
      expression.kind === "reference" && "reference",
      expression.kind === "reference" && expression.via !== "first" && `${expression.via}-reference`,
      typeof path.at(-1) === "string" && !/^[a-z]+$/.test(String(path.at(-1))) && !field && "odd-key",
      literalTrait(expression),
    ]),
  ];
}

function literalTrait(expression: Expression): string | undefined {
  if (expression.kind === "number") return /^-?\d{1,9}$/.test(expression.value) ? undefined : "odd-number";
  if (expression.kind !== "string" || /^[a-z][\w-]*$/i.test(expression.value)) return undefined;
  return /^[[{].*[\]}]$/.test(expression.value) ? "json-string" : "odd-string";
}

function ignoreTraits(
  type: Type,
  ignores: readonly (readonly Traversal[])[],
  sites: readonly Site[],
): (string | false)[] {
  const paths = uniqueBy(ignores.flat());
  const isAbove = (outer: Traversal, inner: Traversal): boolean =>
    outer.length < inner.length && isWithin(inner, outer);
  const marks = (["unknown", "sensitive"] as const).flatMap((mark) => {
    const marked = sites.filter(({ expression }) => expression[mark]);
    return [
      marked.some(({ path }) => paths.some((ignored) => isWithin(path, ignored))) && `${mark}-in-ignored`,
      marked.some(({ path }) => paths.some((ignored) => isAbove(path, ignored))) && `${mark}-above-ignored`,
    ];
  });
  return [
    paths.length > 0 && "ignore",
    paths.some((path) => path.length > 1) && "ignore-inside",
    ignores.some((ofStep) => ofStep.length > 1) && "ignore-several",
    uniqueBy(ignores).length > 1 && "ignore-changing",
    paths.some((path) => isRespelled(type, path, sites)) && "ignore-respelled",
    ...marks,
  ];
}

/** Whether a path has `.k` on a map, or `["k"]` on anything else. */
function isRespelled(type: Type, path: Traversal, sites: readonly Site[]): boolean {
  return path.some((selector, depth) => {
    const parent = path.slice(0, depth).map(keyOf);
    const declared = typeAt(type, parent);
    const written = sites.filter((site) => site.path.length === depth && isWithin(site.path, parent));
    const kinds = declared === "dynamic" ? written.map(({ expression }) => literalType(expression)) : [declared];
    const spelling =
      typeof selector === "number" ? "index" : typeof selector === "string" && isIdentifier(selector) ? "name" : "key";
    const usual: Partial<Record<string, string>> = { map: "key", object: "name", list: "index", tuple: "index" };
    return kinds.some((kind) =>
      usual[kindOf(kind)] ? usual[kindOf(kind)] !== spelling : kind !== "dynamic" && spelling === "key",
    );
  });
}
