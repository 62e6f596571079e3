import type { Part, Shown } from "../../model/trace/plan-text.js";
import { mismatches, type Pair } from "../../model/values/compare.js";
import type { Path } from "../../model/values/path.js";
import { childOf, childrenOf, mappingOf, nullOf, sequenceOf, type Value, valueAt } from "../../model/values/value.js";
import { exactJson, scalarFromJson } from "../../provider/stored.js";
import { type Dictionary, groupBy, mapValues } from "../../support/records.js";

// Holds what a plan's text shows of a value against the value's old and new side.

/** A side that is `undefined` is not in question, as the old one is not under a `+`. */
type Side = Value | undefined;

export type Untruth = "false" | "hidden";

const MOST_PAIRINGS = 20_000;
const NOTHING = nullOf("dynamic");

export class TextCheck {
  private pairings: number = 0;

  /** One that `blursEmpty` takes an empty string and null for the same. */
  constructor(private readonly blursEmpty: boolean) {}

  /** Whether it has let something pass because its entries could be paired with elements in too many ways. */
  get hasGivenUp(): boolean {
    return this.pairings > MOST_PAIRINGS;
  }

  /** How an entry fails to tell of a change from `before` to `after`, if it does. */
  entry({ sign, parts: [first, second] }: Shown, before: Side, after: Side): Untruth | undefined {
    if (second) return this.part(first, before, undefined) ?? this.part(second, undefined, after);
    if (sign === "+") return before && !this.isNothing(before) ? "false" : this.part(first, undefined, after);
    if (sign === "-") return after && !this.isNothing(after) ? "false" : this.part(first, before, undefined);
    const isSaidToStay = sign === " " && first.kind !== "json";
    // The renderer trims a string of several lines, so it may find no line to mark.
    const hasNoMark = first.kind === "lines" && first.lines.every((line) => line.sign === " ");
    return (
      this.part(first, before, after) ??
      ((isSaidToStay || hasNoMark) && !this.same(before, after) ? "hidden" : undefined)
    );
  }

  /** The same for the entries that an object has under one key, of which there may be none. */
  attribute(entries: readonly Shown[], before: Side, after: Side): Untruth | undefined {
    const [first] = entries;
    if (!first)
      return (before && after ? this.same(before, after) : this.isBlank(before ?? after)) ? undefined : "hidden";
    const isOne = (side: Side): boolean => !side || !("items" in side || side.kind === "map");
    if (!first.block || (entries.length === 1 && isOne(before) && isOne(after)))
      return this.entry(first, before, after);
    if (first.block.label !== undefined && after?.kind !== "unknown") {
      const children = entries.map((one) => ({ ...one, key: one.block?.label, block: undefined }));
      return this.part({ kind: "object", children }, before, after);
    }
    const blocks = (side: Side): Value[] | undefined =>
      side && (side.kind === "null" ? [] : isOne(side) ? [side] : childrenOf(side).map(([, one]) => one));
    if (after?.kind !== "unknown") return this.unordered(entries, blocks(before), blocks(after));
    // One arrow to an unknown value, or an entry that is nothing but that, stands for all the new blocks.
    return this.unordered(
      entries.filter(({ parts }) => parts[0].kind !== "unknown"),
      blocks(before),
      undefined,
    );
  }

  private part(part: Part, before: Side, after: Side): Untruth | undefined {
    const sides = [before, after].filter((side) => side !== undefined);
    const unless = (isTrue: (side: Value) => boolean): Untruth | undefined =>
      sides.every(isTrue) ? undefined : "false";
    switch (part.kind) {
      case "concealed":
        return undefined;
      case "unknown":
        return !after || after.kind === "unknown" ? undefined : "false";
      case "literal":
        return unless((side) => this.same(part.value, side));
      case "lines": {
        const without = (sign: string): string =>
          part.lines.flatMap((line) => (line.sign === sign ? [] : line.text)).join("\n");
        const reads = (side: Side, text: string): boolean =>
          !side ||
          (side.kind === "string" && [side.value.trim(), this.isNothing(side) && "null"].includes(text.trim()));
        return reads(before, without("+")) && reads(after, without("-")) ? undefined : "false";
      }
      case "json":
        return (
          unless((side) => decoded(side) !== undefined) ??
          this.entry(part.inner, before && decoded(before), after && decoded(after))
        );
      case "object":
        return unless((side) => "entries" in side || side.kind === "null") ?? this.object(part.children, before, after);
      case "list": {
        const [was, is] = [before, after].map((side) => side && childrenOf(side).map(([, item]) => item));
        if (sides.some((side) => !("items" in side) && side.kind !== "null")) return "false";
        const entries = part.children.filter((child) => typeof child !== "number");
        if (sides.some(({ kind }) => kind === "set")) return this.unordered(entries, was, is);
        // A list of nested attributes counts all its hidden elements at the end, wherever they are.
        const mayBeCountedLast = part.children.findIndex((child) => typeof child === "number") === entries.length;
        const untruth = this.ordered(part.children, was, is);
        return untruth && mayBeCountedLast && entries.length > 0 && !this.unordered(entries, was, is)
          ? undefined
          : untruth;
      }
    }
  }

  private object(children: readonly (Shown | number)[], before: Side, after: Side): Untruth | undefined {
    for (const { untruth } of this.attributes(children, before, after)) if (untruth) return untruth;
    return undefined;
  }

