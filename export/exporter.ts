import { chmodSync } from "node:fs";
import { join } from "node:path";
import { TRIES } from "../campaign/run-stored.js";
import { type Provider, providerTitle } from "../engine/install/providers.js";
import { classify } from "../engine/parse/messages.js";
import type { Workspace } from "../engine/process/workspace.js";
import type { Witness } from "../model/findings/finding.js";
import type { Violation } from "../model/findings/violation.js";
import { sameSymptom } from "../model/findings/violation.js";
import { isAtLeast, releaseName } from "../model/release.js";
import { BUILT_IN_SINCE } from "../model/scenario/built-in.js";
import type { ResourceScenario } from "../model/scenario/scenario.js";
import { sequelsOf } from "../model/scenario/scenario.js";
import { says } from "../model/trace/message.js";
import type { StepTrace } from "../model/trace/trace.js";
import { matchesOracle } from "../properties/matches-oracle.js";
import { importRoundTrips } from "../properties/provider/import-round-trips.js";
import { EnvironmentError, InputError } from "../support/errors.js";
import type { Exportable } from "../targets/exported/folder.js";
import { violationOf } from "../triage/signatures/signature.js";
import { builtInForms } from "./built-in-forms.js";
import { detectionOf, importDetection } from "./detection.js";
import { draftOf } from "./draft.js";
import { writePackage } from "./package.js";
import { MOST_TRIES, type Reproduction, triesOf, usesPlanfuzz } from "./reproduction.js";
import { LOG_FILE, runScript, SCRIPT_FILE, type ScriptRun } from "./run-script.js";
import { writeScript } from "./script.js";
import { exportedSteps, servedSchemas } from "./steps.js";
import { tryFolder, tryScenario, type Witnessed, writeSteps, writeTexts } from "./try-form.js";

export const DRAFT_FILE = "issue.md";

/** More than the engine commands that a script, with a `check` in it, runs for one step. */
const COMMANDS_A_STEP = 16;

/** Whether an object that is imported differs from the one that was applied. */
export function isAboutImport({ scenario, violation }: Witness): boolean {
  return (
    sequelsOf(scenario).join() === "import" && violation.property === importRoundTrips.name && Boolean(violation.path)
  );
}

/** `check` gives no schemas to steps that declare no resource, and takes a cycle without a destroy for a mistake. */
export function isBeyondCheck(witness: Witnessed["witness"]): witness is Witness<ResourceScenario> {
  const { scenario, violation } = witness;
  if (scenario.kind === "example") return false;
  const message = classify(String(violation.observed));
  const isPlainCycle = says(message, "cycle") && !says(message, "cycle-with-destroy");
  return isPlainCycle || scenario.steps.some(({ mode }) => mode === "generating");
}

