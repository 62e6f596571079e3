import BigNumber from "bignumber.js";
import type { Rule } from "./hint.js";
import { numberRange } from "./misfit.js";

/** The distance between two neighbours among the numbers that a rule is drawn from. */
export function stepOf(rule: Rule): BigNumber {
  return rule.multipleOf ?? new BigNumber(1);
}

/** The least and the largest numbers that a rule may allow, whole ones first. Not every one need keep the rule. */
export function edgeNumbers(rule: Rule): BigNumber[] {
  const [least, most] = numberRange(rule);
  const step = stepOf(rule);
  const first = least.div(step).integerValue(BigNumber.ROUND_CEIL).times(step);
  const last = most.div(step).integerValue(BigNumber.ROUND_FLOOR).times(step);
  return [first, last, first.plus(step), last.minus(step), least, most];
}