  attributes(
    children: readonly (Shown | number)[],
    before: Side,
    after: Side,
  ): { key: string; entries: Shown[]; untruth?: Untruth }[] {
    const shown = groupBy(
      children.filter((child) => typeof child !== "number"),
      ({ key = "" }) => key,
    );
    const held = [before, after].flatMap((side) => childrenOf(side ?? NOTHING).map(([key]) => String(key)));
    const at = (side: Side, key: string): Side => side && (childOf(side, key) ?? NOTHING);
    return [...new Set([...shown.keys(), ...held])].map((key) => {
      const entries = shown.get(key) ?? [];
      return { key, entries, untruth: this.attribute(entries, at(before, key), at(after, key)) };
    });
  }

  private ordered(
    children: readonly (Shown | number)[],
    before?: readonly Value[],
    after?: readonly Value[],
  ): Untruth | undefined {
    const [was, is] = [before && [...before], after && [...after]];
    for (const child of children.flatMap((one) =>
      typeof one === "number" ? Array<undefined>(one).fill(undefined) : one,
    )) {
      const [hasOld, hasNew] = [was && child?.sign !== "+", is && child?.sign !== "-"];
      const [old, planned] = [hasOld ? was?.shift() : undefined, hasNew ? is?.shift() : undefined];
      if ((hasOld && !old) || (hasNew && !planned)) return "false";
      const untruth = child ? this.entry(child, old, planned) : this.same(old, planned) ? undefined : "hidden";
      if (untruth) return untruth;
    }
    return was?.length || is?.length ? "hidden" : undefined;
  }

  /** Each entry must be true of elements of its own, and those that are left must be the same on both sides. */
  private unordered(
    entries: readonly Shown[],
    before?: readonly Value[],
    after?: readonly Value[],
  ): Untruth | undefined {
    // A concealed entry is true of any element, so those are only counted.
    const concealed = entries.filter(({ parts }) => parts[0].kind === "concealed");
    const search = (
      [first, ...rest]: readonly Shown[],
      was?: readonly Value[],
      is?: readonly Value[],
    ): Untruth | undefined => {
      if (!first) {
        const [old, planned] = was && is ? this.withoutCommon(was, is) : [was ?? [], is ?? []];
        const canBe = (items: readonly Value[], opposite: string): boolean =>
          items.length <= concealed.filter(({ sign }) => sign !== opposite && (sign !== " " || !was || !is)).length;
        return canBe(old, "+") && canBe(planned, "-") ? undefined : "hidden";
      }
      const choices = (
        items: readonly Value[] | undefined,
        takesOne: boolean,
      ): [Side, readonly Value[] | undefined][] =>
        items && takesOne ? items.map((item, at) => [item, items.toSpliced(at, 1)]) : [[undefined, items]];
      let untruth: Untruth = "false";
      for (const [old, others] of choices(was, first.sign !== "+"))
        for (const [planned, plannedOthers] of choices(is, first.sign !== "-" || first.parts[1]?.kind === "unknown")) {
          if (++this.pairings > MOST_PAIRINGS) return undefined;
          if (this.entry(first, old, planned)) continue;
          const inRest = search(rest, others, plannedOthers);
          if (!inRest) return undefined;
          untruth = inRest;
        }
      return untruth;
    };
    return search(
      entries.filter((one) => !concealed.includes(one)),
      before,
      after,
    );
  }

  private withoutCommon(before: readonly Value[], after: readonly Value[]): [Value[], Value[]] {
    const left = [...after];
    const unmatched = before.filter((old) => {
      const at = left.findIndex((planned) => this.same(old, planned));
      return at < 0 || left.splice(at, 1).length === 0;
    });
    this.pairings += before.length;
    return [unmatched, left];
  }

  private same(a: Side, b: Side): boolean {
    const judge = ({ expected, actual }: Pair): boolean | undefined =>
      (this.isNothing(expected) && this.isNothing(actual)) || undefined;
    // An object is shown without its null attributes, but a null in a list or a map is one more element.
    const isUnsetAttribute = (side: Value, path: Path): boolean =>
      typeof path.at(-1) !== "number" &&
      valueAt(side, path.slice(0, -1))?.kind !== "map" &&
      this.isNothing(valueAt(side, path) ?? NOTHING);
    return (
      !a || !b || mismatches(a, b, { judge }).every((path) => isUnsetAttribute(a, path) && isUnsetAttribute(b, path))
    );
  }

  private isNothing(value: Value): boolean {
    return value.kind === "null" || (this.blursEmpty && value.kind === "string" && value.value === "");
  }

  /** A new or a destroyed object is shown without its nulls, and without the blocks that it does not have. */
  private isBlank(value: Side): boolean {
    return (
      !value ||
      this.isNothing(value) ||
      (("items" in value || "entries" in value) && childrenOf(value).every(([, child]) => this.isBlank(child)))
    );
  }
}

function decoded(text: Value): Side {
  const fromJson = (json: unknown): Value =>
    scalarFromJson(json) ??
    (json === null
      ? NOTHING
      : Array.isArray(json)
        ? sequenceOf("dynamic", json.map(fromJson))
        : mappingOf("dynamic", mapValues(json as Dictionary<unknown>, fromJson)));
  try {
    return text.kind === "string" ? fromJson(exactJson.parse(text.value)) : undefined;
  } catch {
    return undefined;
  }
}
