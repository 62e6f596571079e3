import { SHARED } from "../../model/scenario/schemas.js";
import type { Phase } from "../../model/trace/trace.js";
import { groupBy, lookup } from "../../support/records.js";
import { failureOf, isProviderGone, providerCrashIn } from "../parse/messages.js";
import { messageIn, type Passage, progressIn } from "../parse/output.js";
import type { RunningCase } from "./running-case.js";

/** Who a command's output was about. */
export interface Attribution {
  /** Whether every error that it printed was attributed to a case. */
  readonly accounted: boolean;
  readonly printed: ReadonlyMap<RunningCase, string>;
  /** The cases that a real provider's death failed, the likeliest cause of it first. */
  readonly cutShort: readonly RunningCase[];
}

/** Records on each case what a command printed about it. A case that is alone gets everything. */
export function attributeOutput(
  group: readonly RunningCase[],
  passages: readonly Passage[],
  phase: Phase,
  stderr: string,
): Attribution {
  const crash = providerCrashIn(stderr, phase);
  const [only] = group.length === 1 ? group : [];
  const byPrefix = new Map(group.map((running) => [running.prefix, running]));
  const ownerOf = ({ prefix, isError }: Passage): RunningCase | undefined =>
    only && (isError || prefix !== SHARED) ? only : byPrefix.get(prefix ?? "none");
  const owned = groupBy(passages, ownerOf);
  const hasLostProvider = (running: RunningCase | undefined): boolean =>
    owned.get(running)?.some(({ text }) => isProviderGone(text)) ?? false;
  // OpenTofu may name no resource, and then the death has failed whatever is not complete.
  const isNameless = phase === "apply" && hasLostProvider(undefined);
  const isCutShort = (running: RunningCase): boolean =>
    hasLostProvider(running) || (isNameless && isIncomplete(running, owned.get(running) ?? []));
  const isExplained = isNameless && group.some(isCutShort);

  const printed = new Map<RunningCase, string>();
  for (const running of group) {
    const own = owned.get(running) ?? [];
    const errors = own.filter(({ isError }) => isError);
    const hasCrashed = crash !== undefined && isCutShort(running);
    // A stack shows values, whether or not they are sensitive.
    const shown = hasCrashed ? own.filter(({ isError }) => !isError) : own;
    printed.set(running, running.naming.plain(`${shown.map(({ text }) => text).join("")}\n`));
    const failures = hasCrashed
      ? [crash]
      : errors.map(({ text }) => failureOf(messageIn(text, running.naming), phase, running.prepared.isHandWritten));
    const warnings = own
      .filter(({ text }) => text.startsWith("Warning: "))
      .map(({ text }) => messageIn(text, running.naming));
    running.recordCommand(printed.get(running) ?? "", failures, warnings);
  }
  // After its death, a call to plan fails without a word. The call that killed it was begun and never completed.
  const leftOffAt = (running: RunningCase): number => {
    const last = passages.findLastIndex((one) => !one.isError && ownerOf(one) === running);
    return /ing\.\.\./.test(passages[last]?.text ?? "") ? last : passages.length;
  };
  return {
    accounted: !owned.get(undefined)?.some(({ isError, text }) => isError && !(isExplained && isProviderGone(text))),
    printed,
    cutShort: crash ? group.filter(isCutShort).sort((a, b) => leftOffAt(a) - leftOffAt(b)) : [],
  };
}

/** Whether an apply has done less than the case's plan asks, and the case has no error of its own to say why. */
function isIncomplete({ observed }: RunningCase, own: readonly Passage[]): boolean {
  const counts = { create: 1, update: 1, delete: 1, replace: 2 };
  const planned = (observed.plan?.changes ?? []).reduce((sum, { action }) => sum + (lookup(counts, action) ?? 0), 0);
  const { operations } = progressIn(own.map(({ text }) => text).join(""));
  return operations.length < planned && !own.some(({ isError }) => isError);
}
