import type { Violation } from "../model/findings/violation.js";
import { addressOf } from "../model/scenario/address.js";
import { resourcesOf, valuesOf, versionsOf } from "../model/scenario/edit.js";
import { type Expression, sitesOf } from "../model/scenario/expression.js";
import type { Resource, ResourceScenario } from "../model/scenario/scenario.js";
import { schemaOf } from "../model/scenario/schemas.js";
import { type Field, fieldsIn, kindOf, type Type, typesIn } from "../model/values/type.js";
import { lookup, memoized, weaklyMemoized } from "../support/records.js";
import type { Detectors, FieldHistory, Parts } from "./definition.js";
import { DEFINITIONS } from "./features.js";

const ELSEWHERE = " elsewhere";

/** Everything that a scenario on the synthetic provider uses, sorted. */
export function syntheticTraits(scenario: ResourceScenario): string[] {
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
export function syntheticViews(scenario: ResourceScenario, violation: Violation): Views {
  const { resource, path } = violation;
  const fields = fieldsOfScenario(scenario);
  const ofResource = fields.filter(({ versions }) => versions.some((one) => addressOf(scenario, one) === resource));
  const ofField = ofResource.filter(({ name }) => name === path?.[0]);
  const suspects = [ofField, ofResource, fields].find((candidates) => candidates.length > 0) ?? [];
  const structural = structuralTraits(scenario);
  const around = (near: readonly FieldTraits[]): string[] =>
    sorted([
      ...structural,
      ...fields.flatMap((field) => field.traits.map((trait) => (near.includes(field) ? trait : trait + ELSEWHERE))),
    ]);
  return {
    pooled: around(suspects),
    each: suspects.length > 0 ? suspects.map((field) => around([field])) : [structural],
  };
}

/** The traits that a defect needs, whichever fields have them. */
export function anywhere(needs: readonly string[]): string[] {
  return sorted(needs.map((trait) => (trait.endsWith(ELSEWHERE) ? trait.slice(0, -ELSEWHERE.length) : trait)));
}

export function sorted(traits: readonly (string | false | undefined)[]): string[] {
  return [...new Set(traits)].filter((trait) => typeof trait === "string").sort();
}

/** The traits that are no one field's. */
export function structuralTraits(scenario: ResourceScenario): string[] {
  const { schemas, steps } = scenario;
  return sorted([
    ...detect("scenario", [scenario]),
    ...detect("schema", Object.values(schemas)),
    ...detect("step", steps),
    ...detect(
      "event",
      steps.flatMap(({ events = [] }) => events),
    ),
    ...detect(
      "resource",
      steps.flatMap(({ resources }) => resources),
    ),
  ]);
}

const detectorsOf: (part: string) => unknown[] = memoized((part) =>
  DEFINITIONS.flatMap(({ traits }) => traits?.[part as keyof Parts] ?? []),
);

function detect<Part extends keyof Parts>(part: Part, instances: readonly Parts[Part][]): string[] {
  const found = new Set<string>();
  for (const detector of detectorsOf(part) as NonNullable<Detectors[Part]>[]) {
    for (const instance of instances) {
      const traits = detector(instance);
      for (const trait of typeof traits === "object" ? traits : [traits]) if (trait) found.add(trait);
    }
  }
  return [...found];
}

/** A top-level field of one resource, and what it uses in any step. */
interface FieldTraits {
  readonly name: string;
  readonly versions: readonly Resource[];
  readonly traits: readonly string[];
}

function fieldsOfScenario(scenario: ResourceScenario): FieldTraits[] {
  return resourcesOf(scenario).flatMap((resource) => {
    const { type } = schemaOf(scenario, resource.type);
    const versions = versionsOf(scenario, resource.name);
    const bodies = valuesOf(scenario, resource.name).map(({ values }) => ("entries" in values ? values.entries : {}));
    const own = Object.entries(type.fields).filter(([name]) => name !== "id");
    return own.map(([name, field]) => {
      const values = bodies.flatMap((entries) => lookup(entries, name) ?? []);
      const ignores = versions.map(({ ignore = [] }) =>
        ignore === "all" ? [[name]] : ignore.filter(([top]) => top === name),
      );
      return { name, versions, traits: traitsByUse(field)(JSON.stringify({ name, values, ignores } satisfies Use)) };
    });
  });
}

/** All that the steps say of a field. */
interface Use {
  readonly name: string;
  readonly values: readonly Expression[];
  readonly ignores: FieldHistory["ignores"];
}

/** Takes a `Use` as JSON. Verifying and shrinking ask this of hundreds of scenarios that differ in one field. */
const traitsByUse: (field: Field) => (use: string) => readonly string[] = weaklyMemoized((field: Field) =>
  memoized((use) => traitsOfField(field, JSON.parse(use))),
);

function traitsOfField(field: Field, { name, values, ignores }: Use): string[] {
  const type: Type = { kind: "object", fields: { [name]: field } };
  const sites = values.flatMap((value) => sitesOf(type, { kind: "mapping", entries: { [name]: value } }));
  const fields = [field, ...fieldsIn(field.type)];
  return sorted([
    // Types and presence are there whatever the features.
    ...typesIn(field.type)
      .map(kindOf)
      .filter((kind) => kind !== "string" && kind !== "object"),
    ...fields.map(({ presence }) => presence),
    ...detect("field", fields),
    ...detect("site", sites),
    ...detect("history", [{ type, sites, ignores }]),
  ]);
}
