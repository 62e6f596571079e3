import type { Workspace } from "../../engine/process/workspace.js";
import { filesOfTree } from "../../hcl/read/module.js";
import { paragraphs, quote, writeArguments, writeBlock } from "../../hcl/syntax.js";
import { blocksIn } from "../../hcl/tree/block.js";
import { writeVariables } from "../../hcl/write/config.js";
import { WRITES_FILES } from "../../loader/guards.js";
import type { Folder } from "../../loader/prepare.js";
import type { Violation } from "../../model/findings/violation.js";
import { releaseName } from "../../model/release.js";
import { holdsUnknown } from "../../model/scenario/expression.js";
import type { ModuleScenario } from "../../model/scenario/scenario.js";
import { asMapping } from "../../model/scenario/variables.js";
import { acceptsValid } from "../../properties/accepts-valid.js";
import { assertionsHold } from "../../properties/module/assertions-hold.js";
import { PROVIDER_REFUSES } from "../../provider/simulated/providers.js";
import { InputError } from "../../support/errors.js";
import { requireTestable, runTestFiles } from "./engine-test.js";
import { mocks } from "./mocks.js";

interface Shown {
  readonly id: string;
  readonly scenario: ModuleScenario;
  readonly violation: Violation;
}

/** The engine's `test` fails by itself at these. Any other violation needs a condition. */
const FAILS_BY_ITSELF = [acceptsValid.name, assertionsHold.name];
/** The text of a test file that has been seen to fail on the module. */
export async function writeModuleTest(
  shown: Shown,
  folder: Folder,
  workspace: Workspace,
  signal?: AbortSignal,
): Promise<string> {
  const { id, violation } = shown;
  const { release } = workspace.engine;
  const { simulated } = folder.prepared;
  const condition = violation.facts?.condition;
  if (!condition && !FAILS_BY_ITSELF.includes(violation.property)) {
    throw new InputError(
      `a test can't assert on the actions of a plan, so none can show ${id}. Keep its file, and \`replay\` that`,
    );
  }
  if (shown.scenario.steps.map(asMapping).some(holdsUnknown)) {
    throw new InputError(
      `a test's variables can't be unknown, so none can show ${id}. Keep its file, and \`replay\` that`,
    );
  }
  requireTestable(folder, release);
  const effect = effectOfApply(folder);
  const parts = [
    heading(shown, effect),
    ...(simulated ? mocks(folder, simulated) : []),
    ...runs(shown, condition, !effect && !shown.scenario.isOnlyPlanned),
  ];
  const text = `${paragraphs(parts).join("\n")}\n`;

  const printed = await runTestFiles({ "planfuzz.tftest.hcl": text }, folder, workspace, signal);
  const sign = condition
    ? "Test assertion failed"
    : violation.about === PROVIDER_REFUSES
      ? `${violation.resource?.split(".").at(-1)}`
      : (violation.about ?? "");
  if (!printed.includes("Failure!") || !printed.includes(sign)) {
    if (effect)
      throw new InputError(
        `a test can show ${id} only by an apply, which ${effect}. Keep its file, and \`replay\` that`,
      );

    throw new InputError(`the test for ${id} does not fail as it should on ${releaseName(release)}:\n${printed}`);
  }
  return text;
}

/** What an apply would do in the module's own folder that the run did not. No mock or override stops a provisioner. */
function effectOfApply({ first: { resources, tree }, prepared }: Folder): string | undefined {
  if (filesOfTree(tree).some(({ blocks }) => blocksIn(blocks, "provisioner").length > 0))
    return "would run the module's provisioners";
  const writes = !prepared.simulated && resources.some(({ type }) => WRITES_FILES.includes(type));
  return writes ? "would write and remove files in the module's folder" : undefined;
}

function heading({ id, violation: { property, symptom, resource } }: Shown, effect: string | undefined): string[] {
  const advice = `If the fix is to refuse this input, add ${effect ? "" : "`command = plan` and "}\`expect_failures\` to the last run.`;
  const lines = [
    `${id}: ${symptom}, at ${resource}.`,
    ...(effect ? [`It only plans, since an apply ${effect}.`] : []),
    ...(property === acceptsValid.name ? [advice] : []),
  ];
  return lines.map((line) => `# ${line.replace(/\s+/g, " ")}`);
}

function runs({ scenario, violation }: Shown, condition: string | undefined, mayApply: boolean): string[][] {
  const assertion = writeArguments([
    ["condition", condition ?? ""],
    ["error_message", quote(violation.symptom)],
  ]);
  const steps = scenario.steps.slice(mayApply ? 0 : violation.step, violation.step + 1);
  return steps.map((step, index) => {
    const variables = writeBlock("variables", writeVariables(asMapping(step)));
    const isAsserted = condition !== undefined && index === steps.length - 1;
    return writeBlock(
      `run "step_${index + 1}"`,
      paragraphs([mayApply ? [] : ["command = plan"], variables, isAsserted ? writeBlock("assert", assertion) : []]),
    );
  });
}
