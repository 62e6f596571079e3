import {
  dropEvents,
  type Edit,
  editIgnores,
  editResource,
  editSchema,
  editSteps,
  editValues,
  inTurn,
  type Pass,
  resourcesOf,
  versionsOf,
} from "../../model/scenario/edit.js";
import {
  childExpressions,
  type Expression,
  literalType,
  plainlySpelled,
  rewrite,
} from "../../model/scenario/expression.js";
import { keysIn, type Place, placesOf, reshape } from "../../model/scenario/places.js";
import { unlessBlank, unlessEmpty } from "../../model/scenario/removal.js";
import {
  callNamed,
  findResource,
  type Resource,
  type ResourceScenario,
  type Step,
} from "../../model/scenario/scenario.js";
import { schemaOf } from "../../model/scenario/schemas.js";
import { isIdentifier, type Key, keyOf, type Selector, sameKey } from "../../model/values/path.js";
import type { Schema } from "../../model/values/schema.js";
import {
  bareType,
  childType,
  type Field,
  fieldsOf,
  kindOf,
  mapChildTypes,
  objectOf,
  type Type,
} from "../../model/values/type.js";
import { mapValues, uniqueBy } from "../../support/records.js";

// Passes that say the same thing in a plainer way, so that the variants of one defect end in one scenario.

export const plainerSyntax: Pass = (scenario) =>
  placesOf(scenario)
    .filter(({ field }) => field?.syntax)
    .flatMap((place) => {
      const changes: ((field: Field) => Field)[] = [
        (field) => ({ ...field, syntax: undefined, type: bareType(field.type) }),
        (field) => (schemaOf(scenario, place.schema).protocol5 ? field : asNested(field)),
        (field) => (field.syntax === "group" ? { ...field, syntax: "block" } : field),
      ];
      return changes.map((field) => reshape(place, { field, value: plainlySpelled }));
    });

/** A nested attribute can hold no blocks, so those inside change with it. */
function asNested(field: Field): Field {
  const inside = (type: Type): Type =>
    kindOf(type) === "object"
      ? { kind: "object", fields: mapValues(fieldsOf(type), asNested) }
      : mapChildTypes(type, inside);
  return field.syntax ? { ...field, syntax: "nested", type: inside(field.type) } : field;
}

export const plainerSensitivity: Pass = (scenario) =>
  placesOf(scenario)
    .filter(({ field }) => field?.sensitive)
    .map((place) =>
      reshape(place, {
        field: ({ sensitive: _, ...field }) => field,
        value: (value) => (value.kind === "null" ? value : { ...value, sensitive: true }),
      }),
    );

export const plainerPresence: Pass = (scenario) =>
  placesOf(scenario)
    .filter(({ field }) => field?.presence === "computed")
    .map((place) => reshape(place, { field: (field) => ({ ...field, presence: "optional-computed" }) }));

const NAMES = ["x", "y", "z", "u", "v", "w"];

export const plainerCollections: Pass = (scenario) =>
  placesOf(scenario)
    .filter((place) => ["list", "set", "map", "tuple", "dynamic"].includes(kindOf(place.type)))
    .flatMap((place) => [...(place.field?.syntax ? [] : [asObject(place)]), asList(place)]);

function asObject(place: Place): Edit {
  const keys = keysIn(place).slice(0, NAMES.length);
  const nameOf = (key: Selector): string => NAMES[keys.findIndex((one) => sameKey(one, key))] ?? "other";
  const typeOf = (type: Type): Type =>
    objectOf(Object.fromEntries(keys.map((key) => [nameOf(key), childType(type, key)])));
  return reshape(place, {
    field: (field) => (field.type === "dynamic" ? field : { ...field, type: typeOf(field.type) }),
    value: (value) =>
      restructure(value, (children) => ({
        kind: "mapping",
        entries: Object.fromEntries(children.map(([key, child]) => [nameOf(key), child])),
      })),
    rest: ([first, ...rest]) => (first === undefined ? [] : [nameOf(first), ...rest]),
  });
}

