import { chmodSync } from "node:fs";
import { join } from "node:path";
import { TRIES } from "../campaign/run-stored.js";
import { type Provider, providerTitle } from "../engine/install/providers.js";
import type { Workspace } from "../engine/process/workspace.js";
import { paragraphs } from "../hcl/syntax.js";
import { writeFolder } from "../hcl/write/folder.js";
import type { Finding } from "../model/findings/result.js";
import type { Violation } from "../model/findings/violation.js";
import { isAtLeast, releaseName } from "../model/release.js";
import { BUILT_IN_SINCE, isBuiltIn } from "../model/scenario/built-in.js";
import type { Scenario } from "../model/scenario/scenario.js";
import type { StepTrace } from "../model/trace/trace.js";
import { renderIssueDraft } from "../reports/issue-draft.js";
import { EnvironmentError, InputError } from "../support/errors.js";
import { VERSION } from "../support/package.js";
import { blameOf } from "../targets/pick.js";
import { sameSymptom, violationOf } from "../triage/signatures/signature.js";
import { builtInForms } from "./built-in-forms.js";
import { detectionOf } from "./detection.js";
import { runScript, SCRIPT_FILE, type ScriptRun } from "./run-script.js";
import { plainCommands, type Reproduction, writeScript } from "./script.js";
import type { Form } from "./script-parts.js";
import { tryFolder, type Witnessed, writePin, writeSteps, writeTexts } from "./try-form.js";

export const DRAFT_FILE = "issue.md";
const LOG_FILE = "trace.log";

/** More than the engine commands that a script, with a `check` in it, runs for one step. */
const COMMANDS_A_STEP = 16;

const NEEDS: Readonly<Record<Form, string>> = {
  "built-in": "It needs nothing but the engine.",
  served: "It starts the test provider with `planfuzz serve`, so it needs planfuzz on `PATH` or named in `PLANFUZZ`.",
  provider: "Add the path of the provider's binary as a second argument.",
};

/** A folder in which `check` finds the violation. */
export interface Candidate {
  readonly dir: string;
  readonly reproduction: Reproduction;
}

/** Tries the forms of one defect, each in a folder under `scratch`. */
export class Exporter {
  private folders = 0;

  constructor(
    private readonly defect: Witnessed,
    private readonly workspace: Workspace,
    private readonly provider: Provider | undefined,
    private readonly scratch: string,
    private readonly limits: { readonly timeoutMs: number; readonly signal?: AbortSignal },
  ) {}

  /** The finished folder that needs the least. */
  async best(): Promise<Candidate> {
    const { defect } = this;
    const { release } = this.workspace.engine;
    const { scenario } = defect.witness;
    const own = await this.check(scenario, (violations) => violationOf(defect, violations));
    if (!own) {
      const [beside, flag] = this.provider ? [` with ${providerTitle(this.provider)}`, "--provider"] : ["", "--engine"];
      throw new InputError(
        `${defect.id} does not show on ${releaseName(release)}${beside}. Name another release with ${flag}`,
      );
    }
    const isSame = (other: Violation): boolean => isSameViolation(own.reproduction.violation, other);
    for (const form of isAtLeast(release, BUILT_IN_SINCE) ? builtInForms(scenario) : []) {
      const candidate = await this.check(form, (violations) => violations.find(isSame));
      if (candidate && candidate.reproduction.detection.kind !== "none" && (await this.finish(candidate)).shows)
        return candidate;
    }
    const { shows, output } = await this.finish(own);
    if (shows) return own;
    throw new EnvironmentError(
      `${defect.id} shows in planfuzz, but not in its script, which ends: ${output.slice(-500)}`,
    );
  }

  private async check(
    scenario: Scenario,
    pick: (violations: readonly Violation[]) => Violation | undefined,
  ): Promise<Candidate | undefined> {
    const { defect, workspace, provider, limits } = this;
    const dir = join(this.scratch, `form${++this.folders}`);
    const write = (violation: Violation): void =>
      writeSteps(dir, { ...defect, witness: { scenario, violation, hcl: [] } }, provider);
    write(defect.witness.violation);
    for (let tries = 0; tries < this.tries; tries++) {
      const { trace, violations, editedStates } = await tryFolder(dir, workspace, {
        providers: provider && [provider],
        signal: limits.signal,
      });
      const violation = pick(violations);
      if (!violation) continue;
      write(violation);
      const reproduction: Reproduction = {
        summary: defect.summary,
        flaky: defect.flaky,
        scenario,
        violation,
        detection: detectionOf(violation, trace.steps[violation.step] as StepTrace),
        release: workspace.engine.release,
        form: provider ? "provider" : isBuiltIn(scenario) ? "built-in" : "served",
        provider,
        editedStates,
        patienceSeconds: Math.ceil(limits.timeoutMs / 1000),
      };
      return { dir, reproduction };
    }
    return undefined;
  }

  /** Adds the script, runs it, and adds its log and the draft. */
  private async finish({ dir, reproduction }: Candidate): Promise<ScriptRun> {
    const { timeoutMs, signal } = this.limits;
    const whole = Math.min(timeoutMs * COMMANDS_A_STEP * reproduction.scenario.steps.length, 2 ** 31 - 1);
    const attempt = (): Promise<ScriptRun> =>
      runScript(dir, { engine: this.workspace.engine, provider: this.provider }, this.scratch, {
        timeoutMs: whole,
        signal,
      });
    writeTexts(dir, { [SCRIPT_FILE]: writeScript(reproduction) });
    chmodSync(join(dir, SCRIPT_FILE), 0o755);
    let run = await attempt();
    for (let tries = 1; tries < this.tries && !run.shows; tries++) run = await attempt();
    writeTexts(dir, { [LOG_FILE]: run.log, [DRAFT_FILE]: this.draft(reproduction, run.output) });
    return run;
  }

  private draft(reproduction: Reproduction, transcript: string): string {
    const { scenario, violation, release, form, provider } = reproduction;
    const { id, summary, note, flaky } = this.defect;
    const lastStep = transcript.split(/^=== (?:Step \d+|Result) ===$/m).at(-2) ?? "";
    const finding: Finding = {
      ...{ id, summary, note, flaky, violation, property: violation.property, engine: releaseName(release) },
      ...{ status: "new", hits: 1, case: null, file: null, reproduce: [] },
      ...blameOf(this.defect, provider),
      hcl: writeFolder(scenario).map(({ hcl }) => paragraphs([provider ? writePin(provider) : [], hcl])),
      output: lastStep.slice(lastStep.search(/^\$ /m)),
    };
    const exported = { script: SCRIPT_FILE, log: LOG_FILE, needs: NEEDS[form], commands: plainCommands(reproduction) };
    return renderIssueDraft(finding, { version: VERSION, exported });
  }

  private get tries(): number {
    return this.defect.flaky ? TRIES.flaky : 1;
  }
}

/** The same symptom in the same step, of the resource with the same label, and where it is an action, the same one. */
function isSameViolation(original: Violation, other: Violation): boolean {
  const labelOf = ({ resource }: Violation): string | undefined => resource?.split(".").at(-1);
  const actionOf = ({ property, observed }: Violation): unknown =>
    property === "matches-oracle" && typeof observed === "string" && observed;
  return (
    sameSymptom(original, other) &&
    original.step === other.step &&
    labelOf(original) === labelOf(other) &&
    actionOf(original) === actionOf(other)
  );
}
