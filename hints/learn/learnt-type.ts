import { isDeepStrictEqual } from "node:util";
import { type Field, fieldsOf, isCollection, kindOf, type Type } from "../../model/values/type.js";
import { type Dictionary, lookup, mapValues, uniqueBy } from "../../support/records.js";
import { JSON_TYPE_OF } from "../read-value.js";
import type { LearntHint } from "../starter.js";
import { fakeString, SUFFIXES, Text, type TextSchema } from "../text.js";
import { type Lesson, pathIn } from "./messages.js";
import type { Refusal } from "./validate.js";

/** The names of the fields that lead to an attribute or a block, with no index or key. */
export type Route = readonly string[];

type Level = "value" | "collection" | "element" | "key" | "body";

const TRIES = 50;

/** What has been learnt about one resource type. */
export class LearntType {
  private facts: Map<string, Dictionary<unknown>> = new Map();
  private banned: Set<string> = new Set();

  constructor(
    readonly type: Type,
    private readonly keys: readonly string[] = [],
  ) {}

  /** The attribute or block that a refusal is about. */
  routeOf({ message, route }: Refusal): Route {
    const [named, placed] = [this.resolved(pathIn(message) ?? ""), this.resolved(route.join("."))];
    return named.length > placed.length ? named : placed;
  }

  fieldAt(route: Route): Field | undefined {
    return route.reduce<Field | undefined>((field, name) => field && lookup(fieldsOf(innermost(field.type)), name), {
      type: this.type,
    });
  }

  /** Says whether the lesson was news. */
  learn(lesson: Lesson, route: Route): boolean {
    if (lesson.about === "group" || lesson.about === "needs") return this.learnPresence(lesson, route);
    const type = route.length > 0 && this.fieldAt(route)?.type;
    if (lesson.about === "key")
      return Boolean(type) && this.set("key", route, { ...lesson.keywords, ...this.get("key", route) });
    if (!type || (lesson.about !== "value" && !isCollection(type))) return false;
    const leaf = innermost(type);
    if (lesson.about === "value" && leaf !== "string" && leaf !== "number") return false;
    const asNumbers = (list: unknown): unknown => (leaf === "number" && Array.isArray(list) ? list.map(Number) : list);
    const keywords = mapValues(lesson.keywords, (said, keyword) =>
      keyword === "not" ? mapValues(said as Dictionary<unknown>, asNumbers) : asNumbers(said),
    );
    const suits = (keyword: string): boolean =>
      ["enum", "not"].includes(keyword) || /^(m..imum|multipleOf|type)$/.test(keyword) === (leaf === "number");
    if (lesson.about === "value" && !Object.keys(keywords).every(suits)) return false;
    return this.set(lesson.about, route, { ...keywords, ...this.get(lesson.about, route) });
  }

  /** These values are known to pass, whatever else has been said. */
  allowOnly(route: Route, values: readonly unknown[], isUnique: boolean): void {
    this.set("value", route, { enum: values, unique: isUnique });
  }

  ban(route: Route): void {
    this.banned.add(String(route));
  }

  isNaming(route: Route): boolean {
    return route.length === 1 && this.keys.includes(String(route));
  }

  /** Returns a function that forgets whatever is learnt after now. */
  checkpoint(): () => void {
    const [facts, banned] = [new Map(this.facts), new Set(this.banned)];
    return () => {
      [this.facts, this.banned] = [facts, banned];
    };
  }

  /** As a hints file has it. */
  hint(): LearntHint {
    return this.bodyHint(this.type, []) ?? {};
  }

