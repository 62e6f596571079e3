import { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import { locateEngines } from "../../engine/install/locate.js";
import { locateProviders } from "../../engine/install/providers.js";
import { writeModuleTest } from "../../export/test-files/tftest.js";
import { expressionOf } from "../../model/scenario/variables.js";
import { openTarget } from "../../targets/pick.js";
import { TOFU } from "../engines.js";
import { folderOf } from "../folder.js";

/** Opens a module, given as its files or its `main.tf`. */
export async function withModule(files, { engine = TOFU, providers = [], ...options }, work) {
  const module = options.module ?? folderOf(typeof files === "string" ? { "main.tf": files } : files);
  const [located] = await locateEngines([engine]);
  const named = await locateProviders(providers);
  return WorkspacePool.with(located, options, async (pool) =>
    work(await openTarget(pool, named, { ...options, module }), pool),
  );
}

/** Runs cases as one batch. A case is its variables, or a list of those for its steps. */
export function judged(files, cases, options = {}) {
  const scenarioOf = (steps) => ({
    kind: "module",
    variables: { kind: "object", fields: {} },
    steps: [steps].flat().map((values) => expressionOf(values).entries),
  });
  return withModule(files, options, (target) => target.judge(cases.map(scenarioOf)));
}

/** What became of each case, in a few words. */
export function outcomes(results) {
  return results.map(({ violations, rejection }) => {
    const broken = violations.map(
      ({ property, resource, path = [] }) => `${property} ${[resource, ...path].join(".")}`,
    );
    return broken.join(", ") || (rejection ? "rejected" : "passed");
  });
}

export const variable = (name, type, fallback, condition) =>
  [
    `variable "${name}" {\n  type = ${type}`,
    fallback === undefined ? "" : `  default = ${fallback}`,
    condition ? `  validation {\n    condition = ${condition}\n    error_message = "No."\n  }` : "",
    "}\n",
  ].join("\n");

/** The test file for the first violation of a case. */
export async function testFileFor(steps, options) {
  const [{ scenario, violations }] = await judged({}, [steps], options);
  return withModule({}, options, ({ folder }, pool) =>
    pool.use((workspace) => writeModuleTest({ id: "id", scenario, violation: violations[0] }, folder, workspace)),
  );
}
