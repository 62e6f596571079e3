import { orInTemplate, placesReached } from "./flow.js";
import type { ModuleTree } from "./module.js";

const VOLATILE_CALL = /[$%]\{.*\b(timestamp|plantimestamp|uuid|bcrypt)\s*\(/s;

/**
 * The places whose configuration can differ from one plan to the next, because it reaches a function such as
 * `timestamp()`: directly, or through locals, variables, outputs, data sources or one of the files in `templates`.
 * What a managed resource passes on is for its plan to show.
 */
export function volatilePlaces(root: ModuleTree, templates: readonly string[]): string[] {
  const calls = orInTemplate(VOLATILE_CALL, templates);
  return placesReached(root, { calls, passes: ({ type }) => type.startsWith("data.") });
}
