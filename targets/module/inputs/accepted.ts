import { setImmediate } from "node:timers/promises";
import type { Workspace } from "../../../engine/process/workspace.js";
import type { Module } from "../../../hcl/read/module.js";
import { referencesOf } from "../../../hcl/read/references.js";
import { conditionsOf } from "../../../hcl/read/validations.js";
import { typeTextOf } from "../../../hcl/read/variables.js";
import { quote } from "../../../hcl/syntax.js";
import { type Block, callsTo } from "../../../hcl/tree/block.js";
import type { Expr } from "../../../hcl/tree/expr.js";
import { enclosed } from "../../../hcl/tree/expr.js";
import { writeVariables } from "../../../hcl/write/config.js";
import { textOfLines } from "../../../hcl/write/step.js";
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
    const type = typeTextOf(variable);
    const conditions = conditionsOf(variable).filter((condition) => refersOnlyTo(condition, locals, name));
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

  const config = [
    `locals {\n${Object.entries(locals)
      .map(([name, value]) => `${name} = ${enclosed(value)}\n`)
      .join("")}}`,
    ...asked.flatMap(({ name, type, conditions }) => {
      const all = conditions.map((condition) => `try(${enclosed(condition)} == true, false)`).join(" && ");
      // The symbol of the outer `for` hides the real variables.
      const passes = `[for var in [for one in var.${name} : { ${quote(name)} = one }] : ${all}]`;
      return [`variable ${quote(name)} {\ntype = list(${type}\n)\n}`, `output ${quote(name)} {\nvalue = ${passes}\n}`];
    }),
  ];
  const lists = asked.map(({ name, candidates }) => [name, { kind: "sequence", items: candidates }]);
  const values = writeVariables({ kind: "mapping", entries: Object.fromEntries(lists) }, "pf0a1b2c3d");
  workspace.provider.serve([]);
  workspace.folder.load({
    files: new Map([
      ["main.tf", textOfLines(config)],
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
function constantsOf({ locals }: Module): Dictionary<Expr> {
  let constants = locals;
  for (;;) {
    const kept = mapValues(constants, (value) => (refersOnlyTo(value, constants) ? value : undefined));
    if (Object.keys(kept).length === Object.keys(constants).length) return kept;
    constants = kept;
  }
}

function refersOnlyTo(expr: Expr, locals: Dictionary<Expr>, variable?: string): boolean {
  return (
    callsTo(/^provider::|file/, expr).length === 0 &&
    referencesOf(expr).every(({ names: [head, name = ""] }) =>
      head === "local" ? Object.hasOwn(locals, name) : head === "var" && name === variable,
    )
  );
}
