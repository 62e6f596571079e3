import { join } from "node:path";
import type { Provider } from "../../engine/install/providers.js";
import { providerFor } from "../../engine/install/providers.js";
import type { Workspace } from "../../engine/process/workspace.js";
import { filesOfTree, treesIn } from "../../hcl/read/module.js";
import { referencesOf } from "../../hcl/read/references.js";
import type { Requirement } from "../../hcl/read/requirements.js";
import { paragraphs, quote, writeArguments, writeBlock, writeObject } from "../../hcl/syntax.js";
import { blocksIn, itemsIn, sets, settingOf, stringsIn } from "../../hcl/tree/block.js";
import { writeVariables } from "../../hcl/write/config.js";
import { writeValue } from "../../hcl/write/value.js";
import { WRITES_FILES } from "../../loader/guards.js";
import type { Folder } from "../../loader/prepare.js";
import type { FolderStep } from "../../loader/step.js";
import type { Violation } from "../../model/findings/violation.js";
import { isAtLeast, releaseName } from "../../model/release.js";
import { holdsUnknown } from "../../model/scenario/expression.js";
import type { ModuleScenario } from "../../model/scenario/scenario.js";
import { asMapping } from "../../model/scenario/variables.js";
import { isComputed } from "../../model/values/type.js";
import { acceptsValid } from "../../properties/accepts-valid.js";
import { assertionsHold } from "../../properties/module/assertions-hold.js";
import { plausibleValue } from "../../provider/simulated/plausible.js";
import type { SimulatedProviders } from "../../provider/simulated/providers.js";
import { PROVIDER_REFUSES } from "../../provider/simulated/providers.js";
import { Simulator } from "../../provider/simulator.js";
import { InputError } from "../../support/errors.js";
import { lookup, uniqueBy } from "../../support/records.js";
import { redact } from "../../support/redact.js";

interface Shown {
  readonly id: string;
  readonly scenario: ModuleScenario;
  readonly violation: Violation;
}

/** The engine's `test` fails by itself at these. Any other violation needs a condition. */
const FAILS_BY_ITSELF = [acceptsValid.name, assertionsHold.name];
const SINCE = { terraform: "1.7.0", tofu: "1.8.0" };
const ASSERTIONS = /\.planfuzz\.hcl\.tf$|planfuzz\.outputs\.tf$/;

/** The text of a test file that has been seen to fail on the module. */
export async function writeModuleTest(
  shown: Shown,
  folder: Folder,
  workspace: Workspace,
  signal?: AbortSignal,
): Promise<string> {
  const { id, violation } = shown;
  const { release } = workspace.engine;
  const { reach, simulated, providers, steps } = folder.prepared;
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
  if (reach === "world")
    throw new InputError("the test is run to see it fail, and would act on the world. Pass --simulate");
  if (!isAtLeast(release, SINCE[release.product])) {
    throw new InputError(`${releaseName(release)} is too old for such a test: name ${SINCE[release.product]} or later`);
  }
  const leak = simulated && escapeFromMocks(folder);
  if (leak) throw new InputError(`a test of this module would reach a real provider: ${leak}`);
  const effect = effectOfApply(folder);
  const parts = [
    heading(shown, effect),
    ...(simulated ? mocks(folder, simulated) : []),
    ...runs(shown, condition, !effect && !shown.scenario.isOnlyPlanned),
  ];
  const text = `${paragraphs(parts).join("\n")}\n`;

  const [{ files, directory = "", modules } = folder.first.step] = steps;
  const own = Object.entries(files("")).filter(([path]) => !ASSERTIONS.test(path));
  workspace.provider.serve([
    { simulator: new Simulator({}), prefix: "", simulated: simulated?.with({ refuses: true }) },
  ]);
  workspace.folder.load({
    files: new Map([...own, [join(directory, "planfuzz.tftest.hcl"), text]]),
    directory,
    modules: modules?.(""),
    providers,
  });
  const { stdout, stderr } = await workspace.run(["test", "-no-color"], { signal });
  const sign = condition
    ? "Test assertion failed"
    : violation.about === PROVIDER_REFUSES
      ? `${violation.resource?.split(".").at(-1)}`
      : (violation.about ?? "");
  if (!stdout.includes("Failure!") || !(stdout + stderr).includes(sign)) {
    if (effect)
      throw new InputError(
        `a test can show ${id} only by an apply, which ${effect}. Keep its file, and \`replay\` that`,
      );
    const printed = redact(stdout + stderr, { ...workspace.settings.env, ...folder.prepared.secrets });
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

/** A test can mock only the providers of the root module. */
function escapeFromMocks({ first, providers }: Folder): string | undefined {
  const [own] = treesIn(first.tree)
    .slice(1)
    .flatMap(({ module }) => module.steering)
    .filter((block) => block.type === "provider" && itemsIn(block).length > 0);
  if (own) return `${own.file.path} configures one of its own`;
  const unnamed = providers.find((one) => !one.product.startsWith("hashicorp/") && namesOf(one, first).length === 0);
  return unnamed && `add ${unnamed.product} to its required_providers, so that the test can mock it`;
}

function namesOf(provider: Provider, { requirements }: FolderStep): Requirement[] {
  return requirements.filter(({ source }) => providerFor(source, [provider]));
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

/** The engine's mocks make up random strings and empty lists, so they get the values that the module reads. */
function mocks({ first, providers }: Folder, { schemas, given }: SimulatedProviders): string[][] {
  const read = referencesOf(filesOfTree(first.tree));
  const defaultsOf = (key: string): [string, string][] =>
    Object.entries(lookup(schemas, key)?.type.fields ?? {}).flatMap(([name, field]): [string, string][] => {
      const isSet = first.resources.some(({ type, block }) => type === key && sets(block, name));
      const isRead = read.some(
        ({ expr }) =>
          expr.text.startsWith(`${key}.`) && expr.steps.some((step) => "name" in step && step.name === name),
      );
      if (!isComputed(field) || isSet || !isRead || (name === "id" && !key.startsWith("data."))) return [];
      const owner = { type: key.replace(/^data\./, ""), serial: 1 };
      return [[name, writeValue(lookup(lookup(given, key) ?? {}, name) ?? plausibleValue(owner, name, field.type))]];
    });
  return providers.flatMap((provider) => {
    const blocks = Object.keys(schemas).flatMap((key) => {
      const [type, defaults] = [key.replace(/^data\./, ""), defaultsOf(key)];
      if (!type.startsWith(`${provider.name}_`) || defaults.length === 0) return [];
      return [
        writeBlock(`mock_${type === key ? "resource" : "data"} ${quote(type)}`, [
          `defaults = ${writeObject(defaults)}`,
        ]),
      ];
    });
    const named = namesOf(provider, first);
    return (named.length > 0 ? named : [{ name: provider.name, aliases: [] }]).flatMap(({ name, aliases }) => {
      const configured = first.tree.module.steering.filter(({ labels }) => labels[0] === name);
      const all = [
        ...aliases.map((one) => one.split(".")[1] ?? ""),
        ...stringsIn(configured.map((block) => settingOf(block, "alias"))),
      ];
      const settings = [[], ...uniqueBy(all).map((alias) => [`alias = ${quote(alias)}`])];
      return settings.map((own) => writeBlock(`mock_provider ${quote(name)}`, paragraphs([own, ...blocks])));
    });
  });
}
