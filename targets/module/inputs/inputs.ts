import type { WorkspacePool } from "../../../engine/batch/workspace-pool.js";
import { type ModuleTarget, shapelessVariables } from "../../../generators/module/drawable.js";
import type { Guide, Start } from "../../../generators/module/guide.js";
import { sampleValues } from "../../../generators/module/input-drawer.js";
import { ReferenceGraph } from "../../../hcl/read/graph.js";
import type { ModuleTree } from "../../../hcl/read/module.js";
import { readVariables } from "../../../hcl/read/variables.js";
import type { Hints } from "../../../hints/hint.js";
import { VARIABLES } from "../../../hints/hint.js";
import { loadHints } from "../../../hints/load.js";
import { narrowedTo, withDerived } from "../../../hints/module.js";
import type { Folder } from "../../../loader/prepare.js";
import { fits } from "../../../loader/simulate.js";
import type { Expression } from "../../../model/scenario/expression.js";
import { childType, isComputed } from "../../../model/values/type.js";
import { someOf } from "../../../reports/text.js";
import { groupBy, lookup, mapValues, uniqueBy } from "../../../support/records.js";
import { suggestion } from "../../../support/suggestion.js";
import type { OpenOptions } from "../../options.js";
import { acceptedValues } from "./accepted.js";
import { shapesIn } from "./shapes.js";
import { converted, startsFor } from "./starts.js";
import { usesIn } from "./uses.js";

export interface ModuleInputs extends Required<ModuleTarget> {
  /** The user's hints alone. The others only guide the draw: what a module accepts is for the engine to say. */
  readonly own: Hints;
  /** What the user should know of the variables, a sentence each. */
  readonly remarks: readonly string[];
}

/** Learns from a module, the files beside it and the hints which values are worth trying. */
export async function inputsOf(
  dir: string,
  folder: Folder,
  pool: WorkspacePool,
  options: OpenOptions,
  moreStarts: readonly Start[] = [],
): Promise<ModuleInputs> {
  const { tree } = folder.first;
  const all = readVariables(tree.module.variables);
  const fields = mapValues(all.type.fields, (field, name) => (lookup(folder.fixed, name) ? undefined : field));
  const type = { ...all.type, fields };
  const written = await loadHints(options.hints, {
    schemas: { [VARIABLES]: { type: all.type } },
    addresses: folder.addresses,
    simulationProblem: (...place) => simulationProblem(folder, ...place),
  });
  const own = narrowedTo(type, written);
  const remarks = fixedVariables(folder, written);
  const examples = await startsFor(dir, type, (why) =>
    remarks.push(`No inputs are taken from a file that can't be read: ${why}`),
  );
  const declared = mapValues(all.defaults, (value, name) => converted(childType(all.type, name), value));
  // A variable that a private file sets does not have its default, and what it has must not come into a case.
  const isPreset = (name: string): boolean => folder.preset.includes(name);
  const defaults = mapValues(declared, (value, name) => (isPreset(name) ? undefined : value));
  const overridden = mapValues(declared, (value, name) => (isPreset(name) && lookup(fields, name) ? value : undefined));
  const starts = [
    ...uniqueBy([...moreStarts, ...examples]),
    ...(Object.keys(overridden).length > 0 ? [{ values: overridden, computed: [] }] : []),
  ];
  const heldFields = folder.first.pathFields;
  const shapes = shapesIn(tree, type, defaults, folder.prepared.schemas);
  const guide: Guide = {
    starts,
    uses: usesIn(tree),
    groups: groupsIn(tree),
    shapes,
    heldFields,
    shapeless: [],
    accepted: {},
  };
  const held = Object.entries(heldFields).flatMap(([name, all]) => all.map((field) => `${field} in var.${name}`));
  if (held.length > 0) remarks.push(`Left unset, since each reaches the path of a file: ${held.join(", ")}.`);
  const target = { variables: { type }, defaults, hints: withDerived(type, own, all.constraints), guide };

  const draw = (name: string, count: number): Expression[] => sampleValues(target, name, count);
  const { signal } = options;
  const isDrawn = (name: string): boolean =>
    own.of(VARIABLES).every((rule) => lookup(rule.children ?? {}, name)?.length !== 0);
  const drawn = folder.variables.filter(({ labels: [name = ""] }) => lookup(fields, name) && isDrawn(name));
  const accepted = await pool.use((workspace) => acceptedValues(tree.module, drawn, draw, workspace, signal));
  const shapeless = shapelessVariables(target, folder.preset);
  if (shapeless.length > 0) {
    const names = shapeless.map((name) => `var.${name}`).join(", ");
    remarks.push(`Held fixed, since no type, default, example or hint shows the shape of each: ${names}.`);
  }
  return { ...target, guide: { ...guide, accepted, shapeless }, own, remarks };
}

function fixedVariables({ fixed }: Folder, hints: Hints): string[] {
  const isHinted = (name: string): boolean => hints.of(VARIABLES).some(({ children = {} }) => lookup(children, name));
  const spell = (names: readonly string[]): string[] => names.map((name) => `var.${name}`);
  const hinted = spell(Object.keys(fixed).filter(isHinted));
  return [
    ...[...groupBy(Object.keys(fixed), (name) => lookup(fixed, name))].map(
      ([reason, names]) => `Held fixed, since each ${reason}: ${spell(names).join(", ")}.`,
    ),
    ...(hinted.length > 0 ? [`The hints for variables that are held fixed have no effect: ${someOf(hinted)}.`] : []),
  ];
}

function simulationProblem({ prepared }: Folder, type: string, attribute: string, json: unknown): string | undefined {
  if (!prepared.simulated) return undefined;
  const { schemas } = prepared.simulated;
  const fields = lookup(schemas, type)?.type.fields;
  if (!fields) return `the module has no ${type}.${suggestion(type, Object.keys(schemas))}`;
  const field = lookup(fields, attribute);
  if (!field || !isComputed(field))
    return `${type} computes no such attribute.${suggestion(attribute, Object.keys(fields))}`;
  if (attribute === "id" && !type.startsWith("data.")) return "each object needs an id of its own";
  return fits(field.type, json) ? undefined : "the value is not of the attribute's type";
}

/** For each block, the variables that reach it other than through another resource. */
function groupsIn(root: ModuleTree): string[][] {
  const values = new ReferenceGraph(root, () => []);
  const groups = new ReferenceGraph(root).named.map(({ sources }) => values.variablesBehind(sources));
  return uniqueBy(groups.filter(({ length }) => length > 1).map((group) => group.sort()));
}