  private learnPresence(lesson: Lesson & { readonly paths: string[] }, at: Route): boolean {
    // A path may be relative to the attribute that has the validator, so its last name is looked up among the siblings.
    const lastOf = (path: string): string => path.match(/[a-z_]\w*/gi)?.at(-1) ?? "";
    const all = [...lesson.paths, ...("needed" in lesson ? lesson.needed : [])];
    const parent = [at.slice(0, -1), at, this.resolved(all[0] ?? "").slice(0, -1)].find((route) =>
      all.every((path) => this.fieldAt([...route, lastOf(path)])),
    );
    if (!parent) return false;
    const known = this.get("body", parent) ?? {};
    const names = lesson.paths.map(lastOf);
    if (lesson.about === "group") {
      // The Framework may leave the attribute itself out of its group.
      const own = at.length > parent.length && lesson.keyword !== "atMostOne" ? at.slice(-1) : [];
      const groups = [...((known[lesson.keyword] as string[][]) ?? []), uniqueBy([...names, ...own]).sort()];
      return this.set("body", parent, { ...known, [lesson.keyword]: uniqueBy(groups) });
    }
    const before = (known.dependentRequired ?? {}) as Dictionary<string[]>;
    const needed = "needed" in lesson ? lesson.needed.map(lastOf) : [];
    const needs = names.map((name) => [name, uniqueBy([...(lookup(before, name) ?? []), ...needed])]);
    return this.set("body", parent, { ...known, dependentRequired: { ...before, ...Object.fromEntries(needs) } });
  }

  private bodyHint(type: Type, route: Route): LearntHint | undefined {
    const properties = mapValues(fieldsOf(type), (field, name) =>
      this.banned.has(String([...route, name])) ? false : this.hintFor(field.type, [...route, name], true),
    );
    return unlessBlank({ properties: unlessBlank(properties), ...this.get("body", route) });
  }

  private hintFor(type: Type, route: Route, isField: boolean): LearntHint | undefined {
    if (!isCollection(type)) return kindOf(type) === "object" ? this.bodyHint(type, route) : this.valueHint(route);
    const notNull = this.get("element", route) && { type: elementType(type.element) };
    const inner = unlessBlank({ ...notNull, ...this.hintFor(type.element, route, false) });
    const { minItems, maxItems, uniqueItems } = (isField && this.get("collection", route)) || {};
    return unlessBlank(
      type.kind === "map"
        ? {
            minProperties: minItems,
            maxProperties: maxItems,
            propertyNames: this.get("key", route),
            additionalProperties: inner,
          }
        : { minItems, maxItems, uniqueItems, items: inner },
    );
  }

  private valueHint(route: Route): LearntHint | undefined {
    const known = this.get("value", route) ?? {};

    if (known.enum) return { enum: known.enum, unique: known.unique || undefined };
    if (this.isNaming(route) && canDraw(known, true)) return { ...known, unique: true };
    // A pattern that can't be drawn from is left out, so that its refusals lead to a search for values that pass.
    return unlessBlank(canDraw(known, false) ? known : { ...known, pattern: undefined, format: undefined });
  }

  /** As much of a written path as names fields. */
  private resolved(path: string): Route {
    const route: string[] = [];
    for (const name of path.replace(/\[.*?\](?=\.|$)/gs, "").split(".")) {
      if (this.fieldAt([...route, name])) route.push(name);
    }
    return route;
  }

  private get(level: Level, route: Route): Dictionary<unknown> | undefined {
    return this.facts.get(`${level} ${route}`);
  }

  private set(level: Level, route: Route, keywords: Dictionary<unknown>): boolean {
    const isNews = !isDeepStrictEqual(this.get(level, route), keywords);
    this.facts.set(`${level} ${route}`, keywords);
    return isNews;
  }
}

export function innermost(type: Type): Type {
  return isCollection(type) ? innermost(type.element) : type;
}

function elementType(type: Type): string | undefined {
  return type === "number" ? "integer" : JSON_TYPE_OF[kindOf(type)];
}

function unlessBlank(keywords: Dictionary<unknown>): Dictionary<unknown> | undefined {
  const set = mapValues(keywords, (said) => said);
  return Object.keys(set).length > 0 ? set : undefined;
}

function canDraw({ pattern, format, minLength, maxLength }: Dictionary<unknown>, isUnique: boolean): boolean {
  if ([pattern, format, minLength, maxLength].every((said) => said === undefined)) return true;
  try {
    const text = Text.of({ pattern, format, minLength, maxLength } as TextSchema);
    return Array.from({ length: TRIES }, (_, seed) => seed + 1).some((seed) => {
      const faked = fakeString(text, isUnique, seed);
      return faked !== undefined && (isUnique ? SUFFIXES : [""]).every((suffix) => !text.problem(faked + suffix));
    });
  } catch {
    // Go has patterns that JavaScript lacks.
    return false;
  }
}
