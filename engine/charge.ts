import { groupBy } from "../model/records.js";
import { SHARED } from "../model/scenario.js";
import type { Phase } from "../model/trace.js";
import type { Member } from "./member.js";
import { failureOf, isProviderGone, type Passage, providerCrashIn } from "./output.js";

/** Who a command's output was about. */
export interface Charged {
  /** Whether every error that it printed was charged to a member. */
  readonly accounted: boolean;
  readonly printed: ReadonlyMap<Member, string>;
  /** The members that a real provider's death failed, the likeliest cause of it first. */
  readonly victims: readonly Member[];
}

/** Records on each member what a command printed about it. A member that is alone is charged with everything. */
export function charge(group: readonly Member[], passages: readonly Passage[], phase: Phase, stderr: string): Charged {
  const crash = providerCrashIn(stderr, phase);
  const [only] = group.length === 1 ? group : [];
  const byPrefix = new Map(group.map((member) => [member.prefix, member]));
  const ownerOf = ({ prefix, isError }: Passage): Member | undefined =>
    only && (isError || prefix !== SHARED) ? only : byPrefix.get(prefix ?? "none");
  const owned = groupBy(passages, ownerOf);
  const isVictim = (member: Member): boolean => owned.get(member)?.some(({ text }) => isProviderGone(text)) ?? false;

  const printed = new Map<Member, string>();
  for (const member of group) {
    const own = owned.get(member) ?? [];
    const errors = own.filter(({ isError }) => isError);
    const hasCrashed = crash !== undefined && isVictim(member);
    // A stack shows values, whether or not they are sensitive.
    const shown = hasCrashed ? own.filter(({ isError }) => !isError) : own;
    printed.set(member, member.naming.plain(`${shown.map(({ text }) => text).join("")}\n`));
    const failures = hasCrashed
      ? [crash]
      : errors.map(({ text }) => failureOf(text, phase, member.naming, member.subject.isHandWritten));
    member.recordCommand(printed.get(member) ?? "", failures);
  }
  // After its death, a call to plan fails without a word. The call that killed it was begun and never completed.
  const leftOffAt = (member: Member): number => {
    const last = passages.findLastIndex((one) => !one.isError && ownerOf(one) === member);
    return /ing\.\.\./.test(passages[last]?.text ?? "") ? last : passages.length;
  };
  return {
    accounted: !owned.get(undefined)?.some(({ isError }) => isError),
    printed,
    victims: crash ? group.filter(isVictim).sort((a, b) => leftOffAt(a) - leftOffAt(b)) : [],
  };
}
