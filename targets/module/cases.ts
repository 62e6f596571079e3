import { randomBytes } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { runBatch } from "../../engine/batch/batch.js";
import type { PreparedCase, PreparedStep } from "../../engine/batch/prepared-case.js";
import type { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import type { Workspace } from "../../engine/process/workspace.js";
import { filesOfTree, repetitionOf, resourcesIn, sourceOf } from "../../hcl/read/module.js";
import { labelIn } from "../../hcl/tree/block.js";
import { VARIABLES } from "../../hints/hint.js";
import { ASSERTIONS_FILE } from "../../loader/assertions.js";
import type { Folder } from "../../loader/prepare.js";
import type { Expression } from "../../model/scenario/expression.js";
import type { ModuleScenario } from "../../model/scenario/scenario.js";
import { knownInputs } from "../../model/scenario/variables.js";
import type { Declared } from "../../model/trace/declared.js";
import { subjectOf } from "../../model/trace/message.js";
import type { FixedText, ModuleError, OffSwitch, Sink, SourceLine } from "../../model/trace/module.js";
import type { Failure, StepTrace, Trace } from "../../model/trace/trace.js";
import { judge, type Verdict } from "../../properties/judge.js";
import { upgradeIsQuiet, upgradeUpdates } from "../../properties/upgrade/upgrade-is-quiet.js";
import { SimulatedProviders } from "../../provider/simulated/providers.js";
import { descendants } from "../../support/graph.js";
import { type Dictionary, groupBy, lookup, mapValues, uniqueBy } from "../../support/records.js";
import { reportable } from "../reportable.js";
import type { CaseResult, JudgeOptions } from "../run-cases.js";
import { reachedIn } from "./coverage.js";
import { offSwitchOf, sinksIn } from "./effects.js";
import { ModuleErrors } from "./errors/errors.js";
import { fixedTextsIn } from "./fixed-texts.js";
import type { ModuleInputs } from "./inputs/inputs.js";
import { type Layout, layoutOf } from "./layout.js";
import { oneElementBetween } from "./removal.js";
import { batchSizeFor } from "./size.js";

const OTHER_LENGTHS = [2, 16];

const UPGRADE: readonly string[] = [upgradeIsQuiet.name, upgradeUpdates.name];

/** Runs a module's scenarios and judges them. With an `earlier` version, each first input is also upgraded from that. */
export class ModuleCases {
  readonly layout: Layout;
  readonly batchSize: number;
  /** Of the variables whose effect can be judged. */
  readonly sinks: Dictionary<readonly Sink[]>;
  private readonly errors: ModuleErrors;
  private readonly common: Omit<PreparedCase, "steps">;
  private readonly declared: Declared;
  private readonly sources: Dictionary<SourceLine>;
  private readonly offSwitch: OffSwitch | undefined;
  private readonly fixedTexts: readonly FixedText[];

  constructor(
    private readonly folder: Folder,
    private readonly inputs: ModuleInputs,
    hasOtherVersions: boolean,
    private readonly earlier?: Folder,
  ) {
    this.layout = layoutOf(earlier ? [folder, earlier] : [folder]);
    this.batchSize = this.layout.isShared ? batchSizeFor(earlier ? [folder, earlier] : [folder]) : 1;
    this.errors = new ModuleErrors(folder, inputs, hasOtherVersions);
    this.common = earlier ? forBoth(folder.prepared, earlier.prepared) : folder.prepared;
    const { tree, step } = folder.first;
    this.offSwitch = offSwitchOf(tree);
    this.fixedTexts = fixedTextsIn(tree);
    this.sources = Object.fromEntries(
      resourcesIn(tree).map(({ address, block }) => [address, sourceOf(tree, block, repetitionOf(block))]),
    );
    // A real provider may plan a known value for an unknown one.
    this.sinks = this.layout.isShared && !folder.prepared.reach ? sinksIn(tree) : {};
    const blocks = filesOfTree(tree).flatMap((file) => descendants(file, ({ blocks }) => blocks));
    const isAsserted =
      blocks.some(({ type }) => ["postcondition", "assert"].includes(type)) ||
      Object.keys(step.files("")).some((path) => ASSERTIONS_FILE.test(path.replace(/\.tf$/, "")));
    this.declared = {
      isValid: true,
      unsettled: inputs.hints.unsettled(VARIABLES),
      hasAssertions: isAsserted || undefined,
    };
  }

  async judge(
    pool: WorkspacePool,
    scenarios: readonly ModuleScenario[],
    options?: JudgeOptions,
  ): Promise<CaseResult[]> {
    const batches = this.batchSize > 1 ? [scenarios] : scenarios.map((scenario) => [scenario]);
    const runs = batches.map((batch) => pool.use((workspace) => this.run(workspace, batch, options), options));
    // Each must have ended, and destroyed its objects, before an error goes up.
    await Promise.allSettled(runs);
    return (await Promise.all(runs)).flat();
  }

  private async run(
    workspace: Workspace,
    scenarios: readonly ModuleScenario[],
    options?: JudgeOptions,
  ): Promise<CaseResult[]> {
    const cases = scenarios.map((scenario) => this.prepare(scenario));
    const upgrades = scenarios.map((scenario) => this.prepareUpgrade(scenario));
    const all = [...cases, ...upgrades.filter((one) => one !== undefined)];
    const traces: Trace[] = [];
    for (const batch of this.layout.isShared ? [all] : all.map((one) => [one])) {
      traces.push(...(await runBatch(workspace, batch, options)));
    }
    const secrets = { ...workspace.settings.env, ...this.common.secrets };
    const results: CaseResult[] = [];
    for (const [index, scenario] of scenarios.entries()) {
      const trace = await this.withLengthsTried(
        workspace,
        this.traced(traces[index] as Trace, scenario),
        scenario,
        options,
      );
      const upgrade = upgrades[index] && traces[all.indexOf(upgrades[index])];
      const verdict = withUpgrade(this.verdictOn(trace), upgrade);
      const derived = trace.steps.flatMap((step) => this.errors.derivedSecrets(step, scenario.steps[step.index] ?? {}));
      const hidden = derived.length === 0 ? secrets : { ...linesByName(derived), ...secrets };
      results.push({ scenario, ...reportable(verdict, trace, hidden, true), reached: reachedIn(trace, scenario) });
    }
    return results;
  }

  /** An error that comes with short and with long made-up lists too is not due to their length. */
  private async withLengthsTried(
    workspace: Workspace,
    trace: Trace,
    scenario: ModuleScenario,
    options?: JudgeOptions,
  ): Promise<Trace> {
    const errorsIn = ({ steps }: Trace): readonly ModuleError[] => steps.at(-1)?.module?.errors ?? [];
    let lasting = errorsIn(trace).filter(({ excuse }) => excuse?.cause === "simulated" && excuse.isOfLength);
    for (const listLength of OTHER_LENGTHS) {
      if (lasting.length === 0) return trace;
      const [other] = await runBatch(
        workspace,
        [{ ...this.prepare(scenario), simulated: this.common.simulated?.with({ listLength }) }],
        options,
      );
      const again = errorsIn(this.traced(other as Trace, scenario));
      lasting = lasting.filter((error) => isAmongErrors(again, error));
    }
    const blamed = (error: ModuleError): ModuleError =>
      error.excuse?.cause === "simulated" && isAmongErrors(lasting, error) ? { ...error, excuse: undefined } : error;
    return {
      ...trace,
      steps: trace.steps.map((step) => ({
        ...step,
        module: step.module && { ...step.module, errors: step.module.errors.map(blamed) },
      })),
    };
  }

  private prepare(scenario: ModuleScenario): PreparedCase {
    const { steps } = scenario;
    const suffix = freshSuffix();
    const prepared = steps.map((step, index) => ({
      ...this.step(this.folder, scenario.isOnlyPlanned && this.layout.isShared ? step : knownInputs(step), suffix),
      ...(scenario.isOnlyPlanned ? { isOnlyPlanned: true } : this.shortcuts(index > 0 && index === steps.length - 1)),
    }));
    return { ...this.common, steps: prepared, renamed: () => this.prepare(scenario) };
  }

  /** Leaves out the commands that can show little or nothing of a module: they are over half of a case's time. */
  private shortcuts(isLastEdit: boolean): Pick<PreparedStep, "isOnlyPlanned" | "skipsReplan"> {
    const { first, prepared } = this.folder;
    if (first.step.declared?.volatile?.length) return {};
    if (first.resources.length === 0) return { isOnlyPlanned: true };
    // A simulated provider applies what it planned, and then plans nothing.
    return prepared.simulated ? { isOnlyPlanned: isLastEdit, skipsReplan: true } : {};
  }

  /** Leaves out the optional variables that the earlier version lacks: its users can't have set them. */
  private prepareUpgrade({ steps: [first] }: ModuleScenario): PreparedCase | undefined {
    const { earlier, folder, inputs } = this;
    if (!earlier || !first) return undefined;
    const suffix = freshSuffix();
    const known = earlier.first.variables.map(({ labels }) => labels[0]);
    const isRequired = (name: string): boolean => lookup(inputs.variables.type.fields, name)?.presence === "required";
    const values = mapValues(knownInputs(first), (value, name) =>
      known.includes(name) || isRequired(name) ? value : undefined,
    );

    const steps = [
      this.step(earlier, values, suffix),
      { ...this.step(folder, values, suffix, { isUpgrade: true }), isOnlyPlanned: true },
    ];
    return { ...this.common, steps };
  }

  private step(version: Folder, values: Dictionary<Expression>, suffix: string, more?: Declared): PreparedStep {
    // The users of another version can't have set a variable that it lacks.
    const isLacking = (name: string): boolean =>
      lookup(this.inputs.variables.type.fields, name) !== undefined &&
      !version.first.variables.some((one) => labelIn(one) === name);
    const step = this.layout.step(
      version,
      mapValues(values, (value, name) => (isLacking(name) ? undefined : value)),
      suffix,
    );
    const mode = this.common.simulated ? "no-refresh" : step.mode;
    return { ...step, mode, declared: { ...step.declared, ...this.declared, ...more } };
  }

  private traced(trace: Trace, scenario: ModuleScenario): Trace {
    const { defaults, variables } = this.inputs;
    const given = scenario.steps;
    const steps = trace.steps.map((raw): StepTrace => {
      const [before, values = {}] = [given[raw.index - 1], given[raw.index]];
      const step = this.layout.seen(raw, values);
      const removal =
        before && oneElementBetween(variables.type, { ...defaults, ...before }, { ...defaults, ...values });
      // How an engine prints a plan is nothing that a module's author can mend.
      const plan = step.plan && { ...step.plan, text: undefined };
      const position = lookup({ ...defaults, ...values }, this.offSwitch?.variable ?? "");
      const isOff = position?.kind === "bool" && !position.value && !position.unknown;
      const isUnknown = (name: string): boolean => Boolean(scenario.isOnlyPlanned && lookup(values, name)?.unknown);
      const unknowns = mapValues(this.sinks, (sinks, name) => (isUnknown(name) ? sinks : undefined));
      return {
        ...step,
        plan,
        module: {
          errors: this.errors.of(step, values),
          sources: this.sources,
          fixedTexts: this.fixedTexts,
          removal,
          offSwitch: isOff ? this.offSwitch : undefined,
          unknowns,
        },
      };
    });
    return { ...trace, steps };
  }

  /** An error that the module is blamed for is an answer. After any other, the input counts as rejected. */
  private verdictOn(trace: Trace): Verdict {
    const { rejection, ...verdict } = judge(trace);
    const isBlamed = trace.steps.at(-1)?.module?.errors.some(({ excuse }) => !excuse);
    return { ...verdict, rejection: rejection && !isBlamed ? withCulprit(rejection) : undefined };
  }
}

/** Rejections are counted by summary, so it should say where a hint is wanted. */
export function withCulprit(failure: Failure): Failure {
  const culprit = subjectOf(failure);
  return culprit ? { ...failure, summary: `${failure.summary}: ${culprit}` } : failure;
}

/** All else that goes wrong in an upgrade is the earlier version's, or shows in the case itself. */
function withUpgrade(verdict: Verdict, upgrade: Trace | undefined): Verdict {
  if (!upgrade) return verdict;
  const { violations, applied, exempted } = judge(upgrade);
  const own = violations.filter(({ property }) => UPGRADE.includes(property));
  return {
    ...verdict,
    violations: [...own.map((violation) => ({ ...violation, step: 0 })), ...verdict.violations],
    applied: [...verdict.applied, ...applied.filter((name) => UPGRADE.includes(name))],
    exempted: uniqueBy([...verdict.exempted, ...exempted]),
  };
}

/** A state may hold the types and providers of either version. */
function forBoth(current: PreparedCase, earlier: PreparedCase): PreparedCase {
  const [a, b] = [current.simulated, earlier.simulated];
  return {
    ...current,
    schemas: { ...earlier.schemas, ...current.schemas },
    providers: uniqueBy([...(current.providers ?? []), ...(earlier.providers ?? [])], ({ product }) => product),
    secrets: mapValues({ ...earlier.secrets, ...current.secrets }, (_, name) =>
      [earlier, current].map(({ secrets = {} }) => lookup(secrets, name) ?? "").join("\n"),
    ),
    reach: earlier.reach === "world" ? earlier.reach : (current.reach ?? earlier.reach),
    simulated:
      a &&
      b &&
      new SimulatedProviders(
        uniqueBy([...a.sources, ...b.sources]),
        { ...b.schemas, ...a.schemas },
        { ...b.given, ...a.given },
        a.settings,
      ),
  };
}

function freshSuffix(): string {
  return `pf${randomBytes(4).toString("hex")}`;
}

function isAmongErrors(errors: readonly ModuleError[], { summary, source }: ModuleError): boolean {
  return errors.some((other) => other.summary === summary && isDeepStrictEqual(other.source, source));
}

function linesByName(texts: readonly (readonly [name: string, text: string])[]): Dictionary<string> {
  const groups = [...groupBy(texts, ([name]) => name)];
  return Object.fromEntries(groups.map(([name, all]) => [name, all.map(([, text]) => text).join("\n")]));
}
