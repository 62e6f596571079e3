import fc from "fast-check";
import type { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import { isOffline, type Provider, providerTitle } from "../../engine/install/providers.js";
import { passedEnvironment } from "../../engine/process/environment.js";
import { schemasOf } from "../../engine/process/provider-schemas.js";
import type { Workspace } from "../../engine/process/workspace.js";
import type { Feature } from "../../features/features.js";
import { caseOf, sampleOnce } from "../../generators/arbitrary.js";
import { providerScenarios } from "../../generators/hinted/provider.js";
import { strayFromHints } from "../../hints/fit.js";
import { FUZZED } from "../../hints/hint.js";
import { Json } from "../../hints/json.js";
import { learnHints } from "../../hints/learn/learn.js";
import type { Create } from "../../hints/learn/trials.js";
import { type Hints, loadHints } from "../../hints/load.js";
import { isAtLeast, releaseName } from "../../model/release.js";
import { unlessEmpty } from "../../model/scenario/removal.js";
import type { ProviderScenario, Scenario } from "../../model/scenario/scenario.js";
import { type ResourceScenario, SEQUELS, type Sequel, sequelsOf } from "../../model/scenario/scenario.js";
import { schemaOf } from "../../model/scenario/schemas.js";
import type { Schema } from "../../model/values/schema.js";
import { upgradeIsQuiet } from "../../properties/upgrade/upgrade-is-quiet.js";
import { someOf } from "../../reports/text.js";
import { InputError } from "../../support/errors.js";
import { type Dictionary, groupBy, lookup, memoized } from "../../support/records.js";
import { withBaseline } from "../baseline.js";
import { targetFlags } from "../flags.js";
import type { OpenOptions, TargetOptions } from "../options.js";
import { type CaseResult, type JudgeOptions, type Procedure, runCases } from "../run-cases.js";
import { syntheticTarget } from "../synthetic/target.js";
import type { Target } from "../target.js";
import { NEEDS_UPGRADE } from "../target.js";
import { batchSizeFor } from "./batch-size.js";
import { earlierBuild, fittedTo } from "./earlier.js";
import { Importer, noteIds } from "./life/importers.js";
import type { Build } from "./prepare.js";
import { buildFor, type Configured, prepareForProvider } from "./prepare.js";
import { sharingBatches } from "./shared-batches.js";
import { isNamedByUs, lostName, Singletons } from "./singletons.js";
import { creatingOn } from "./trials.js";
import { withErrorsOnValidInput } from "./valid-input.js";
import { leftByDelete, verdictOn } from "./verdict.js";

/** A real provider's batches are slow, and its findings are told by their place, so they need not be the very smallest. */
const SHRINK_BUDGET = 3;
/** With `--upgrade-from`, one in this many of each type's cases is an upgrade. */
const UPGRADE_EVERY = 4;
/** Of the objects that are updated, one in this many has the destroy stage. That is costly, and seldom depends on values. */
const DESTROY_EVERY = 3;
const LIFE: readonly Sequel[] = SEQUELS.filter((one) => one !== "upgrade");

export const PROVIDER_FEATURES: readonly Feature[] = [
  "ignore",
  "unknowns",
  "third-step",
  "create-before-destroy",
  "changing-ignores",
  "replace-option",
  "path-spellings",
  "sensitive-values",
  "untyped-unknowns",
  "refined-unknowns",
  "null-elements",
  "dynamic-blocks",
  "write-only",
  "odd-strings",
];

/** A real provider's own resource types, with values from its hints. */
export async function providerTarget(pool: WorkspacePool, provider: Provider, options: OpenOptions): Promise<Target> {
  requireConsent(provider, options);
  const { release } = pool.engine;
  if (!isAtLeast(release, "1.4.0")) {
    throw new InputError(`${releaseName(release)} is too old for a real provider's scenarios, which need 1.4 or later`);
  }
  const offered = await pool.use((workspace) => schemasOf(provider, workspace, options.signal));
  // The file may be a pipe, so it is read once.
  const file = options.hints === undefined ? undefined : Json.read(options.hints, false);
  const given = await loadHints(file, { provider: provider.product, ...offered });
  const wanted = typesToFuzz(provider, given.schemas, given, options.resources);
  const batchSize = batchSizeFor(provider.product, [given.providerConfig, passedEnvironment(options.passEnv)]);
  const importerOf = memoized(() => new Importer());
  const { source, signal } = options;
  const creating = (sofar: Hints): Create =>
    creatingOn(
      pool,
      { provider, schemas: offered.schemas, hints: sofar, importerOf },
      options.batchSize ?? batchSize,
      signal,
    );
  // A stored scenario has all that it needs, so only new cases are worth making objects for.
  const teachers = {
    provider,
    offered,
    file,
    source,
    pool,
    signal,
    creating: options.generates ? creating : undefined,
  };
  const { hints, remarks, hopeless } = await learnHints({ ...teachers, types: wanted });
  if (hopeless.length === wanted.length)
    throw new InputError(
      `no object could be created. Check the provider's settings${source ? "" : ", or give its repository as --source"}.\n${remarks.join("\n")}`,
    );
  const own = { provider: provider.product, schemas: hints.schemas, hints };
  const isShared = !isOffline(provider.product);
  const possible = wanted.filter((type) => !hopeless.includes(type));
  const unnamed = possible.filter(
    (type) => isShared && !isNamedByUs(caseOf(providerScenarios([], { ...own, types: [type], isBare: true }), type, 0)),
  );
  const leftOut = options.resources?.length || given.types.length > 0 ? [] : unnamed;
  const types = possible.filter((type) => !leftOut.includes(type));
  const aboutUnnamed = `No name of planfuzz's tells the objects of ${someOf(unnamed)} from the server's own, which they may overwrite and remove.`;
  if (types.length === 0) throw new InputError(`${aboutUnnamed} To fuzz such a type, name it with --resource`);
  const outcome =
    leftOut.length > 0
      ? "They are left out, unless --resource or the hints name them."
      : "Their cases run one at a time, until the server gives two of them different ids.";
  const singletons = new Singletons();
  const build = async (spec?: string): Promise<Build | undefined> =>
    spec === undefined ? undefined : earlierBuild(spec, provider, pool, options.signal);
  const [earlier, baseline] = [await build(options.upgradeFrom), await build(options.baseline)];
  const engine = syntheticTarget(pool);
  const configured: Configured = {
    provider,
    schemas: offered.schemas,
    hints,
    earlier,
    importerOf,
  };
  const judgeOn = (
    setUp: Configured,
  ): ((scenarios: readonly ResourceScenario[], judging?: JudgeOptions) => Promise<CaseResult[]>) => {
    const judge = sharingBatches(pool, options.batchSize ?? batchSize, (workspace, scenarios, judging) =>
      runOnBuilds(workspace, scenarios, setUp, singletons, judging),
    );
    return async (scenarios, judging) => {
      const run = (all: readonly ResourceScenario[]): Promise<CaseResult[]> =>
        isShared ? singletons.judge(all, (some) => judge(some, judging)) : judge(all, judging);
      return withErrorsOnValidInput(await run(scenarios), hints, run);
    };
  };
  const [judgeReal, judgeBaseline] = [judgeOn(configured), judgeOn({ ...configured, ...baseline })];
  const target: Target = {
    provider,
    flags: targetFlags(options, [provider]),
    features: PROVIDER_FEATURES,
    resourceTypes: { all: types, of: (scenario: ProviderScenario) => schemaOf(scenario, FUZZED).real ?? "" },
    remarks: [...remarks, ...(unnamed.length > 0 ? [`${aboutUnnamed} ${outcome}`] : [])],
    isUpgrade: earlier && ((scenario) => sequelsOf(scenario).includes("upgrade")),
    shrinkBudget: SHRINK_BUDGET,
    schemas: offered.schemas,
    batchSize: () => batchSize,
    generate(seed, number, features) {
      // The types take turns, from a start that the seed gives, so that even a short run tries them all.
      const start = sampleOnce(fc.nat(types.length), seed);
      const [type = "", round] = [types[(start + number) % types.length], Math.floor(number / types.length)];
      const draw = (sequels: readonly Sequel[], isBare?: boolean): ResourceScenario =>
        caseOf(providerScenarios(features, { ...own, types: [type], sequels, isBare }), seed, number);
      const upgrade = earlier && round % UPGRADE_EVERY === 0 && fittedTo(earlier, draw(["upgrade"]));
      if (upgrade) return [upgrade];
      // A type's first case shows the bugs that need no value, which no other bug can then hide.
      const scenario = draw(LIFE, round === (earlier ? 1 : 0));
      const isWhole = scenario.steps.length === 1 || round % DESTROY_EVERY === 0;
      const sequels = unlessEmpty(sequelsOf(scenario).filter((one) => isWhole || one !== "destroy"));
      return [{ ...(scenario as ProviderScenario), sequels }];
    },
    objection(scenario) {
      if (scenario.kind !== "provider" || scenario.provider !== provider.product) return engine.objection(scenario);
      // What was learnt is no bound, since a stored scenario may rest on what another run learnt. Nor are a replay's hints.
      const real = lookup(scenario.schemas, FUZZED)?.real;
      const isLearnt = real !== undefined && !given.types.includes(real);
      if (options.allowReal && isLearnt) return isShared ? lostName(scenario, hints) : undefined;
      if (options.allowReal && !options.generates) return undefined;
      return strayFromHints(scenario, hints) && strayFromHints(scenario, given);
    },
    doubt: (scenario) =>
      scenario.kind === "provider" && options.generates ? strayFromHints(scenario, hints) : undefined,
    disowns: ({ property }) => (property === upgradeIsQuiet.name && !earlier ? NEEDS_UPGRADE : undefined),
    judge: (scenarios, judging) =>
      scenarios.every((one) => one.kind === "provider")
        ? judgeReal(scenarios, judging)
        : engine.judge(scenarios, judging),
  };
  return withBaseline(
    target,
    baseline &&
      (async (scenarios, judging) => {
        // What the baseline has no type for, it can't have broken.
        const fitted = scenarios.map((one) => (one.kind === "provider" ? fittedTo(baseline, one) : undefined));
        const runnable = fitted.filter((one) => one !== undefined);
        const results = runnable.length > 0 ? await judgeBaseline(runnable, judging) : [];
        return fitted.map((one) => one && results.shift());
      }),
  );
}

/** An engine has one build of a provider at a time, so upgrades have a batch of their own. */
async function runOnBuilds(
  workspace: Workspace,
  scenarios: readonly ResourceScenario[],
  configured: Configured,
  singletons: Singletons,
  options?: JudgeOptions,
): Promise<CaseResult[]> {
  const results = new Map<Scenario, CaseResult>();
  for (const [build, alike] of groupBy(scenarios, (scenario) => buildFor(scenario, configured))) {
    const procedure: Procedure = {
      prepare: (scenario) => prepareForProvider(scenario, configured),
      judge(trace, scenario) {
        singletons.note(trace);
        noteIds(trace, configured.importerOf);
        workspace.settings.leftovers?.push(...leftByDelete(trace));
        return verdictOn(trace, scenario, build !== configured);
      },
      hasSecrets: true,
    };
    for (const result of await runCases(workspace, alike, procedure, options)) results.set(result.scenario, result);
  }
  return scenarios.map((scenario) => results.get(scenario) as CaseResult);
}

function requireConsent({ product }: Pick<Provider, "product">, { allowReal }: TargetOptions): void {
  if (allowReal || isOffline(product)) return;
  throw new InputError(
    `${product} is not known to be offline. planfuzz would create, change and destroy many objects with random ` +
      "values, in whatever system the provider reaches, and that may cost money. Point it at a test account or a " +
      "mock in a hints file, and pass --allow-real",
  );
}

function typesToFuzz(
  provider: Provider,
  schemas: Dictionary<Schema>,
  hints: Hints,
  named: readonly string[] = [],
): readonly string[] {
  const all = Object.keys(schemas);
  const stranger = named.find((type) => !lookup(schemas, type));
  if (stranger !== undefined) {
    const choices = all.length <= 20 ? `. It has ${all.join(", ")}` : "";
    throw new InputError(`${providerTitle(provider)} has no resource type "${stranger}"${choices}`);
  }
  if (all.length === 0) throw new InputError(`${providerTitle(provider)} has no resource types`);
  return [named, hints.types, all].find((types) => types.length > 0) ?? all;
}
