import type { EnvironmentError } from "../model/errors.js";
import { type Mode, SHARED } from "../model/scenario.js";
import type { Failure, Phase } from "../model/trace.js";
import { HANGS } from "../model/violation.js";
import { exactJson } from "../provider/stored.js";
import type { Member } from "./member.js";
import { crashIn, failureOf, operationsIn, type Passage, passagesOf } from "./output.js";
import { type PlanJson, readPlan } from "./plan-json.js";
import { redact } from "./redact.js";
import type { Configuration } from "./subject.js";
import type { Contents, Workspace } from "./workspace.js";

const MODE_FLAGS: Record<Mode, string[]> = {
  normal: [],
  "no-refresh": ["-refresh=false"],
  "refresh-only": ["-refresh-only"],
  destroy: ["-destroy"],
};

const PLAN_FILE = "planfuzz.tfplan";
export const COMMON_FLAGS: readonly string[] = ["-no-color", "-lock=false", "-parallelism=128"];

interface Outcome {
  /** Whether the command ran to its end, and every error that it printed was charged to a member. */
  readonly accounted: boolean;
  readonly hasErrors: boolean;
  readonly exitCode?: number;
  readonly stdout: string;
  /** What it printed about each member. */
  readonly printed: ReadonlyMap<Member, string>;
}

/**
 * Runs the engine for a group of members whose current steps have one mode, and records on each what concerns it.
 * A method returns false when something spoiled the command for the whole group.
 */
export class Commands {
  constructor(
    private readonly workspace: Workspace,
    private readonly signal?: AbortSignal,
  ) {}

  async plan(group: readonly Member[], phase: "plan" | "replan"): Promise<boolean> {
    this.workspace.provider.serve(group);
    this.workspace.load(contentsOf(group, ({ step }) => step));
    const own = phase === "plan" ? group.flatMap(({ step, prefix }) => step.flags?.(prefix) ?? []) : [];
    const flags = [...COMMON_FLAGS, ...MODE_FLAGS[group[0]?.step.mode ?? "normal"], ...own];
    const planned = await this.run(group, phase, ["plan", "-detailed-exitcode", `-out=${PLAN_FILE}`, ...flags]);
    if (!succeeded(planned)) return false;

    let json: PlanJson = {};
    if (phase === "plan" || planned.exitCode !== 0) {
      const shown = await this.run(group, phase, ["show", "-no-color", "-json", PLAN_FILE]);
      if (!succeeded(shown)) return false;
      json = this.parse(shown.stdout);
    }
    for (const member of group) {
      const plan = readPlan(json, member.naming);
      member.record(phase === "plan" ? { plan } : { replan: plan.changes.filter(({ action }) => action !== "no-op") });
    }
    return true;
  }

  /** Applies the plan that was just made for the same group. */
  async apply(group: readonly Member[]): Promise<boolean> {
    for (const member of group) [member.applied, member.isApplying] = [member.step, true];
    const isReal = group.some(({ subject }) => subject.reach);
    const adopt = (): void => {
      const state = this.workspace.readState();
      for (const member of group) member.adopt(state);
    };
    // Even an apply that is cut short may have made real objects.
    const applying = this.run(group, "apply", ["apply", ...COMMON_FLAGS, PLAN_FILE]);
    const { accounted, hasErrors, printed } = await applying.finally(isReal ? adopt : undefined);
    if (!accounted) return false;
    if (!isReal) adopt();
    for (const member of group) {
      member.record({ apply: { operations: operationsIn(printed.get(member) ?? ""), after: member.snapshot() } });
    }
    // An error in one resource leaves the others to complete, but one in building the graph stops them all.
    const hasBegun = group.some(({ observed }) => observed.apply?.operations.length);
    return !hasErrors || hasBegun || !group.some((member) => member.hasFailed());
  }

  private async run(group: readonly Member[], phase: Phase, args: readonly string[]): Promise<Outcome> {
    const gently = phase === "apply" && group.some(({ subject }) => subject.reach === "world");
    const { exitCode, stdout, stderr } = await this.workspace.run(args, { signal: this.signal, gently });
    const hang: Failure = { phase, kind: "hang", summary: `${args[0]} ${HANGS}`, detail: "ended at the timeout" };
    const fatal = exitCode === undefined ? hang : crashIn(stderr, phase);
    if (fatal) {
      if (group.length === 1) group[0]?.recordCommand("", [fatal]);
      return { accounted: false, hasErrors: true, stdout, printed: new Map() };
    }

    const passages = [...(args.includes("-json") ? [] : passagesOf(stdout)), ...passagesOf(stderr)];
    const errors = passages.filter(({ isError }) => isError);
    if (errors.length === 0 && exitCode !== 0 && !(exitCode === 2 && args[0] === "plan")) {
      throw this.malfunction(`${args[0]} exited with ${exitCode} and no error message`, stderr || stdout);
    }
    const isAbout = (member: Member, { prefix, isError }: Passage): boolean =>
      prefix === member.prefix || (group.length === 1 && (isError || prefix !== SHARED));
    const printed = new Map<Member, string>();
    for (const member of group) {
      const own = passages.filter((passage) => isAbout(member, passage));
      const text = member.naming.plain(`${own.map((passage) => passage.text).join("")}\n`);
      const failures = own.filter(({ isError }) => isError).map((error) => failureOf(error.text, phase, member.naming));
      member.recordCommand(text, failures);
      printed.set(member, text);
    }
    const accounted = errors.every((error) => group.some((member) => isAbout(member, error)));
    return { accounted, hasErrors: errors.length > 0, exitCode, stdout, printed };
  }

  private parse(text: string): PlanJson {
    try {
      return exactJson.parse(text) as PlanJson;
    } catch {
      throw this.malfunction("show -json printed something other than JSON", text);
    }
  }

  private malfunction(what: string, output: string): EnvironmentError {
    const sample = redact(output, this.workspace.settings.env).slice(0, 300);
    return this.workspace.malfunction(`misbehaves: ${what}: ${JSON.stringify(sample)}`);
  }
}

/** The working directory for a group, with one configuration of each member. */
export function contentsOf(group: readonly Member[], pick: (member: Member) => Configuration): Contents {
  return {
    files: new Map(group.flatMap((member) => Object.entries(pick(member).files(member.prefix)))),
    states: group.map(({ state }) => state),
    directory: group[0] && pick(group[0]).directory,
    modules: group.flatMap((member) => pick(member).modules?.(member.prefix) ?? []),
    providers: group[0]?.subject.providers,
  };
}

function succeeded({ accounted, hasErrors }: Outcome): boolean {
  return accounted && !hasErrors;
}
