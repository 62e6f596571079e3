import { groupBy, mapValues, uniqueBy } from "../../support/records.js";
import { type Key, keyOf, sameKey, type Traversal } from "../values/path.js";
import { type Field, fieldsOf, isCollection, type ObjectType, type Type } from "../values/type.js";
import { type Edit, editIgnores, editSchema, editValues, inTurn, resourcesOf, valuesOf } from "./edit.js";
import { childExpressions, type Expression, mapChildExpressions } from "./expression.js";
import type { Resource, ResourceScenario } from "./scenario.js";
import { schemaOf } from "./schemas.js";

/** Stands for every element of a declared collection, as they share one type. */
const EVERY = Symbol("every element");

type Route = readonly (Key | typeof EVERY)[];

/** A part of a resource type, or of its resources' values below `dynamic`, with everything that is ever written there. */
export interface Place {
  /** The key of its schema. */
  readonly schema: string;
  readonly route: Route;
  readonly type: Type;
  readonly field?: Field;
  /** Whether it is the object type inside a collection of blocks or nested attributes, which must stay an object. */
  readonly isBody: boolean;
  readonly written: readonly Expression[];
}

/** A change to a place that keeps the schema, the values and the ignored paths in step. `undefined` removes. */
export interface Reshaping {
  readonly field?: (field: Field) => Field | undefined;
  readonly value?: (value: Expression) => Expression | undefined;
  /** Given what follows the place in an ignored path that reaches it. */
  readonly rest?: (rest: Traversal) => Traversal | undefined;
}

/** Outermost first. A resource's `id` is not among them. */
export function placesOf(scenario: ResourceScenario): Place[] {
  return [...groupBy(resourcesOf(scenario), ({ type }) => type)].flatMap(([schema, resources]) => {
    const { type } = schemaOf(scenario, schema);
    const written = resources.flatMap(({ name }) => valuesOf(scenario, name)).map(({ values }) => values);
    return placesBelow({ schema, route: [], type, isBody: true, written }).filter(({ route }) => route[0] !== "id");
  });
}

/** The keys under which anything is written inside a place. */
export function keysIn({ written }: Place): Key[] {
  return uniqueBy(written.flatMap((value) => childExpressions(value).map(([key]) => key)));
}

function placesBelow(parent: Place): Place[] {
  const { schema, type } = parent;
  const child = (key: Key | typeof EVERY, inner: Type, field?: Field): Place => ({
    schema,
    route: [...parent.route, key],
    type: inner,
    field,
    isBody: key === EVERY && parent.field?.syntax !== undefined,
    written: parent.written.flatMap(childExpressions).flatMap(([at, value]) => (leadsTo(key, at) ? [value] : [])),
  });
  const children = (): Place[] => {
    if (type === "dynamic") return keysIn(parent).map((key) => child(key, type));
    if (isCollection(type)) return [child(EVERY, type.element)];
    if (typeof type !== "string" && type.kind === "tuple") return type.elements.map((inner, at) => child(at, inner));
    return Object.entries(fieldsOf(type)).map(([name, field]) => child(name, field.type, field));
  };
  return children().flatMap((place) => [place, ...placesBelow(place)]);
}

export function reshape({ schema: type, route }: Place, { field, value, rest }: Reshaping): Edit {
  const inIgnored = (path: Traversal): Traversal | undefined => {
    const reaches = route.every((key, depth) => path[depth] !== undefined && leadsTo(key, keyOf(path[depth])));
    const changed = reaches && rest ? rest(path.slice(route.length)) : path.slice(route.length);
    return changed && [...path.slice(0, route.length), ...changed];
  };
  const inResource = ({ name }: Resource): Edit =>
    inTurn(
      editValues(name, (values) => (value ? inValue(values, route, value) : values)),
      editIgnores(name, inIgnored),
    );
  return (scenario) =>
    inTurn(
      editSchema(type, (schema) =>
        field ? { ...schema, type: inType(schema.type, route, field) as ObjectType } : schema,
      ),
      ...resourcesOf(scenario)
        .filter((one) => one.type === type)
        .map(inResource),
    )(scenario);
}

function leadsTo(step: Key | typeof EVERY, key: Key): boolean {
  return step === EVERY || sameKey(step, key);
}

function inType(type: Type, [key, ...rest]: Route, change: (field: Field) => Field | undefined): Type {
  if (key === undefined || typeof type === "string") return type;
  const inField = (field: Field): Field | undefined =>
    rest.length === 0 ? change(field) : { ...field, type: inType(field.type, rest, change) };
  if (type.kind === "object") {
    return { ...type, fields: mapValues(type.fields, (field, name) => (leadsTo(key, name) ? inField(field) : field)) };
  }
  if (type.kind !== "tuple") return { ...type, element: inField({ type: type.element })?.type ?? type.element };
  const elements = type.elements.flatMap((inner, at) =>
    leadsTo(key, at) ? (inField({ type: inner })?.type ?? []) : inner,
  );
  return { ...type, elements };
}

function inValue(
  value: Expression,
  [key, ...rest]: Route,
  change: (value: Expression) => Expression | undefined,
): Expression {
  return mapChildExpressions(value, (child, at) => {
    if (key === undefined || !leadsTo(key, at)) return child;
    return rest.length === 0 ? change(child) : inValue(child, rest, change);
  });
}
