import type { Expression } from "../model/scenario/expression.js";
import { configFlaw } from "../model/scenario/flaws.js";
import { childType, fieldsOf, type Kind, kindOf, objectOf, type Type } from "../model/values/type.js";
import { type Dictionary, lookup } from "../support/records.js";
import { suggestion } from "../support/suggestion.js";
import { ANYTHING, childSlot, type Group, type Hint, JSON_TYPES, type JsonType, type Rule, type Slot } from "./hint.js";
import type { Json, Source } from "./json.js";
import { KEYWORDS, type Keyword, type Layer, Layers, preferOwn, TOP_KEYWORDS } from "./keywords.js";
import { proven } from "./possible.js";
import type { Prerequisites } from "./prerequisites.js";
import { readNumberRule, readStringRule } from "./read-scalar.js";
import { isSettable, JSON_TYPE_OF, readValue, unlessOutdated } from "./read-value.js";

/** `$ref` and `anyOf` multiply, so a small file can stand for a huge one. */
const MAX_REUSES = 100_000;
const MAX_DEPTH = 64;
const MAX_LEAST_SIZE = 1000;
const MAX_SIZE = 1_000_000;

const GROUPS = { atMostOne: [0, 1], atLeastOne: [1, Infinity], exactlyOne: [1, 1] } as const;

/** Where a hint applies. `owner` is the type that holds it. */
type Target = Omit<Slot, "hint"> & { readonly owner?: Type; readonly depth: number };

/** Turns the JSON of hints into rules, and checks them against the types that they are for. */
export class HintReader {
  private readonly seen = new Set<Json["node"]>();
  private reuses = 0;

  constructor(
    private readonly definitions: ReadonlyMap<Source, ReadonlyMap<string, Json>>,
    private readonly prerequisites: Prerequisites,
  ) {}

  /** `parts` lie over each other, lowest first. `beneath` are the keywords beside the `anyOf` that they are from. */
  hint(parts: readonly Json[], target: Target, beneath: readonly Layer[] = []): Hint {
    const at = parts.at(-1);
    if (!at) return ANYTHING;
    if (target.depth > MAX_DEPTH) at.fail(`hints are nested more than ${MAX_DEPTH} deep, or in a cycle`);
    if (at.kind === "boolean" && !at.boolean()) return [];
    this.spend(beneath.length, at);
    const own = this.layers(parts, target.type);
    const branches = own.top("anyOf")?.items();
    const layers = [...beneath, ...own.layers];
    if (!branches) return [this.rule(new Layers(layers), target, at)];
    if (branches.length === 0) own.top("anyOf")?.fail("lists no hint");
    const inner = { ...target, depth: target.depth + 1 };
    return branches.flatMap((branch) => this.hint([branch], inner, layers));
  }

  layers(parts: readonly Json[], type: Type = "dynamic"): Layers {
    return new Layers(parts.flatMap((part) => this.expand(part, type, [])));
  }

  private spend(reuses: number, at: Json): void {
    this.reuses += reuses;
    if (this.reuses > MAX_REUSES) at.fail(`$ref and anyOf repeat hints more than ${MAX_REUSES} times`);
  }

  private expand(json: Json, type: Type, followed: readonly string[]): Layer[] {
    this.spend(this.seen.has(json.node) ? 1 : 0, json);
    this.seen.add(json.node);
    if (json.kind === "boolean") return [];
    if (json.kind !== "object") json.fail("a hint is an object, true or false");
    for (const [key, member] of json.members()) {
      if (!Object.hasOwn(KEYWORDS, key) && lookup(fieldsOf(type), key)) member.fail('belongs under "properties"');
    }
    const layer = json.members(Object.keys(KEYWORDS));
    const pointer = layer.get("$ref");
    if (!pointer) return [layer];
    const name = pointer.string();
    const definitions = this.definitions.get(json.source);
    const definition =
      definitions?.get(name) ??
      pointer.fail(`no such definition.${suggestion(name, [...(definitions?.keys() ?? [])])}`);
    if (followed.includes(name) || followed.length > MAX_DEPTH)
      pointer.fail("definitions form a cycle or too long a chain");
    if (definition.kind !== "object") definition.fail("must be an object");
    return [...this.expand(definition, type, [...followed, name]), layer];
  }

  private rule(layers: Layers, target: Target, at: Json): Rule {
    const { type, owner = "dynamic" } = target;
    refuseUnsuited(layers, target);
    const constant = layers.top("const");
    const rule: Rule = {
      types: layers
        .top("type")
        ?.oneOrMore()
        .map((json) => readJsonType(json, type)),
      values: (constant ? [constant] : layers.top("enum")?.items())?.map((json) => readLiteral(json, target)),
      examples: layers
        .top("examples")
        ?.items()
        .map((json) => readLiteral(json, target)),
      references: layers
        .top("reference")
        ?.oneOrMore()
        .map((json) => this.prerequisites.reference(json)),
      not: this.optional(layers.all("not"), { ...target, depth: target.depth + 1 }),
      atLeastSumOf: layers.top("atLeastSumOf") && readNames(layers.top("atLeastSumOf"), owner),
      ...readStringRule(layers),
      ...readNumberRule(layers),
      ...this.collectionRule(layers, target),
      ...readPresence(layers, type),
      place: () => at.place,
    };
    return proven({ ...target, hint: [rule] }, rule, at);
  }

