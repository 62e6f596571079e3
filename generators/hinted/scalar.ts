import BigNumber from "bignumber.js";
import { edgeNumbers, stepOf } from "../../hints/edges.js";
import type { Rule } from "../../hints/hint.js";
import { numberRange } from "../../hints/misfit.js";
import { fakeString } from "../../hints/text.js";
import type { Expression } from "../../model/scenario/expression.js";
import { drawString } from "../literals.js";
import type { Random } from "../random.js";

// Each of these makes one try, which may break the rule. `near` is a value to stay close to.

/** A longer string shows nothing that a shorter one doesn't, and makes a finding hard to read. */
const LONGEST = 4096;

export function tryString(random: Random, { text, unique }: Rule, near?: Expression): Expression {
  const fake = (longest: boolean) => (): string =>
    (text && fakeString(text, unique, random.between(1, 2 ** 30), longest)) ?? "";
  const model = near?.kind === "string" ? near.value : undefined;
  const value = random.weighted<() => string>(
    [3, () => drawString(random)],
    [text && 6, fake(false)],
    [(text?.schema.maxLength ?? Infinity) <= LONGEST && 1, fake(true)],
    [
      model !== undefined && 3,
      () => random.pick([`${model}a`, [...`${model}`].slice(0, -1).join(""), `${model}`.toUpperCase()]),
    ],
  )();
  return { kind: "string", value, ...(unique && { unique }) };
}

export function tryNumber(random: Random, rule: Rule, near?: Expression): Expression {
  const [least, most] = numberRange(rule);
  const step = stepOf(rule);
  const edges = edgeNumbers(rule);
  const [first = least] = edges;
  const origin = BigNumber.max(first, BigNumber.min(0, most));
  const anywhere = (): BigNumber => least.plus(most.minus(least).times(random.between(0, 1000) / 1000));
  const model = near?.kind === "number" ? new BigNumber(near.value) : undefined;
  const isBounded = Boolean(rule.minimum && rule.maximum);
  const number = random.weighted<() => BigNumber>(
    [6, () => origin.plus(step.times(random.between(0, 12)))],
    [3, () => new BigNumber(random.pick([0, 0, 1, -1]))],
    [rule.minimum && 2, () => random.pick(edges.filter((_, index) => index % 2 === 0))],
    [rule.maximum && 2, () => random.pick(edges.filter((_, index) => index % 2 === 1))],
    [isBounded && 2, () => anywhere().idiv(step).times(step)],
    [rule.types?.includes("number") && 2, anywhere],
    [model && 12, () => (model ?? origin).plus(step.times(random.pick([-2, -1, 1, 2])))],
  )();
  return { kind: "number", value: number.toFixed() };
}
