import { conversionOf, type Expression, type Site, sitesOf } from "../model/scenario/expression.js";
import { canIgnore } from "../model/scenario/flaws.js";
import {
  type Ignore,
  isIdentifier,
  isWithin,
  type Key,
  type Path,
  type Selector,
  type Traversal,
} from "../model/values/path.js";
import { fieldsOf, kindOf, type Type, typeAt } from "../model/values/type.js";
import { uniqueBy } from "../support/records.js";
import { drawKey } from "./literals.js";
import type { Random } from "./random.js";

/** What an `ignore_changes` set can aim at. */
export interface Targets {
  readonly type: Type;
  /** Every configuration and remote value that the resource has in the scenario. */
  readonly versions: readonly Expression[];
  /** Where those differ. */
  readonly touched: readonly Path[];
}

export function drawIgnore(random: Random, targets: Targets): Ignore | undefined {
  if (!random.uses("ignore", 0.95)) return undefined;
  if (random.chance(0.1)) return "all";
  const sites = targets.versions.flatMap((version) => sitesOf(targets.type, version));
  const count = random.weighted([6, 1], [3, 2], [1, 3]);
  const paths = Array.from({ length: count }, () =>
    spell(random, drawPath(random, targets, sites), targets.type, sites),
  );
  return uniqueBy(paths.filter((path) => path.length > 0));
}

function drawPath(random: Random, { type, touched }: Targets, sites: readonly Site[]): Path {
  const anywhere = [...sites.map(({ path }) => path), ...Object.keys(fieldsOf(type)).map((name) => [name])];
  const aimed = random.pick(touched.length > 0 && random.chance(0.85) ? touched : anywhere);
  const below = (parent: Path): Path[] =>
    anywhere.filter((path) => path.length > parent.length && isWithin(path, parent));
  const parent = aimed.slice(0, -1);
  return random.weighted<() => Path>(
    [5, () => aimed],
    [aimed.length > 1 && 4, () => aimed.slice(0, random.between(1, aimed.length - 1))],
    [below(aimed).length > 0 && 6, () => random.pick(below(aimed))],
    [below(parent).length > 0 && 2, () => random.pick(below(parent))],
    [1, () => [...(random.chance(0.5) ? aimed : parent), random.chance(0.5) ? drawKey(random) : random.between(0, 3)]],
  )();
}

/** A spelling of as much of the path as the engine accepts. */
function spell(random: Random, path: Path, type: Type, sites: readonly Site[]): Traversal {
  let spelled: Traversal = [];
  for (const [depth, key] of path.entries()) {
    const parent = path.slice(0, depth);
    const versions = sites.filter((site) => site.path.length === depth && isWithin(site.path, parent));
    const isMap = kindOf(typeAt(type, parent)) === "map" || versions.some((site) => conversionOf(site.expression));
    const [usual, other] = spellings(key, isMap);
    const choices = random.uses("path-spellings", 0.5) ? [other, usual] : [usual];
    const longer = choices.map((selector) => [...spelled, selector]).find((candidate) => canIgnore(type, candidate));
    if (!longer) break;
    spelled = longer;
  }
  return spelled;
}

function spellings(key: Key, isMap: boolean): [usual: Selector, other: Selector] {
  if (typeof key === "number") return [key, { key: String(key) }];
  if (!isIdentifier(key)) return [{ key }, /^\d$/.test(key) ? Number(key) : { key }];
  return isMap ? [{ key }, key] : [key, { key }];
}
