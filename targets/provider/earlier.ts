import type { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import { locateProviders, type Provider } from "../../engine/install/providers.js";
import { schemasOf } from "../../engine/process/provider-schemas.js";
import { FUZZED } from "../../hints/hint.js";
import { editResource } from "../../model/scenario/edit.js";
import { mapChildExpressions } from "../../model/scenario/expression.js";
import type { ResourceScenario } from "../../model/scenario/scenario.js";
import { schemaOf } from "../../model/scenario/schemas.js";
import { InputError } from "../../support/errors.js";
import { lookup } from "../../support/records.js";
import type { Build } from "./prepare.js";

/** The build that `--upgrade-from` or `--baseline` names, under the address of the one that is fuzzed. */
export async function earlierBuild(
  spec: string,
  { product, name }: Provider,
  pool: WorkspacePool,
  signal?: AbortSignal,
): Promise<Build> {
  const [found] = (await locateProviders([spec], undefined, signal)) as [Provider];
  if (found.name !== name)
    throw new InputError(`${spec} is a build of ${found.name}, and --provider names one of ${name}`);
  const provider = { ...found, product };
  const { schemas } = await pool.use((workspace) => schemasOf(provider, workspace, signal));
  return { provider, schemas };
}

/** A drawn scenario without the attributes that the earlier build lacks, unless that lacks one of its types. */
export function fittedTo({ schemas }: Build, scenario: ResourceScenario): ResourceScenario | undefined {
  if (Object.values(scenario.schemas).some(({ real = "" }) => !lookup(schemas, real))) return undefined;
  const { fields = {} } = lookup(schemas, schemaOf(scenario, FUZZED).real ?? "")?.type ?? {};
  return editResource(FUZZED, (resource) => ({
    ...resource,
    config: mapChildExpressions(resource.config, (child, name) => (lookup(fields, name) ? child : undefined)),
  }))(scenario);
}
