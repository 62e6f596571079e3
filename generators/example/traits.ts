import { CALLS } from "../../features/expressions.js";
import { sorted } from "../../features/traits.js";
import { type BlockSite, blocksOfStep, placeOf } from "../../hcl/edit/sites.js";
import { type EditedStep, editedSteps, type Made } from "../../hcl/edit/steps.js";
import { validityOf } from "../../hcl/edit/validity.js";
import { type Block, everyExprIn } from "../../hcl/tree/block.js";
import type { EditOf, ExampleScenario, Rewrite } from "../../model/scenario/example.js";
import { descendants } from "../../support/graph.js";
import { type Dictionary, lookup, uniqueBy } from "../../support/records.js";
import { pairName } from "./pairs.js";

// Where a generated scenario has a trait for the same thing, an example's has that name, so that each knows the other's defects.

/** Begins the trait of a rewritten place. */
export const EDIT_OF = "edit of ";

const OF_NAMES: Dictionary<string> = {
  data: "data-source",
  ephemeral: "ephemeral-resource",
  module: "child-module",
  import: "imported-object",
  removed: "removed-block",
  provider: "provider-alias",
  dynamic: "dynamic-block",
  ignore_changes: "ignore",
  destroy: "never-destroyed",
  "module.depends_on": "module-depends-on",
  "module.count": "module-count",
  "module.for_each": "module-for-each",
  "module.providers": "module-providers",
  "variable.ephemeral": "ephemeral-value",
  "output.ephemeral": "ephemeral-value",
  "variable.sensitive": "sensitive-call",
  "output.sensitive": "sensitive-call",
  "variable.deprecated": "deprecated-value",
  "output.deprecated": "deprecated-value",
};

/** The nested blocks and arguments that are the language's own. */
const META =
  /^(count|for_each|depends_on|dynamic|provisioner|validation|\w+condition|action_trigger|identity|on_failure|when|create_before_destroy|prevent_destroy|destroy|ignore_changes|replace_triggered_by|enabled)$/;

const [UNKNOWN, SENSITIVE, EPHEMERAL, NULL] = ["unknown", "sensitive-call", "ephemeral-value", "null"];

const [DEPRECATED, MARKED] = ["deprecated-value", "marked-value"];

const OF_REWRITES: Partial<Record<Rewrite, readonly string[]>> = {
  local: ["through-local"],
  variable: ["through-variable"],
  constant: ["through-variable", "constant-variable"],
  environment: ["through-variable", "variable-from-environment"],
  "module-output": ["through-module"],
  function: [`${CALLS}provider::planfuzz::echo`],
  deprecated: [DEPRECATED, MARKED],
  "typed-unknown": [UNKNOWN],
  sensitive: [SENSITIVE, MARKED],
  "sensitive-unknown": [SENSITIVE, MARKED, UNKNOWN],
  ephemeral: [EPHEMERAL, MARKED],
  "ephemeral-unknown": [EPHEMERAL, MARKED, UNKNOWN],
  "typed-null": [NULL],
  "unknown-null": [NULL, UNKNOWN],
  "sensitive-null": [NULL, SENSITIVE, MARKED],
  another: ["another-value"],
  ...Object.fromEntries(
    ["text", "number", "bool", "empty-list", "empty-map", "in-list", "in-map"].map((as) => [as, ["another-type"]]),
  ),
  ...Object.fromEntries(["no-variable", "no-resource", "no-attribute"].map((as) => [as, ["missing-name"]])),
};

const OF_BLOCK_EDITS: Dictionary<string> = {
  remove: "removed-resource",
  postpone: "added-block",
  drop: "missing-block",
  repeat: "repeated-block",
};

const OF_FLAGS: Dictionary<string> = {
  "-destroy": "destroy",
  "-refresh-only": "refresh-only",
  "-refresh": "no-refresh",
  "-target": "targeted",
  "-exclude": "excluding",
  "-replace": "replace-option",
};

