import type { Kind } from "../model/values/type.js";
import type { Json } from "./json.js";

const SEQUENCES: readonly Kind[] = ["list", "set"];
const MAPPINGS: readonly Kind[] = ["object", "map"];

/** Each keyword of a hint, and the kinds of type that it suits beside `dynamic`, if not all. */
export const KEYWORDS = {
  $ref: undefined,
  $comment: undefined,
  description: undefined,
  type: undefined,
  enum: undefined,
  const: undefined,
  examples: undefined,
  anyOf: undefined,
  not: undefined,
  pattern: ["string"],
  format: ["string"],
  minLength: ["string"],
  maxLength: ["string"],
  contentSchema: ["string"],
  unique: ["string"],
  reference: ["string"],
  minimum: ["number"],
  maximum: ["number"],
  exclusiveMinimum: ["number"],
  exclusiveMaximum: ["number"],
  multipleOf: ["number"],
  atLeastSumOf: ["number"],
  items: SEQUENCES,
  minItems: SEQUENCES,
  maxItems: SEQUENCES,
  uniqueItems: SEQUENCES,
  uniqueBy: [...SEQUENCES, "map"],
  prefixItems: ["tuple"],
  properties: MAPPINGS,
  additionalProperties: MAPPINGS,
  required: MAPPINGS,
  dependentRequired: MAPPINGS,
  atMostOne: MAPPINGS,
  atLeastOne: MAPPINGS,
  exactlyOne: MAPPINGS,
  propertyNames: ["map"],
  minProperties: ["map"],
  maxProperties: ["map"],
  unsettled: ["object"],
  unreadable: ["object"],
  contests: ["object"],
  alwaysValid: ["object"],
  importId: ["object"],
  lives: ["object"],
} as const satisfies Record<string, readonly Kind[] | undefined>;

/** Those that are about a resource type as a whole. */
export const TOP_KEYWORDS: readonly string[] = [
  "unsettled",
  "unreadable",
  "importId",
  "lives",
  "contests",
  "alwaysValid",
];

export type Keyword = keyof typeof KEYWORDS;

/** The keywords of one object in a hints file. */
export type Layer = ReadonlyMap<string, Json>;

/** Objects that lie over each other: a definition, the hint that names it, a branch of its `anyOf`. */
export class Layers {
  constructor(readonly layers: readonly Layer[]) {}

  /** What each layer says, lowest first. */
  every(keyword: Keyword): Json[] {
    return this.layers.flatMap((layer) => layer.get(keyword) ?? []);
  }

  all(keyword: Keyword): Json[] {
    return preferOwn(this.every(keyword));
  }

  top(keyword: Keyword): Json | undefined {
    return this.all(keyword).at(-1);
  }
}

/** Where the user's file says anything, the shipped one has no say. */
export function preferOwn(parts: readonly Json[]): Json[] {
  const own = parts.filter(({ source }) => !source.isShipped);
  return own.length > 0 ? own : [...parts];
}
