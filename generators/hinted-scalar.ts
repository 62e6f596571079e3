import BigNumber from "bignumber.js";
import { edgeNumbers, stepOf } from "../hints/edges.js";
import type { Rule } from "../hints/hint.js";
import { numberRange } from "../hints/misfit.js";
import { fakeString } from "../hints/text.js";
import type { Expression } from "../model/expression.js";
import type { Dice } from "./dice.js";
import { drawString } from "./literals.js";

// Each of these makes one try, which may break the rule. `near` is a value to stay close to.

/** A longer string shows nothing that a shorter one doesn't, and makes a finding hard to read. */
const LONGEST = 4096;

export function tryString(dice: Dice, { text, unique }: Rule, near?: Expression): Expression {
  const fake = (longest: boolean) => (): string =>
    (text && fakeString(text, unique, dice.between(1, 2 ** 30), longest)) ?? "";
  const model = near?.kind === "string" ? near.value : undefined;
  const value = dice.weighted<() => string>(
    [3, () => drawString(dice)],
    [text && 6, fake(false)],
    [(text?.schema.maxLength ?? Infinity) <= LONGEST && 1, fake(true)],
    [
      model !== undefined && 3,
      () => dice.pick([`${model}a`, [...`${model}`].slice(0, -1).join(""), `${model}`.toUpperCase()]),
    ],
  )();
  return { kind: "string", value, ...(unique && { unique }) };
}

export function tryNumber(dice: Dice, rule: Rule, near?: Expression): Expression {
  const [least, most] = numberRange(rule);
  const step = stepOf(rule);
  const edges = edgeNumbers(rule);
  const [first = least] = edges;
  const origin = BigNumber.max(first, BigNumber.min(0, most));
  const anywhere = (): BigNumber => least.plus(most.minus(least).times(dice.between(0, 1000) / 1000));
  const model = near?.kind === "number" ? new BigNumber(near.value) : undefined;
  const isBounded = Boolean(rule.minimum && rule.maximum);
  const number = dice.weighted<() => BigNumber>(
    [6, () => origin.plus(step.times(dice.between(0, 12)))],
    [3, () => new BigNumber(dice.pick([0, 0, 1, -1]))],
    [rule.minimum && 2, () => dice.pick(edges.filter((_, index) => index % 2 === 0))],
    [rule.maximum && 2, () => dice.pick(edges.filter((_, index) => index % 2 === 1))],
    [isBounded && 2, () => anywhere().idiv(step).times(step)],
    [rule.types?.includes("number") && 2, anywhere],
    [model && 12, () => (model ?? origin).plus(step.times(dice.pick([-2, -1, 1, 2])))],
  )();
  return { kind: "number", value: number.toFixed() };
}