/** What an example has, where it is edited, and how. */
export function exampleTraits(scenario: ExampleScenario): string[] {
  const blocks = scenario.steps.flatMap(blocksOfStep);
  const edited = editedSteps(scenario);
  const places = edited.flatMap(({ made }) =>
    made.flatMap((one) => ("place" in one.site || validityOf(one) !== "valid" ? EDIT_OF + placeOf(one.site) : [])),
  );
  return sorted([
    ...blocks.flatMap(constructsIn),
    // An edit may bring a resource of its own.
    (hasSeveralResources(blocks) || hasSeveralResources(edited.flatMap(blocksOfStep))) && "several-resources",
    ...places,
    ...causesIn(scenario),
  ]);
}

/**
 * Those that a finding is known by. A rewritten place stands for the constructs around it. The function that panics says
 * where, and is the same for any mark.
 */
export function tellingTraits(scenario: ExampleScenario, isPanic: boolean): string[] {
  const all = exampleTraits(scenario);
  const places = all.filter((trait) => trait.startsWith(EDIT_OF));
  if (isPanic) return causesIn(scenario).filter((trait) => ![SENSITIVE, EPHEMERAL, DEPRECATED].includes(trait));
  return places.length > 0 ? sorted([...causesIn(scenario), ...places]) : all;
}

/** The traits that say what is done to an example, wherever that is. */
export function causesIn(scenario: ExampleScenario): string[] {
  const steps = editedSteps(scenario);
  return sorted([
    ...steps.flatMap(({ made }) => made.flatMap(traitsOfMade)),
    ...steps.flatMap(modesOf),
    ...scenario.edits.flatMap((edit) =>
      edit.kind === "wrap" ? traitsOfWrap(edit) : edit.kind === "json" && "json-syntax",
    ),
  ]);
}

/** Each edit with its place, and each construct with each plan option or event that it meets. */
export function pairsTried(scenario: ExampleScenario): string[] {
  const constructs = sorted(scenario.steps.flatMap(blocksOfStep).flatMap(constructsIn));
  return editedSteps(scenario).flatMap((step) => [
    ...step.made.map(({ edit, site }) => pairName(edit, placeOf(site))),
    ...modesOf(step).flatMap((mode) => constructs.map((construct) => `${construct} under ${mode}`)),
  ]);
}

function hasSeveralResources(blocks: readonly BlockSite[]): boolean {
  const resources = blocks.filter(({ block }) => block.type === "resource" || block.type === "data");
  return uniqueBy(resources, ({ at }) => at.file + at.block).length > 1;
}

function constructsIn({ block: top }: BlockSite): string[] {
  const named = (name: string): string => lookup(OF_NAMES, name) ?? name.replaceAll("_", "-");
  const inner = descendants<Block>(top, ({ blocks }) => blocks).flatMap((block) => [
    ...(block === top ? [] : [block.type]),
    ...block.attributes.map(({ name }) => name),
  ]);
  const isReference = everyExprIn(top).some((expr) => expr.kind === "reference" && expr.root.includes("_"));
  return [
    ...(["resource", "terraform", "locals", "variable"].includes(top.type) ? [] : [named(top.type)]),
    ...inner.flatMap((name) => lookup(OF_NAMES, `${top.type}.${name}`) ?? (META.test(name) ? named(name) : [])),
    ...(top.type === "check" && inner.includes("data") ? ["scoped-check"] : []),
    ...(top.type === "resource" && isReference ? ["reference"] : []),
  ];
}

export function traitsOfMade({ edit }: Made): readonly string[] {
  if (edit.kind === "rewrite") return OF_REWRITES[edit.as] ?? [edit.as];
  if (edit.kind !== "set") return [lookup(OF_BLOCK_EDITS, edit.kind) ?? edit.kind];
  return edit.setting === "destroy-provisioner" ? ["provisioner", "when"] : [edit.setting];
}

function modesOf({ plan = [], event }: EditedStep): string[] {
  return [
    ...plan.flatMap((flag) => lookup(OF_FLAGS, flag.replace(/=.*/s, "")) ?? []),
    ...(event && event !== "exist" ? [event] : []),
  ];
}

function traitsOfWrap({ by, instances }: EditOf<"wrap">): (string | false)[] {
  return [
    "child-module",
    by !== "call" && `module-${by.replace("_", "-")}`,
    instances === 0 && "empty-module",
    instances > 1 && "several-module-instances",
  ];
}
