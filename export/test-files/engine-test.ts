import { join } from "node:path";
import type { Workspace } from "../../engine/process/workspace.js";
import type { Folder } from "../../loader/prepare.js";
import type { Release } from "../../model/release.js";
import { isAtLeast, releaseName } from "../../model/release.js";
import { Simulator } from "../../provider/simulator.js";
import { InputError } from "../../support/errors.js";
import type { Dictionary } from "../../support/records.js";
import { redact } from "../../support/redact.js";
import { escapeFromMocks } from "./mocks.js";

const SINCE = { terraform: "1.7.0", tofu: "1.8.0" };
const ASSERTIONS = /\.planfuzz\.hcl\.tf$|planfuzz\.outputs\.tf$/;

/** Refuses a module whose test could not be run here, or would touch anything real. */
export function requireTestable(folder: Folder, release: Release): void {
  const { reach, simulated } = folder.prepared;
  if (reach === "world")
    throw new InputError("the test is run before it is written, and would act on the world. Pass --simulate");
  if (!isAtLeast(release, SINCE[release.product])) {
    throw new InputError(`${releaseName(release)} is too old for such a test: name ${SINCE[release.product]} or later`);
  }
  const leak = simulated && escapeFromMocks(folder);
  if (leak) throw new InputError(`a test of this module would reach a real provider: ${leak}`);
}

/** What the engine's `test` prints for these files, by name, in a copy of the module. */
export async function runTestFiles(
  tests: Dictionary<string>,
  folder: Folder,
  workspace: Workspace,
  signal?: AbortSignal,
): Promise<string> {
  const { simulated, providers, steps, secrets } = folder.prepared;
  const [{ files, directory = "", modules } = folder.first.step] = steps;
  const own = Object.entries(files("")).filter(([path]) => !ASSERTIONS.test(path));
  const added = Object.entries(tests).map(([name, text]) => [join(directory, name), text] as const);
  workspace.provider.serve([
    { simulator: new Simulator({}), prefix: "", simulated: simulated?.with({ refuses: true }) },
  ]);
  workspace.folder.load({ files: new Map([...own, ...added]), directory, modules: modules?.(""), providers });
  const { stdout, stderr } = await workspace.run(["test", "-no-color"], { signal });
  return redact(stdout + stderr, { ...workspace.settings.env, ...secrets });
}