function asList(place: Place): Edit {
  const keys = keysIn(place);
  const indexOf = (key: Selector): number =>
    Math.max(
      0,
      keys.findIndex((one) => sameKey(one, key)),
    );
  const convert = place.type === "dynamic" ? "list" : undefined;
  return reshape(place, {
    field: (field) =>
      field.type === "dynamic" ? field : { ...field, type: { kind: "list", element: childType(field.type, 0) } },
    value: (value) =>
      restructure(value, (children) => ({ kind: "sequence", items: children.map(([, child]) => child), convert })),
    rest: ([first, ...rest]) => (first === undefined ? [] : [indexOf(first), ...rest]),
  });
}

function restructure(value: Expression, build: (children: [Key, Expression][]) => Expression): Expression {
  if (value.kind !== "mapping" && value.kind !== "sequence") return value;
  const { unknown, sensitive, generated } = value;
  return { ...build(childExpressions(value)), unknown, sensitive, generated };
}

/** Declares the type that a `dynamic` field's value has. */
export const declareTypes: Pass = (scenario) =>
  placesOf(scenario)
    .filter(({ field }) => field?.type === "dynamic")
    .flatMap((place) =>
      place.written.map((sample) =>
        reshape(place, {
          field: (field): Field => ({ ...field, type: declared(literalType(sample)) }),
          value: (value) => rewrite(value, (part) => ("convert" in part ? { ...part, convert: undefined } : part)),
        }),
      ),
    );

/** A null or an empty collection says nothing of its type, so any will do. */
function declared(type: Type): Type {
  return JSON.parse(JSON.stringify(type).replaceAll('"dynamic"', '"string"'));
}

export const plainerIgnores: Pass = (scenario) =>
  resourcesOf(scenario).flatMap(({ name, type }) => {
    const fields = Object.keys(schemaOf(scenario, type).type.fields).filter((field) => field !== "id");
    const spellings: ((key: string) => Selector)[] = [
      (key) => (/^\d+$/.test(key) ? Number(key) : isIdentifier(key) ? key : { key }),
      (key) => (/^\d+$/.test(key) ? Number(key) : { key }),
    ];
    return [
      editResource(name, (one) =>
        one.ignore === "all" ? { ...one, ignore: unlessEmpty(fields.map((field) => [field])) } : one,
      ),
      ...spellings.flatMap((spell) =>
        [1, 2, 3].map((at) =>
          editIgnores(name, (path) => path.map((one, depth) => (depth === at ? spell(String(keyOf(one))) : one))),
        ),
      ),
    ];
  });

export const plainerGraph: Pass = (scenario) =>
  resourcesOf(scenario).flatMap(({ name }) => [
    editResource(name, (one) => (typeof one.repeat === "object" ? { ...one, repeat: one.repeat.length } : one)),
    ...[...scenario.steps.keys()].flatMap((step) => {
      const madeUnknown = withoutReferences(name, "typed", step);
      // What matters may be that the unknown turns out to be what it was in the other steps.
      return [madeUnknown, inTurn(madeUnknown, withoutReferences(name))];
    }),
  ]);

const LINK = "link";

