import type { Schema } from "../../model/values/schema.js";
import { type Field, isComputed, objectOf, type Type } from "../../model/values/type.js";
import type { Dictionary } from "../../support/records.js";
import type { Random } from "../random.js";

/** What lies above a type or a field, as far as it limits what may stand there. */
interface Place {
  /** How many more levels may follow. */
  readonly room: number;
  /** `dynamic` is kept out of collections, whose elements must have one type. */
  readonly inCollection?: boolean;
  readonly inSet?: boolean;
  readonly inAttribute?: boolean;
  readonly inGroup?: boolean;
  readonly inComputed?: boolean;
  readonly protocol5?: boolean;
  readonly dataSource?: boolean;
}

const DEPTH = 3;
const TOP_NAMES = ["a", "b", "c", "d"];
const INNER_NAMES = ["x", "y", "z"];

/** Where a configuration has none, the provider keeps the prior ones, or makes one. */
const COMPUTED_BLOCKS: Field = {
  type: { kind: "list", element: objectOf({ x: "string" }) },
  syntax: "block",
  presence: "optional-computed",
};

export function drawSchema(random: Random, dataSource?: true): Schema {
  const legacySdk = dataSource ? undefined : random.uses("legacy-sdk", 0.8);
  const protocol5 = legacySdk ?? random.uses("protocol-5", 0.8);
  const own = {
    ...drawFields(random, TOP_NAMES, { room: DEPTH, protocol5, dataSource }),
    ...(legacySdk && random.has("computed-blocks") && { e: COMPUTED_BLOCKS }),
  };
  const fields: Record<string, Field> = { id: { type: "string", presence: "computed" }, ...own };
  if (dataSource) return { type: { kind: "object", fields }, dataSource, protocol5 };
  if (random.uses("provider-behaviours", 0.5)) {
    fields.derived = { type: "string", presence: "computed", derivedFrom: random.pick(Object.keys(own)) };
  }
  return { type: { kind: "object", fields }, protocol5, legacySdk, upgraded: random.uses("schema-upgrade", 0.8) };
}

/** A type for a value at a `dynamic` place. People mostly put structures there. */
export function drawConcreteType(random: Random): Type {
  const inner = (): Type => drawType(random, { room: random.between(0, 1), inCollection: true });
  return random.weighted<() => Type>(
    [3, () => drawType(random, { room: 2, inCollection: true })],
    [3, () => ({ kind: "map", element: inner() })],
    [1, () => ({ kind: "list", element: inner() })],
    [1, () => ({ kind: "tuple", elements: random.several(1, 2, inner) })],
    [2, () => objectOf({ x: drawConcreteType(random), y: inner() })],
  )();
}

/** A field to which another resource's apply adds elements. */
export function drawAttachments(random: Random): Field {
  const element = objectOf({ x: "string" });
  return random.weighted<Field>(
    [2, { type: { kind: random.pick(["list", "set"] as const), element }, syntax: "block" }],
    [2, { type: { kind: "map", element: "string" }, presence: random.chance(0.5) ? "optional-computed" : undefined }],
    [1, { type: { kind: "list", element: "string" }, presence: "computed" }],
  );
}

function drawFields(random: Random, names: readonly string[], place: Place): Dictionary<Field> {
  const count = random.weighted([3, 1], [4, 2], [2, 3], [1, 4]);
  return Object.fromEntries(names.slice(0, count).map((name) => [name, drawField(random, place)]));
}

function drawField(random: Random, place: Place): Field {
  const nests = place.room * 2;
  const syntax = random.weighted(
    [6, undefined],
    [random.has("blocks") && !place.inAttribute && nests, "block"],
    [random.has("nested-attributes") && !place.protocol5 && nests, "nested"],
  );
  const forcesReplace = place.dataSource ? undefined : random.uses("forces-replace", 0.3);
  if (syntax === "block") return { ...drawBlock(random, place), forcesReplace };

  const presence = random.weighted(
    [8, undefined],
    [!place.inGroup && 1, "required"],
    [random.has("computed") && !(place.inSet && syntax) && 4, "optional-computed"],
    [random.has("computed") && !syntax && 2, "computed"],
  );
  const sensitive = random.uses("sensitive-attributes", 0.35);
  const inner = { ...place, inComputed: place.inComputed || isComputed({ type: "string", presence }) };
  if (syntax) {
    const kind = random.pick(["single", "list", "set", "map"] as const);
    return {
      type: drawBodies(random, kind, { ...inner, inAttribute: true }),
      syntax,
      presence,
      sensitive,
      forcesReplace,
    };
  }
  // In a set, the provider can only tell elements apart if what it computes for each is different.
  const type = place.inSet && isComputed({ type: "string", presence }) ? "string" : drawType(random, place);
  const field: Field = { type, presence, sensitive, forcesReplace };
  if (place.inSet || place.dataSource) return field;
  if (!inner.inComputed && random.uses("write-only", 0.3)) return { type, presence, sensitive, writeOnly: true };
  return random.uses("provider-behaviours", 0.6) ? { ...field, behaviour: drawBehaviour(random, field) } : field;
}

function drawBehaviour(random: Random, field: Field): Field["behaviour"] {
  const isPrimitive = typeof field.type === "string" && field.type !== "dynamic";
  return random.weighted(
    [1, undefined],
    [isComputed(field) && 3, "recomputed"],
    [field.presence === "optional-computed" && isPrimitive && 4, "defaulted"],
    [field.presence !== "computed" && field.type === "string" && 2, "case-insensitive"],
  );
}

function drawBlock(random: Random, place: Place): Field {
  const kind = random.weighted([3, "list"], [2, "set"], [2, "single"], [1, "map"], [1, "group"]);
  if (kind !== "group") return { type: drawBodies(random, kind, place), syntax: "block" };
  return { type: drawBodies(random, "single", { ...place, inGroup: true }), syntax: "group" };
}

function drawBodies(random: Random, kind: "single" | "list" | "set" | "map", place: Place): Type {
  const body: Type = { kind: "object", fields: drawFields(random, INNER_NAMES, inside(place, kind)) };
  return kind === "single" ? body : { kind, element: body };
}

function inside(place: Place, kind: string): Place {
  const inCollection = place.inCollection || kind === "list" || kind === "set" || kind === "map";
  return { ...place, room: place.room - 1, inCollection, inSet: place.inSet || kind === "set" };
}

function drawType(random: Random, place: Place): Type {
  const nests = place.room > 0 ? 1 : 0;
  const kind = random.weighted(
    [8, "string"],
    [(!place.inSet || random.has("numbers-in-sets")) && 2, "number"],
    [1, "bool"],
    [random.has("dynamic-types") && !place.inCollection && 24, "dynamic"],
    [place.room * 2, "map"],
    [place.room + nests, "list"],
    [nests * 2, "set"],
    [nests * 2, "object"],
    [nests, "tuple"],
  );
  const child = (): Type => drawType(random, { ...inside(place, kind), room: random.between(0, place.room - 1) });
  switch (kind) {
    case "list":
    case "set":
    case "map":
      return { kind, element: child() };
    case "tuple":
      return { kind, elements: random.several(0, 2, child) };
    case "object":
      return objectOf(Object.fromEntries(random.several(1, 2, (index) => [INNER_NAMES[index], child()])));
    default:
      return kind;
  }
}
