import { DEFINITIONS } from "../../features/features.js";
import { type Edit, inTurn, type Pass } from "../../model/scenario/edit.js";
import { childExpressions, type Expression } from "../../model/scenario/expression.js";
import { keysIn, type Place, placesOf, reshape } from "../../model/scenario/places.js";
import { type Key, sameKey } from "../../model/values/path.js";
import { childType, type Field, fieldsOf, isCollection, kindOf } from "../../model/values/type.js";
import { lookup } from "../../support/records.js";

// Passes that take parts out of a schema, and out of everything that is written for them.

export const dropPlace = (place: Place): Edit =>
  reshape(place, { field: () => undefined, value: () => undefined, rest: () => undefined });

export const dropTopFields: Pass = (scenario) => {
  const fields = placesOf(scenario).filter(({ route }) => route.length === 1);
  const siblings = (kept: Place): Place[] => fields.filter((one) => one !== kept && one.schema === kept.schema);
  return [...fields.map((kept) => inTurn(...siblings(kept).map(dropPlace))), ...fields.map(dropPlace)];
};

export const dropInnerFields: Pass = (scenario) =>
  placesOf(scenario)
    .filter(({ route }) => route.length > 1 && typeof route.at(-1) !== "symbol")
    .map(dropPlace);

const FLAGS = DEFINITIONS.flatMap(({ fieldFlags = [] }) => fieldFlags);

export const dropFlags: Pass = (scenario) =>
  placesOf(scenario).flatMap((place) => [
    ...FLAGS.filter((flag) => place.field?.[flag]).map((flag) =>
      reshape(place, { field: (field) => ({ ...field, [flag]: undefined }) }),
    ),
    ...(place.field?.presence
      ? [reshape(place, { field: ({ presence: _, behaviour: __, derivedFrom: ___, ...field }) => field })]
      : []),
  ]);

/** Puts one child of a place where the place was. Innermost first, so that they can be combined. */
export const hoist: Pass = (scenario) =>
  placesOf(scenario)
    .toReversed()
    .filter(({ isBody }) => !isBody)
    .flatMap((place) => {
      const declared = Object.keys(fieldsOf(place.type));
      const keys = declared.length > 0 ? declared : keysIn(place);
      return (keys.length === 0 && isCollection(place.type) ? [0] : keys).map((key) =>
        reshape(place, {
          field: (outer) => hoistedField(outer, key),
          value: (outer) => hoistedValue(outer, key),
          rest: ([first, ...rest]) => (first === undefined || sameKey(first, key) ? rest : undefined),
        }),
      );
    });

function hoistedField(outer: Field, key: Key): Field {
  const inner = kindOf(outer.type) === "object" && outer.syntax ? lookup(fieldsOf(outer.type), key) : undefined;
  if (!inner)
    return { ...outer, type: childType(outer.type, key), syntax: isCollection(outer.type) ? outer.syntax : undefined };
  return inner.syntax === "block" || inner.syntax === "group" ? inner : { sensitive: outer.sensitive, ...inner };
}

function hoistedValue(outer: Expression, key: Key): Expression | undefined {
  if (outer.kind !== "mapping" && outer.kind !== "sequence") return outer;
  const inner = childExpressions(outer).find(([at]) => sameKey(at, key))?.[1];
  return inner && { ...inner, unknown: inner.unknown ?? outer.unknown, sensitive: inner.sensitive ?? outer.sensitive };
}

/** Makes a string of whatever is at a place, different where the values were. */
export const flatten: Pass = (scenario) =>
  placesOf(scenario)
    .filter(({ type, isBody }) => type !== "string" && !isBody)
    .map((place) => {
      const texts = [...new Set(place.written.map(contentOf))];
      return reshape(place, {
        field: (field) => ({ ...field, type: "string", syntax: undefined }),
        value: (value) => {
          const text = String.fromCharCode(97 + (Math.max(0, texts.indexOf(contentOf(value))) % 26));
          return value.kind === "null"
            ? value
            : { kind: "string", value: text, unknown: value.unknown, sensitive: value.sensitive };
        },
        rest: () => [],
      });
    });

function contentOf({ unknown: _, sensitive: __, ...content }: Expression): string {
  return JSON.stringify(content);
}
