import { weaklyMemoized } from "../../support/records.js";
import { referencesOf } from "../read/references.js";
import type { Guard } from "../read/sites.js";
import type { Expr } from "../tree/expr.js";
import { argumentsOf, literalOf, operandsOf } from "../tree/expr.js";
import type { Estimator } from "./estimator.js";
import { isOn } from "./guess.js";

/** What each guard adds that is still to come. It is more than most conditions have parts. */
const PER_GUARD = 20;
const MOST_HOPS = 12;

const distancesIn = weaklyMemoized((_: Estimator) => new Map<string, number>());

/** How far an input is from passing these guards: 0 if it most likely does, and less as more of a condition holds. */
export function distanceTo([guard, ...rest]: readonly Guard[], at: Estimator): number {
  if (!guard) return 0;
  const inside = at.past(guard);
  if (inside.length > 0) return Math.min(...inside.map((one) => distanceTo(rest, one)));
  const own =
    guard.kind === "call"
      ? 0
      : distance(guard.expr, guard.kind === "holds" ? guard.wanted : guard.kind !== "none", at, 0);
  return Math.max(1, own) + PER_GUARD * rest.length;
}

/** How far an expression is from being on, or from being off. */
function distance(expr: Expr, wanted: boolean, at: Estimator, hops: number): number {
  const value = at.guess(expr);
  if (value !== undefined && isOn(value) === wanted) return 0;
  // No input changes a constant.
  if (value !== undefined && referencesOf(expr).length === 0) return PER_GUARD;
  const to = (part: Expr, state: boolean = wanted): number => distance(part, state, at, hops);
  const [first, second] = operandsOf(expr);
  if (expr.kind === "conditional") {
    return Math.min(to(expr.condition, true) + to(expr.ifTrue), to(expr.condition, false) + to(expr.ifFalse));
  }
  if (expr.kind === "operation" && first) {
    if (expr.operator === "!") return to(first, !wanted);
    if (second && expr.operator === (wanted ? "&&" : "||")) return to(first) + to(second);
    if (second && expr.operator === (wanted ? "||" : "&&")) return Math.min(to(first), to(second));
    if (expr.operator === ">" && literalOf(second) === 0) return to(first);
  }
  const [measured] = argumentsOf(expr, "length", "toset", "keys", "values");
  if (measured) return to(measured);
  if (expr.kind === "for" && wanted) {
    const scopes = at.past({ kind: "for", expr: expr.collection, symbols: expr.symbols });
    const filtered = (inner: Estimator): number => (expr.filter ? distance(expr.filter, true, inner, hops) : 0);
    return scopes.length > 0 ? Math.min(...scopes.map(filtered)) : to(expr.collection) + PER_GUARD / 2;
  }
  const local = expr.kind === "reference" && expr.steps.length === 1 && hops < MOST_HOPS ? at.localAt(expr) : undefined;
  if (!local) return Number(value !== undefined);
  // Many conditions may lead to one local value.
  const [known, key] = [distancesIn(at), `${wanted} ${expr.text}`];
  if (!known.has(key)) known.set(key, distance(local, wanted, at, hops + 1));
  return known.get(key) ?? 0;
}
