import { type Shrinking, sizeOf, stepDownFrom } from "../../generators/shrink/shrinking.js";
import { type Edit, inTurn, type Pass } from "../../model/scenario/edit.js";
import type { Scenario } from "../../model/scenario/scenario.js";
import { uniqueBy } from "../../support/records.js";
import { targetKindOf } from "../../targets/pick.js";

/** Anything that holds a scenario which is known to fail. */
export interface Failing {
  readonly scenario: Scenario;
}

/** Runs candidates, and gives something for each that still fails in the same way. */
export type Trial<T extends Failing> = (candidates: readonly Scenario[]) => Promise<(T | undefined)[]>;

export interface ShrinkOptions<T extends Failing> {
  readonly passes: readonly Pass<Scenario>[];
  readonly trial: Trial<T>;
  /** How many candidates go into one trial. */
  readonly width: number;
  /** Why a candidate must not run, beyond the flaws of any scenario. */
  readonly objection?: (candidate: Scenario) => string | undefined;
  /** Whether no more rounds may begin. */
  readonly isSpent?: () => boolean;
}

/**
 * The smallest failing scenario that the passes lead to, or nothing if none makes `start` smaller. They take turns
 * in a circle, so that edits which did not work are not tried again before the others have had their chance.
 */
export async function shrink<T extends Failing>(start: Scenario, options: ShrinkOptions<T>): Promise<T | undefined> {
  const { passes, trial, width, objection, isSpent } = options;
  const { shrinking } = targetKindOf(start);
  const tried = new Set<string>();
  let smallest: T | undefined;
  let current = start;
  let turn = 0;

  function* proposals(): Generator<Edit<Scenario>> {
    for (const end = turn + passes.length; turn < end; turn++) yield* passes[turn % passes.length]?.(current) ?? [];
  }
  const choose = (edits: Iterable<Edit<Scenario>>): Edit<Scenario>[] => {
    const chosen: Edit<Scenario>[] = [];
    const isStepDown = stepDownFrom(current, shrinking, objection);
    for (const edit of edits) {
      const candidate = edit(current);
      const text = JSON.stringify(candidate);
      if (tried.has(text)) continue;
      tried.add(text);
      if (isStepDown(candidate) && chosen.push(edit) === width) break;
    }
    return chosen;
  };
  const attempt = async (edits: readonly Edit<Scenario>[]): Promise<(T | undefined)[]> =>
    edits.length > 0 ? trial(edits.map((edit) => edit(current))) : [];

  for (let edits = choose(proposals()); edits.length > 0 && !isSpent?.(); edits = choose(proposals())) {
    const singly = await attempt(edits);
    const harmless = edits.filter((_, index) => singly[index]);
    const together = isSpent?.() ? [] : await attempt(choose(combinations(harmless, current, shrinking)));
    const failing = [...singly, ...together].filter((result) => result !== undefined);
    smallest = failing.sort((a, b) => sizeOf(a.scenario, shrinking) - sizeOf(b.scenario, shrinking))[0] ?? smallest;
    current = smallest?.scenario ?? start;
  }
  return smallest;
}

/** Edits that each keep the failure usually keep it together: all of them, and in case not, ever fewer. */
function combinations(
  edits: readonly Edit<Scenario>[],
  start: Scenario,
  shrinking: Shrinking<Scenario>,
): Edit<Scenario>[] {
  // Dropping a step renumbers the rest, so those edits, which come first, are made last.
  const compatible: Edit<Scenario>[] = [];
  let smallest = start;
  for (const edit of edits) {
    const combined = inTurn(edit, ...compatible)(start);
    if (!stepDownFrom(smallest, shrinking)(combined)) continue;
    compatible.unshift(edit);
    smallest = combined;
  }
  const counts = uniqueBy([1, 0.7, 0.4].map((share) => Math.ceil(compatible.length * share)));
  return counts.map((count) => inTurn(...compatible.slice(-count)));
}

/** How many times as many items as there are may be tried in all. */
const EFFORT = 3;

/** Few of the items that are still enough, if all of them are. */
export async function fewestOf<T>(
  items: readonly T[],
  areEnough: (some: readonly T[]) => Promise<boolean>,
): Promise<readonly T[] | undefined> {
  if (items.length === 0 || !(await areEnough(items))) return undefined;
  let [kept, left] = [items, EFFORT * items.length];
  for (let size = Math.ceil(items.length / 2); size > 0; size = Math.floor(size / 2)) {
    for (let at = 0; at < kept.length && size < kept.length && left > 0; ) {
      const fewer = kept.toSpliced(at, size);
      left -= fewer.length;
      if (await areEnough(fewer)) kept = fewer;
      else at += size;
    }
  }
  return kept;
}