/** Says by a reference what `depends_on` says, and on each resource what a call says. */
export const plainerDependencies: Pass = (scenario) => {
  const referring = ({ config, dependsOn = [], ...resource }: Resource): Resource => {
    const [source] = dependsOn;
    if (source === undefined || config.kind !== "mapping") return { ...resource, config };
    const link: Expression = { kind: "reference", resource: source, attribute: "id", via: "first" };
    return {
      ...resource,
      dependsOn: unlessEmpty(dependsOn.slice(1)),
      config: { ...config, entries: { ...config.entries, [LINK]: link } },
    };
  };
  const withLink = (schema: Schema): Schema => ({
    ...schema,
    type: { ...schema.type, fields: { ...schema.type.fields, [LINK]: { type: "string" } } },
  });
  const onResources = (step: Step): Step => ({
    ...step,
    resources: step.resources.map((one) => ({
      ...one,
      dependsOn: unlessEmpty(
        uniqueBy([
          ...(one.dependsOn ?? []),
          ...(one.module ?? []).flatMap((call) => callNamed(step, call).dependsOn ?? []),
        ]),
      ),
    })),
    calls: unlessBlank(mapValues(step.calls ?? {}, (call) => ({ ...call, dependsOn: undefined }))),
  });
  const dependents = uniqueBy(
    scenario.steps.flatMap(({ resources }) => resources.filter(({ dependsOn }) => dependsOn)),
    ({ name }) => name,
  );
  const edits = dependents.map(({ name, type }) => inTurn(editSchema(type, withLink), editResource(name, referring)));
  return [editSteps(onResources), inTurn(...edits), ...edits];
};

function withoutReferences(name: string, unknown?: "typed", step?: number): Edit {
  const literal = (part: Expression): Expression =>
    part.kind === "reference" ? { kind: "string", value: "c", unknown } : part;
  return editValues(name, (values) => rewrite(values, literal), step);
}

/** Asks for a replacement with `-replace`, in place of whatever else brought it about, which may be a chain of them. */
export const plainerReplacement: Pass = (scenario) => {
  const names = resourcesOf(scenario).map(({ name }) => name);
  const forcing = placesOf(scenario).filter(({ field }) => field?.forcesReplace);
  const withoutCauses = (name: string): Edit =>
    inTurn(
      ...forcing
        .filter(({ schema }) => schema === versionsOf(scenario, name)[0]?.type)
        .map((place) => reshape(place, { field: (field) => ({ ...field, forcesReplace: undefined }) })),
      editResource(name, (one) => ({ ...one, replaceTriggeredBy: undefined })),
      dropEvents({ kind: "taint", resource: name }),
    );
  return names.flatMap((name) =>
    [...scenario.steps.keys()].flatMap((step) => {
      const asked = editResource(name, (one) => ({ ...one, replace: true }), step);
      return [[name], names].map((freed) => inTurn(...freed.map(withoutCauses), asked));
    }),
  );
};

/** Names with `-target` what `-exclude` leaves in. */
export const targetInsteadOfExclude: Pass = () => [
  editSteps((step) =>
    step.mode === "excluding"
      ? {
          ...step,
          mode: "targeted",
          resources: step.resources.map((one) => ({ ...one, chosen: one.chosen ? undefined : true })),
        }
      : step,
  ),
];

/** Reaches by an apply what an event put into the state or the remote system. */
export const applyInsteadOfEvents: Pass = ({ steps }) =>
  steps.flatMap(({ events = [] }, index) =>
    events.flatMap((event) => {
      if (!("values" in event)) return [];

      const configured = (resource: Resource): Resource => {
        if (resource.name !== event.resource || resource.config.kind !== "mapping" || event.values.kind !== "mapping")
          return resource;
        const entries = { ...(event.kind === "drift" ? resource.config.entries : {}), ...event.values.entries };
        return { ...resource, config: { kind: "mapping", entries } };
      };
      const configureEarlier = (scenario: ResourceScenario): ResourceScenario => {
        const isNewStep = event.kind === "plant" || !findResource(scenario.steps[index - 1], event.resource);
        const base = scenario.steps[isNewStep ? index : index - 1];
        if (!base) return scenario;
        const step: Step = { ...(isNewStep ? {} : base), mode: "normal", resources: base.resources.map(configured) };
        return {
          ...scenario,
          steps: isNewStep ? scenario.steps.toSpliced(index, 0, step) : scenario.steps.with(index - 1, step),
        };
      };
      return [inTurn(dropEvents(event, index), configureEarlier)];
    }),
  );
