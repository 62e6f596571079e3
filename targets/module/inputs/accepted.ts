import { setImmediate } from "node:timers/promises";
import type { Workspace } from "../../../engine/process/workspace.js";
import { type Block, blocksIn, unwrapped } from "../../../hcl/read/blocks.js";
import type { Module } from "../../../hcl/read/module.js";
import { traversalsIn } from "../../../hcl/read/traversals.js";
import { writeVariables } from "../../../hcl/write/config.js";
import { fingerprint } from "../../../hints/misfit.js";
import type { Expression } from "../../../model/scenario/expression.js";
import { type Dictionary, lookup, mapValues, uniqueBy } from "../../../support/records.js";

const CANDIDATES = 150;
/** Where more than this share pass, fresh values are worth the few that don't. */
const GOOD_ENOUGH = 0.95;

/**
 * Has the engine sort values by each variable's own validations, in one command. That reads any condition, where the
 * derived hints know only the common forms. Gives the values that passed, for the variables of which many did not.
 */
export async function acceptedValues(
  module: Module,
  variables: readonly Block[],
  draw: (name: string, count: number) => Expression[],
  workspace: Workspace,
  signal?: AbortSignal,
): Promise<Dictionary<readonly Expression[]>> {
  const locals = constantsOf(module);
  const validated = variables.flatMap((variable) => {
    const [name = ""] = variable.labels;
    const type = unwrapped(String(variable.body.type ?? "any"));
    const conditions = blocksIn(variable, "validation", 0)
      .map(({ body }) => String(body.condition))
      .filter((condition) => refersOnlyTo(condition, locals, name));
    // The candidates are one list, whose elements would all have to be of one type.
    if (conditions.length === 0 || /\bany\b/.test(type)) return [];
    return [{ name, type, conditions }];
  });
  const asked: ((typeof validated)[number] & { readonly candidates: readonly Expression[] })[] = [];
  for (const variable of validated) {
    // A signal is heard only between tasks.
    await setImmediate();
    signal?.throwIfAborted();
    asked.push({ ...variable, candidates: draw(variable.name, CANDIDATES) });
  }
  if (asked.length === 0) return {};

  const config = {
    locals,
    variable: Object.fromEntries(asked.map(({ name, type }) => [name, { type: `list(${type}\n)` }])),
    output: Object.fromEntries(
      asked.map(({ name, conditions }) => {
        const all = conditions.map((condition) => `try((${unwrapped(condition)}\n) == true, false)`).join(" && ");
        // The symbol of the outer `for` hides the real variables.
        return [name, { value: `\${[for var in [for one in var.${name} : { "${name}" = one }] : ${all}]}` }];
      }),
    ),
  };
  const lists = asked.map(({ name, candidates }) => [name, { kind: "sequence", items: candidates }]);
  const values = writeVariables({ kind: "mapping", entries: Object.fromEntries(lists) }, "pf0a1b2c3d");
  workspace.provider.serve([]);
  workspace.folder.load({
    files: new Map([
      ["main.tf.json", JSON.stringify(config)],
      ["candidates.auto.tfvars", `${values.join("\n")}\n`],
    ]),
  });
  // What the engine can't work out here gives no output, and is left to the cases.
  await workspace.run(["apply", "-auto-approve", "-no-color", "-lock=false"], { signal });
  const { outputs } = workspace.readState();
  const entries = asked.flatMap(({ name, candidates }) => {
    const passes = (lookup(outputs, name) as { value?: boolean[] } | undefined)?.value ?? [];
    const passed = candidates.filter((_, index) => passes[index]);
    return passed.length > CANDIDATES * GOOD_ENOUGH ? [] : [[name, uniqueBy(passed, fingerprint)]];
  });
  return Object.fromEntries(entries);
}

/** The locals that depend on nothing but each other. */
function constantsOf({ locals }: Module): Dictionary<unknown> {
  let constants = mapValues(locals, (json) =>
    /\b(file\w*|templatefile)\(/.test(JSON.stringify(json)) ? undefined : json,
  );
  for (;;) {
    const kept = mapValues(constants, (json) => (refersOnlyTo(json, constants) ? json : undefined));
    if (Object.keys(kept).length === Object.keys(constants).length) return kept;
    constants = kept;
  }
}

function refersOnlyTo(json: unknown, locals: Dictionary<unknown>, variable?: string): boolean {
  return (
    !JSON.stringify(json).includes("provider::") &&
    traversalsIn(json).every(({ names: [head, name = ""] }) =>
      head === "local" ? Object.hasOwn(locals, name) : head === "var" && name === variable,
    )
  );
}
