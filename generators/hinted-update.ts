import { childSlot, type Rule, type Slot } from "../hints/hint.js";
import { fingerprint, misfit } from "../hints/misfit.js";
import { childExpressions, type Expression, type Mapping, type Sequence } from "../model/expression.js";
import type { Path } from "../model/path.js";
import { lookup, mapValues, without } from "../model/records.js";
import { kindOf } from "../model/type.js";
import type { Dice } from "./dice.js";
import {
  drawableNames,
  drawHinted,
  drawHintedElement,
  drawHintedKey,
  NULL_IN_MODULE,
  nearChild,
} from "./hinted-value.js";

const TRIES = 20;

/** One to three changes of the kind that people make between two applies, each within the hints. */
export function drawUpdate(dice: Dice, slot: Slot, config: Expression, near?: Expression): Expression {
  let updated = config;
  let wanted = dice.weighted([5, 1], [3, 2], [2, 3]);
  for (let tries = 0; wanted > 0 && tries < TRIES; tries++) {
    const changed = tryChange(dice, slot, updated, near);
    if (misfit(slot, changed) || [config, updated].map(fingerprint).includes(fingerprint(changed))) continue;
    updated = changed;
    wanted--;
  }
  return updated;
}

/** The outermost places where two configurations differ. */
export function differences(before: Expression | undefined, after: Expression | undefined, path: Path = []): Path[] {
  if (before && after && fingerprint(before) === fingerprint(after)) return [];
  const [old, fresh] = [before, after].map((side) => new Map(side ? childExpressions(side) : []));
  const keys = new Set([...(old?.keys() ?? []), ...(fresh?.keys() ?? [])]);
  if (before?.kind !== after?.kind || keys.size === 0) return [path];
  return [...keys].flatMap((key) => differences(old?.get(key), fresh?.get(key), [...path, key]));
}

function tryChange(dice: Dice, slot: Slot, old: Expression, near?: Expression): Expression {
  const rule = dice.pick(slot.hint);
  const isRedrawn = rule.values !== undefined || (slot.field !== undefined && dice.chance(0.25));
  if (!isRedrawn && old.kind === "mapping") return changeMapping(dice, slot, rule, old, near);
  if (!isRedrawn && old.kind === "sequence") return changeSequence(dice, slot, rule, old);
  return drawHinted(dice, slot, near ?? (slot.type === "dynamic" ? old : undefined));
}

function changeMapping(dice: Dice, slot: Slot, rule: Rule, old: Mapping, near?: Expression): Expression {
  const isObject = kindOf(slot.type) === "object";
  const present = Object.keys(old.entries);
  const possible = isObject ? drawableNames(dice, slot, rule) : [drawHintedKey(dice, rule)];
  const choices = present.length > 0 && dice.chance(0.55) ? present : possible;
  if (choices.length === 0) return old;
  const name = dice.pick(choices);
  const child = childSlot(slot, rule, name);
  if (child.hint.length === 0) return old;
  const [entry, model] = [lookup(old.entries, name), nearChild(slot, near, name)];
  const canBeNull = !child.isBlock && (isObject || dice.has("null-elements"));
  const expectsNull = !slot.inModule || model?.kind === "null";
  const value = dice.weighted<() => Expression | undefined>(
    [entry && 24, () => entry && tryChange(dice, child, entry, model)],
    [entry && 8, () => undefined],
    [!entry && 32, () => (isObject ? drawHinted : drawHintedElement)(dice, child, model)],
    [canBeNull && (expectsNull ? 4 : dice.chance(NULL_IN_MODULE) && 32), () => ({ kind: "null" })],
  )();
  if (!value) return { ...old, entries: without(old.entries, name) };
  const rivals = (rule.groups ?? []).flatMap(({ names, most }) => (most === 1 && names.includes(name) ? names : []));
  const kept = mapValues(old.entries, (other, key) => (key !== name && rivals.includes(key) ? undefined : other));
  return { ...old, entries: { ...kept, [name]: value } };
}

function changeSequence(dice: Dice, slot: Slot, rule: Rule, old: Sequence): Expression {
  const { items } = old;
  const index = dice.between(0, Math.max(0, items.length - 1));
  const [item, child] = [items[index], childSlot(slot, rule, index)];
  if (child.hint.length === 0 || (!item && kindOf(slot.type) === "tuple")) return old;
  const canResize = kindOf(slot.type) !== "tuple";
  const changed = dice.weighted<() => readonly Expression[]>(
    [item && 4, () => (item ? items.with(index, tryChange(dice, child, item)) : items)],
    [canResize && 3, () => items.toSpliced(dice.between(0, items.length), 0, drawHintedElement(dice, child, item))],
    [canResize && item && 2, () => items.toSpliced(index, 1)],
    [canResize && items.length > 1 && 1, () => items.toReversed()],
  )();
  return { ...old, items: changed };
}
