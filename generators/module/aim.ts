import { distanceTo } from "../../hcl/estimate/distance.js";
import type { Given, Outside } from "../../hcl/estimate/estimator.js";
import { Estimator } from "../../hcl/estimate/estimator.js";
import { failsPrecondition, failuresIn } from "../../hcl/estimate/failures.js";
import type { Guess } from "../../hcl/estimate/guess.js";
import type { ModuleTree } from "../../hcl/read/module.js";
import type { ExprSite } from "../../hcl/read/sites.js";
import { conditionsOf } from "../../hcl/read/validations.js";
import type { Block } from "../../hcl/tree/block.js";
import type { Expression, Mapping } from "../../model/scenario/expression.js";
import { jsonOf } from "../../model/scenario/variables.js";
import type { Chance } from "../../support/chance.js";
import { lookup, weaklyMemoized } from "../../support/records.js";
import type { Aims, Goal, Names } from "./goals.js";
import { madeUpReference } from "./stand-ins.js";

/** The changes that are tried for one goal. */
const MOVES = 60;

/** Gives an input with another value for one variable, in which these attributes are the likeliest to change. */
export type Move = (input: Mapping, variable: string, attributes: readonly string[]) => Mapping;

/** An input must not be given up for what a made-up value does. */
const NOT_KNOWN: Outside = () => undefined;

const guessOf = weaklyMemoized((value: Expression) => ({ value: jsonOf(value) as Guess }));

export function estimatorFor(tree: ModuleTree, { entries }: Mapping, outside: Outside = madeUpReference): Estimator {
  const given: Given = (name) => {
    const value = lookup(entries, name);
    return value && guessOf(value);
  };
  return Estimator.of(tree, given, outside);
}

/** Whether a validation of one of the module's variables, or a precondition, most likely refuses an input.  */
export function failsValidation(tree: ModuleTree, input: Mapping): boolean {
  const estimator = estimatorFor(tree, input, NOT_KNOWN);
  const isRefused = (variable: Block): boolean =>
    conditionsOf(variable).some((condition) => estimator.guess(condition) === false);
  return tree.module.variables.some(isRefused) || failsPrecondition(tree, estimator);
}

/** Changes an input step by step until it meets goals, and keeps each that it has met. */
export class Aim {
  private readonly met: Goal[] = [];
  private failures: number = 0;

  /** With `avoidsErrors`, it steers clear of the errors that the estimate foresees, as a careful caller would. */
  constructor(
    private readonly random: Chance,
    private readonly aims: Aims,
    private readonly move: Move,
    public input: Mapping,
    private readonly avoidsErrors: boolean,
  ) {
    [this.input, this.failures] = this.mended(input, []);
  }

  /** Says whether the input now meets the goal. If not, it stays as it was. */
  at(goal: Goal): boolean {
    const [near, left] = this.descend(this.input, goal, (input) => this.distance([goal], input), this.met);
    if (left > 0) return false;
    const [input, failures] = near === this.input ? [near, this.failures] : this.mended(near, [...this.met, goal]);
    if (failures > this.failures) return false;
    [this.input, this.failures] = [input, failures];
    this.met.push(goal);
    return true;
  }

  /** With fewer foreseen errors if that can be, and how many it has. */
  private mended(input: Mapping, kept: readonly Goal[]): [Mapping, number] {
    const { tree, readBy } = this.aims;
    const failing = (one: Mapping, among?: readonly ExprSite[]): ExprSite[] =>
      failuresIn(tree, estimatorFor(tree, one, NOT_KNOWN), among);
    const sites = this.avoidsErrors ? failing(input) : [];
    if (sites.length === 0) return [input, 0];
    const [better] = this.descend(input, readBy(sites), (one) => failing(one, sites).length, kept);
    const left = better === input ? sites.length : failing(better).length;
    return left < sites.length ? [better, left] : [input, sites.length];
  }

  private descend(
    start: Mapping,
    { variables, attributes }: Names,
    cost: (input: Mapping) => number,
    kept: readonly Goal[],
  ): [Mapping, number] {
    let [input, left] = [start, cost(start)];
    for (let moves = 0; left > 0 && variables.length > 0 && moves < MOVES; moves++) {
      const moved = this.move(input, this.random.pick(variables), attributes);
      const own = moved === input ? left : cost(moved);
      if (own < left && this.distance(kept, moved) === 0 && !failsValidation(this.aims.tree, moved))
        [input, left] = [moved, own];
    }
    return [input, left];
  }

  private distance(goals: readonly Goal[], input: Mapping): number {
    const estimator = estimatorFor(this.aims.tree, input);
    return goals.flatMap(({ routes }) => routes).reduce((sum, route) => sum + distanceTo(route, estimator), 0);
  }
}