  private optional(parts: readonly Json[], target: Target): Hint | undefined {
    return parts.length > 0 ? this.hint(parts, target) : undefined;
  }

  private collectionRule(layers: Layers, target: Target): Rule {
    const { type, depth } = target;
    const inside = (key: string): Target => ({
      ...childSlot({ ...target, hint: ANYTHING }, {}, key),
      owner: type,
      depth: depth + 1,
    });
    const named = [
      ...layers.every("properties").flatMap((json) => [...json.members()]),
      ...(layers.top("prefixItems")?.items() ?? []).map((json, index): [string, Json] => [String(index), json]),
    ];
    const parts = new Map<string, Json[]>();
    for (const [name, json] of named) {
      if (isSettable(type, name, json)) parts.set(name, [...(parts.get(name) ?? []), json]);
    }
    const children = [...parts].map(([name, all]): [string, Hint] => {
      const chosen = preferOwn(all);
      return [name, unlessOutdated(chosen, () => this.hint(chosen, inside(name))) ?? []];
    });
    const others = layers.top("additionalProperties");
    if (kindOf(type) === "object") others?.boolean();
    return {
      minSize: (layers.top("minItems") ?? layers.top("minProperties"))?.count(MAX_LEAST_SIZE),
      maxSize: (layers.top("maxItems") ?? layers.top("maxProperties"))?.count(MAX_SIZE),
      uniqueItems: layers.top("uniqueItems")?.boolean(),
      uniqueBy: layers
        .top("uniqueBy")
        ?.oneOrMore()
        .filter((json) => isSettable(childType(type, ""), json.string(), json))
        .map((json) => json.string()),
      keys: this.optional(layers.all("propertyNames"), { type: "string", depth: depth + 1 }),
      children: children.length > 0 ? Object.fromEntries(children) : undefined,
      otherChildren: this.optional([...layers.all("items"), ...layers.all("additionalProperties")], inside("")),
    };
  }
}

function refuseUnsuited({ layers }: Layers, { type, owner }: Target): void {
  const kind = kindOf(type);
  for (const [keyword, json] of layers.flatMap((layer) => [...layer])) {
    const suited: readonly Kind[] | undefined = KEYWORDS[keyword as Keyword];
    if (TOP_KEYWORDS.includes(keyword) && owner) json.fail("belongs at the top of a resource type's hint");
    if (!suited || kind === "dynamic" || suited.includes(kind)) continue;
    const advice = kind === "list" || kind === "set" ? '. Hints for its elements go under "items"' : "";
    json.fail(`this keyword is for type ${suited.join(" or ")}, and the attribute's type is ${kind}${advice}`);
  }
}

function readJsonType(json: Json, type: Type): JsonType {
  const name = JSON_TYPES.find((one) => one === json.string());
  if (!name) json.fail(`unknown type.${suggestion(json.string(), JSON_TYPES)}`);
  const declared = JSON_TYPE_OF[kindOf(type)] ?? name;
  const suits = name === declared || name === "null" || (name === "integer" && declared === "number");
  return suits ? name : json.fail(`the attribute's type is ${kindOf(type)}, which JSON Schema calls "${declared}"`);
}

function readLiteral(json: Json, { type }: Target): Expression {
  const value = readValue(json, type);
  const flaw = configFlaw(objectOf({ value: type }), { kind: "mapping", entries: { value } });
  return flaw ? json.fail(flaw) : value;
}

function readNames(json: Json | undefined, type: Type): string[] {
  return (json?.items() ?? []).filter((item) => isSettable(type, item.string(), item)).map((item) => item.string());
}

function readPresence(layers: Layers, type: Type): Rule {
  const groups = Object.entries(GROUPS).flatMap(([keyword, [least, most]]) =>
    layers.all(keyword as Keyword).flatMap((json): Group[] => {
      const lists = json.items()[0]?.kind === "string" ? [json] : json.items();
      return lists.map((list) => ({ names: [...new Set(readNames(list, type))], least, most }));
    }),
  );
  const needs: Dictionary<string[]> = Object.fromEntries(
    layers
      .all("dependentRequired")
      .flatMap((json) => [...json.members()])
      .filter(([name, json]) => isSettable(type, name, json))
      .map(([name, json]) => [name, readNames(json, type)]),
  );
  return { required: layers.all("required").flatMap((json) => readNames(json, type)), groups, needs };
}
