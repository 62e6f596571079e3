import { isDeepStrictEqual } from "node:util";
import type { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import type { Provider } from "../../engine/install/providers.js";
import type { Feature } from "../../features/features.js";
import { caseOf } from "../../generators/arbitrary.js";
import { aimsIn } from "../../generators/module/goals.js";
import type { Guide, Start } from "../../generators/module/guide.js";
import { customaryVariables } from "../../generators/module/guide.js";
import { withoutFields } from "../../generators/module/input-drawer.js";
import { moduleScenarios } from "../../generators/module/scenario.js";
import { readVariables } from "../../hcl/read/variables.js";
import { strayInputs } from "../../hints/fit.js";
import { type Folder, prepareFolder } from "../../loader/prepare.js";
import { validationBy, withValues } from "../../loader/simulate.js";
import type { StepOptions } from "../../loader/step.js";
import { unmetConstraints } from "../../loader/versions.js";
import type { Expression } from "../../model/scenario/expression.js";
import type { ModuleScenario } from "../../model/scenario/scenario.js";
import { upgradeIsQuiet } from "../../properties/upgrade/upgrade-is-quiet.js";
import { InputError, NothingToFuzz } from "../../support/errors.js";
import { firstOf, lookup } from "../../support/records.js";
import { withBaseline } from "../baseline.js";
import { targetFlags } from "../flags.js";
import type { OpenOptions } from "../options.js";
import { syntheticTarget } from "../synthetic/target.js";
import { NEEDS_UPGRADE, type Target } from "../target.js";
import { ModuleCases } from "./cases.js";
import { changedSince } from "./changed.js";
import { coverageOf } from "./coverage.js";
import { possibleCures } from "./cures.js";
import { withEarlierVersion } from "./earlier.js";
import { ModuleIdentity } from "./identity.js";
import { inputsOf } from "./inputs/inputs.js";
import { startsFor } from "./inputs/starts.js";
import { paceFor } from "./size.js";
import { isForeseen, sketchOf } from "./sketch.js";

export const MODULE_FEATURES: readonly Feature[] = ["third-step", "null-elements", "odd-strings"];

/** A user's module, with generated values for the variables that are not held fixed. */
export async function moduleTarget(
  pool: WorkspacePool,
  dir: string,
  providers: readonly Provider[],
  options: OpenOptions,
): Promise<Target> {
  const { upgradeFrom } = options;
  const read = await readModuleFolder(dir, pool, providers, options);
  if (read.variables.length === 0) {
    const reasons = Object.entries(read.fixed).map(([name, reason]) => ` var.${name} ${reason}.`);
    throw new NothingToFuzz(
      `${dir} has no variable to fuzz.${reasons.join("")} \`planfuzz check ${dir}\` checks it as it is`,
    );
  }
  const earlierStarts: Start[] = [];
  const version = async (from: string | undefined, role: StepOptions["role"]): Promise<Folder | undefined> =>
    from === undefined
      ? undefined
      : withEarlierVersion(dir, from, async (old) => {
          // The users who upgrade have followed that version's examples.
          if (role === "upgraded")
            earlierStarts.push(...(await startsFor(old, readVariables(read.variables).type, () => {})));
          return readModuleFolder(old, pool, [...providers, ...read.providers], { ...options, role });
        });
  const [earlier, base] = [await version(upgradeFrom, "upgraded"), await version(options.baseline, "baseline")];
  if (upgradeFrom !== undefined && !earlier)
    throw new InputError(`--upgrade-from ${upgradeFrom}: that commit has no folder ${dir}`);
  // What decides where another version acts is not fuzzed either.
  const held = { ...read, fixed: { ...earlier?.first.steering, ...base?.first.steering, ...read.fixed } };
  const inputs = await inputsOf(dir, held, pool, options, earlierStarts);
  const validate = options.simulate ? validationBy(read.providers, pool) : undefined;
  const hinted = ({ prepared, ...rest }: Folder): Folder => ({
    ...rest,
    prepared: {
      ...prepared,
      simulated: prepared.simulated && withValues(prepared.simulated, inputs.own.simulated).with({ validate }),
    },
  });
  const folder = hinted(held);
  const unmet = unmetConstraints(folder, pool.engine.release);
  const cases = new ModuleCases(folder, inputs, unmet.length > 0, earlier);
  const identity = new ModuleIdentity(
    dir,
    read.first.variables.map(({ labels: [name = ""] }) => name),
  );
  const engine = syntheticTarget(pool);
  const { tree } = folder.first;
  const pace = paceFor(folder);
  const guide: Guide = {
    ...inputs.guide,
    aims: aimsIn(tree, base && changedSince(base.first.tree, tree)),
    carefulShare: pace.carefulShare,
    appliedShare: earlier || !cases.layout.isShared ? 1 : pace.appliedShare,
    traceable: Object.keys(cases.sinks),
  };
  const drawn = { ...inputs, guide };
  const target: Target = {
    flags: targetFlags(options, providers),
    features: MODULE_FEATURES,
    remarks: [
      ...unmet,
      ...inputs.remarks,
      ...(options.baseline !== undefined && !base
        ? [`The baseline ${options.baseline} has no such module, so nothing is inherited.`]
        : []),
    ],
    isUpgrade: earlier && (() => true),
    module: identity.path,
    coverage: coverageOf(folder, inputs),
    disowns: (defect) =>
      defect.property === upgradeIsQuiet.name && !earlier ? NEEDS_UPGRADE : identity.disowns(defect),
    possibleCures: (scenario: ModuleScenario, violation) => possibleCures(scenario, violation, drawn),
    foresees: (scenario: ModuleScenario, violation) =>
      pace.shrinkBudget !== undefined && isForeseen(scenario, violation, tree),
    batchSize: () => cases.batchSize,
    shrinkBudget: pace.shrinkBudget,
    sketch: (scenario: ModuleScenario, violation) =>
      sketchOf(scenario, violation, tree, customaryVariables(guide, inputs.defaults)),
    generate: (seed, number, features) => [caseOf(moduleScenarios(features, drawn, number), seed, number)],
    objection: (scenario) =>
      scenario.kind === "module"
        ? (strayInputs(scenario, inputs.own) ?? heldFieldIn(scenario, guide))
        : engine.objection(scenario),
    judge: (scenarios, judging) =>
      scenarios.every((one) => one.kind === "module")
        ? cases.judge(pool, scenarios, judging)
        : engine.judge(scenarios, judging),
    folder,
  };
  const baseline = base && new ModuleCases(hinted(base), inputs, unmet.length > 0);
  return withBaseline(
    target,
    baseline &&
      (async (scenarios, judging) =>
        scenarios.every((one) => one.kind === "module") ? baseline.judge(pool, scenarios, judging) : []),
  );
}

async function readModuleFolder(
  dir: string,
  pool: WorkspacePool,
  providers: readonly Provider[],
  options: OpenOptions & Pick<StepOptions, "role">,
): Promise<Folder> {
  const folder = await pool.use((workspace) => prepareFolder(dir, workspace, { ...options, providers }));
  if (folder.prepared.steps.length > 1) {
    throw new InputError(`${dir} holds step folders, and --module takes one module. \`check\` takes steps`);
  }
  return folder;
}

function heldFieldIn({ steps }: ModuleScenario, { heldFields = {} }: Guide): string | undefined {
  return firstOf(
    steps.flatMap(Object.entries<Expression>),
    ([name, value]) =>
      !isDeepStrictEqual(value, withoutFields(value, lookup(heldFields, name))) &&
      `it sets a part of var.${name} that reaches the path of a file`,
  );
}