/** A folder that should show the violation. */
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
    const own = isAboutImport(defect.witness)
      ? this.imported()
      : await this.check(
          scenario,
          (violations) => violationOf(defect, violations),
          defect.flaky ? MOST_TRIES : TRIES.expected,
        );
    if (!own) throw this.absence();
    const isSame = (other: Violation): boolean => isSameViolation(own.reproduction.violation, other);
    // The built-in type's `output` only repeats its `input`.
    const pick = (violations: readonly Violation[]): Violation | undefined =>
      violations.find((one) => isSame(one) && one.path?.[0] !== "output") ?? violations.find(isSame);
    // A form is taken only if it shows the defect in far fewer tries than its script has.
    for (const form of isAtLeast(release, BUILT_IN_SINCE) && scenario.kind !== "example"
      ? builtInForms(scenario)
      : []) {
      const candidate = await this.check(form, pick, defect.flaky ? TRIES.flaky : 1);
      if (
        candidate &&
        candidate.reproduction.detection.kind !== "none" &&
        (await this.finish(candidate, TRIES.flaky)).shows
      )
        return candidate;
    }
    const { shows, output } = await this.finish(own);
    if (shows) return own;
    if (isAboutImport(defect.witness) && output.endsWith("does not show.")) throw this.absence();
    throw new EnvironmentError(
      `${defect.id} shows in planfuzz, but not in its script, which ends: ${output.slice(-500)}`,
    );
  }

  private absence(): InputError {
    const [beside, flag] = this.provider ? [` with ${providerTitle(this.provider)}`, "--provider"] : ["", "--engine"];
    const engine = releaseName(this.workspace.engine.release);
    return new InputError(`${this.defect.id} does not show on ${engine}${beside}. Name another release with ${flag}`);
  }

  private async check(
    scenario: Exportable,
    pick: (violations: readonly Violation[]) => Violation | undefined,
    mostTries: number,
  ): Promise<Candidate | undefined> {
    const { workspace, provider, limits } = this;
    const { witness } = this.defect;
    const dir = join(this.scratch, `form${++this.folders}`);
    this.write(dir, scenario, witness.violation);
    for (let tries = 0; tries < mostTries; tries++) {
      const { trace, violations, editedStates } =
        isBeyondCheck(witness) && !provider && servedSchemas(scenario)
          ? await tryScenario(witness, workspace, limits.signal)
          : await tryFolder(dir, workspace, { providers: provider && [provider], signal: limits.signal });
      const violation = pick(violations);
      if (!violation) continue;
      const detection = detectionOf(violation, trace.steps[violation.step] as StepTrace);
      return this.candidate(dir, { scenario, violation, detection, editedStates });
    }
    return undefined;
  }

  /** `check` runs only the steps, so for an import that follows them, the script alone tells. */
  private imported(): Candidate {
    const { scenario, violation } = this.defect.witness;
    const seen = { scenario, violation, detection: importDetection(violation), editedStates: [] };
    return this.candidate(join(this.scratch, "imported"), seen);
  }

  private candidate(
    dir: string,
    seen: Pick<Reproduction, "scenario" | "violation" | "detection" | "editedStates">,
  ): Candidate {
    const { defect, workspace, provider, limits } = this;
    this.write(dir, seen.scenario, seen.violation);
    const reproduction: Reproduction = {
      ...seen,
      summary: defect.summary,
      flaky: defect.flaky,
      release: workspace.engine.release,
      form: provider ? "provider" : servedSchemas(seen.scenario) ? "served" : "built-in",
      provider,
      patienceSeconds: Math.ceil(limits.timeoutMs / 1000),
    };
    return { dir, reproduction };
  }

  private write(dir: string, scenario: Exportable, violation: Violation): void {
    writeSteps(dir, { ...this.defect, witness: { scenario, violation, hcl: [] } }, this.provider);
  }

  /** Adds the script, runs it, and adds its log and the draft. */
  private async finish({ dir, reproduction }: Candidate, mostTries = Infinity): Promise<ScriptRun> {
    const { timeoutMs, signal } = this.limits;
    const tries = Math.min(triesOf(reproduction) ?? 1, mostTries);
    const whole = Math.min(
      timeoutMs * COMMANDS_A_STEP * exportedSteps(reproduction.scenario).length * tries,
      2 ** 31 - 1,
    );
    writeTexts(dir, { [SCRIPT_FILE]: writeScript(reproduction) });
    chmodSync(join(dir, SCRIPT_FILE), 0o755);
    const binaries = { engine: this.workspace.engine, provider: this.provider };
    const run = await runScript(dir, binaries, this.scratch, { timeoutMs: whole, signal, tries });
    writeTexts(dir, { [LOG_FILE]: run.log, [DRAFT_FILE]: draftOf(this.defect, reproduction, run.output) });
    if (usesPlanfuzz(reproduction)) await writePackage(dir, this.scratch);
    return run;
  }
}

/** The same symptom in the same step, of the resource with the same label, and where it is an action, the same one. */
function isSameViolation(original: Violation, other: Violation): boolean {
  const labelOf = ({ resource }: Violation): string | undefined => resource?.split(".").at(-1);
  const actionOf = ({ property, facts }: Violation): unknown => property === matchesOracle.name && facts?.action;
  return (
    sameSymptom(original, other) &&
    original.step === other.step &&
    labelOf(original) === labelOf(other) &&
    actionOf(original) === actionOf(other)
  );
}
