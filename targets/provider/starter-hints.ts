import { availableParallelism } from "node:os";
import { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import type { Engine } from "../../engine/install/locate.js";
import { locateProviders, type Provider } from "../../engine/install/providers.js";
import { passedEnvironment } from "../../engine/process/environment.js";
import { schemasOf } from "../../engine/process/provider-schemas.js";
import type { Hints } from "../../hints/hint.js";
import { Json } from "../../hints/json.js";
import { learnHints } from "../../hints/learn/learn.js";
import type { Create } from "../../hints/learn/trials.js";
import { loadHints } from "../../hints/load.js";
import { starterHints } from "../../hints/starter.js";
import type { Leftover } from "../../model/findings/result.js";
import type { TargetOptions } from "../options.js";
import { batchSizeFor } from "./batch-size.js";
import { Importer } from "./life/importers.js";
import { creatingOn } from "./trials.js";

/** The provider is configured, and makes objects, only with `allowReal`. */
export async function hintsForProvider(spec: string, options: TargetOptions, engine: Engine): Promise<string> {
  const [provider] = (await locateProviders([spec])) as [Provider];
  const { resources: named, source, allowReal, passEnv } = options;
  const leftovers: Leftover[] = [];
  return WorkspacePool.with(engine, { allowReal, passEnv, leftovers, jobs: availableParallelism() }, async (pool) => {
    const offered = await pool.use((workspace) => schemasOf(provider, workspace));
    const shipped = await loadHints(undefined, { provider: provider.product, ...offered });
    const types = Object.keys(shipped.schemas).filter((type) => named?.includes(type) ?? true);
    const file = options.hints === undefined ? undefined : Json.read(options.hints, false);
    const creating = (hints: Hints): Create =>
      creatingOn(
        pool,
        { provider, schemas: offered.schemas, hints, importerOf: () => new Importer() },
        batchSizeFor(provider.product, [hints.providerConfig, passedEnvironment(passEnv)]),
      );
    const { learnt, remarks } = await learnHints({
      provider,
      offered,
      file,
      types,
      source,
      pool,
      creating: allowReal ? creating : undefined,
    });
    const left = leftovers.map(
      ({ type, name, why, state }) => `${type} ${name} may remain: ${why}${state ? `. Its state is in ${state}` : ""}`,
    );
    const notes = [...remarks, ...left].map((note) => `// ${note.replace(/\s+/g, " ")}\n`);
    return notes.join("") + starterHints(shipped, named, learnt);
  });
}
