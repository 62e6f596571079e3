import { fingerprint } from "../../hints/misfit.js";
import { childExpressions, type Expression } from "../../model/scenario/expression.js";
import type { Inputs } from "../../model/scenario/scenario.js";
import { partsWithPaths } from "../../model/scenario/variables.js";
import type { Removal } from "../../model/trace/module.js";
import type { Key, Path } from "../../model/values/path.js";
import { kindOf, type Type, typeAt } from "../../model/values/type.js";
import { Counter } from "../../support/counter.js";
import type { Dictionary } from "../../support/records.js";

/** The one element by which an input differs from the one before, if nothing else does. */
export function oneElementBetween(type: Type, before: Inputs, after: Inputs): Removal | undefined {
  const added = removalBetween(type, after, before);
  return added ? { ...added, isReversed: true } : removalBetween(type, before, after);
}

/** The one element by which an input has less than the one before, if nothing else differs. */
function removalBetween(
  type: Type,
  before: Dictionary<Expression>,
  after: Dictionary<Expression>,
): Removal | undefined {
  const whole: Expression = { kind: "mapping", entries: before };
  const found = missingIn(whole, { kind: "mapping", entries: after }, []);
  if (!found || kindOf(typeAt(type, found.path)) === "object") return undefined;
  const { path, collection, key } = found;
  const all = new Counter();
  all.add(textsOf(whole));
  const own = childExpressions(collection).map(([at, element]) => {
    const texts = [...textsOf(element), ...(typeof at === "string" ? [at.toLowerCase()] : [])];
    const here = new Counter();
    here.add(texts);
    // A short number could be anything's.
    return { at, texts: texts.filter((text) => here.of(text) === all.of(text) && !/^\W*\d?$/.test(text)) };
  });
  return {
    variable: `var.${path[0]}`,
    path: [...path.slice(1), key],
    removed: own.filter(({ at }) => at === key).flatMap(({ texts }) => texts),
    kept: own.filter(({ at }) => at !== key).map(({ texts }) => texts),
  };
}

function missingIn(
  before: Expression,
  after: Expression,
  path: Path,
): { path: Path; collection: Expression; key: Key } | undefined {
  const [old, fresh] = [childExpressions(before), childExpressions(after)];
  if (before.kind !== after.kind) return undefined;
  if (old.length === fresh.length + 1) {
    const key = keyOfMissing(old, fresh);
    return key === undefined ? undefined : { path, collection: before, key };
  }
  const others = new Map(fresh);
  const [changed, second] = old.filter(([key, child]) => fingerprint(child) !== fingerprint(others.get(key) ?? after));
  const next = changed && others.get(changed[0]);
  return next && !second && old.length === fresh.length
    ? missingIn(changed[1], next, [...path, changed[0]])
    : undefined;
}

/** Of several equal neighbours, the first counts as the one that went. */
function keyOfMissing(old: readonly [Key, Expression][], fresh: readonly [Key, Expression][]): Key | undefined {
  const print = ([key, child]: [Key, Expression]): string =>
    `${typeof key === "string" ? key : ""}=${fingerprint(child)}`;
  const [longer, shorter] = [old.map(print), fresh.map(print)];
  const at = shorter.findLastIndex((text, index) => text !== longer[index + 1]) + 1;
  return shorter.slice(0, at).every((text, index) => text === longer[index]) ? old[at]?.[0] : undefined;
}

function textsOf(value: Expression): string[] {
  return partsWithPaths(value)
    .flatMap(({ expression }) => {
      if (expression.kind === "mapping") return Object.keys(expression.entries);
      return expression.kind === "string" || expression.kind === "number" ? [expression.value] : [];
    })
    .map((text) => text.toLowerCase());
}
