import { mapValues } from "../../support/records.js";
import { type ModuleTree, type Resource, treesIn } from "./module.js";
import { namedIn } from "./references.js";

// Expressions are searched as text. That can take a resource for volatile when it isn't, which only spares it a check.

const VOLATILE_CALL = /[$%]\{.*\b(timestamp|plantimestamp|uuid|bcrypt)\s*\(/s;
const TEMPLATE_CALL = /\btemplate(file|string)\s*\(/;

/**
 * The resources whose configuration can differ from one plan to the next, because it reaches a function such as
 * `timestamp()`: directly, or through locals, variables, outputs, other resources or one of the files in `templates`.
 */
export function volatileResources(root: ModuleTree, templates: readonly string[]): string[] {
  const calls = [VOLATILE_CALL, ...(templates.some((text) => VOLATILE_CALL.test(text)) ? [TEMPLATE_CALL] : [])];
  const named = treesIn(root).flatMap((tree) => namedIn(tree, plannedFrom));
  const callers = named.filter(({ expressions }) => expressions.some((text) => calls.some((call) => call.test(text))));
  const volatile = new Set(callers.map(({ address }) => address));
  // Iterating over a set also visits what is added on the way.
  for (const source of volatile) {
    for (const { address, sources } of named) if (sources.includes(source)) volatile.add(address);
  }
  return treesIn(root)
    .flatMap(({ module, prefix }) => module.resources.map(({ address }) => prefix + address))
    .filter((address) => volatile.has(address));
}

/** The arguments that decide the plan for an object that exists. */
function plannedFrom({ type, body, lifecycle, ignore = [] }: Resource): unknown {
  // A data source is read late when anything in its `depends_on` has a change.
  if (type.startsWith("data.")) return body;
  const triggers = [body.count, body.for_each, lifecycle.replace_triggered_by];
  if (ignore === "all") return triggers;
  const wholly = ignore.filter(({ length }) => length === 1).flat();
  const inert = ["lifecycle", "depends_on", "provisioner", "connection", ...wholly];
  return [triggers, mapValues(body, (json, name) => (inert.includes(name) ? undefined : json))];
}
