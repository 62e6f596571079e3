import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type {
  BlockAddress,
  ExampleEdit,
  ExampleScenario,
  ExampleStep,
  ExprAddress,
  Rewrite,
} from "../../model/scenario/example.js";
import { SCHEMA_FILE } from "../../model/scenario/example.js";
import { descendants } from "../../support/graph.js";
import type { Dictionary } from "../../support/records.js";
import { groupBy, mapValues, uniqueBy, weaklyMemoized } from "../../support/records.js";
import { addressIn } from "../read/module.js";
import { paragraphs } from "../syntax.js";
import type { Block } from "../tree/block.js";
import type { Replacement } from "../tree/edit.js";
import { edited } from "../tree/edit.js";
import type { Expr } from "../tree/expr.js";
import { enclosed, operandsOf } from "../tree/expr.js";
import { parseFile } from "../tree/parse.js";

/** Declares what the rewritten expressions of its folder refer to. */
const HELPERS = "planfuzz_edits.tf";
const WRAPPED = "wrapped";

/** What stands for an expression, what that needs declared, and any other files. `name` is the edit's own. */
type Spelled = readonly [text: string, declared?: string, files?: Dictionary<string>];

const late = (name: string): string => `resource "terraform_data" "${name}" {}`;
const throughModule =
  (setting: string) =>
  (text: string, name: string): Spelled => [
    `module.${name}.value`,
    `module "${name}" {\n  source = "./${name}"\n  value  = ${text}\n}`,
    { [`${name}/main.tf`]: `variable "value" {}\n\noutput "value" {\n  value = var.value\n${setting}}\n` },
  ];

const REWRITES: Record<Rewrite, (text: string, name: string) => Spelled> = {
  local: (text, name) => [`local.${name}`, `locals {\n  ${name} = ${text}\n}`],
  variable: (text, name) => [`var.${name}`, `variable "${name}" {\n  default = ${text}\n}`],
  "module-output": throughModule(""),
  unknown: (text, name) => [`[${text}, null][terraform_data.${name}.id == "" ? 1 : 0]`, late(name)],
  "typed-unknown": (text, name) => [`(terraform_data.${name}.id == "" ? null : ${text})`, late(name)],
  sensitive: (text) => [`sensitive(${text})`],
  ephemeral: (text, name) => [`[${text}][var.${name}]`, `variable "${name}" {\n  default   = 0\n  ephemeral = true\n}`],
  deprecated: throughModule('\n  deprecated = "Old."\n'),
  null: () => ["null"],
  "typed-null": (text) => [`(true ? null : ${text})`],
  "unknown-null": (text, name) => [`(terraform_data.${name}.id == "" ? ${text} : null)`, late(name)],
  "sensitive-null": (text) => [`sensitive(true ? null : ${text})`],
  text: () => ['"text"'],
  number: () => ["-1.5"],
  bool: () => ["true"],
  "empty-list": () => ["[]"],
  "empty-map": () => ["{}"],
  "in-list": (text) => [`[${text}]`],
  "in-map": (text) => [`{ key = ${text} }`],
  "no-variable": () => ["var.missing"],
  "no-resource": () => ["terraform_data.missing.id"],
};

const parsed = weaklyMemoized((files: Dictionary<string>) =>
  Object.entries(files).flatMap(([path, text]) => (/\.(tf|tofu)$/.test(path) ? parseFile({ path, text }) : [])),
);

/** The top-level blocks of a step's files in native syntax. */
export function blocksOfStep({ files }: ExampleStep): { readonly at: BlockAddress; readonly block: Block }[] {
  return parsed(files).flatMap(({ blocks, file }) =>
    [...groupBy(blocks, addressIn)].flatMap(([address, same]) =>
      same.map((block, nth) => ({ at: { file: file.path, block: address, nth }, block })),
    ),
  );
}

/** The expressions of a step that can be rewritten: not a template's parts, nor a source or a type, which planfuzz reads itself. */
export function exprsOfStep(step: ExampleStep): { readonly at: ExprAddress; readonly expr: Expr }[] {
  const argumentsIn = (block: Block, route: string): [string, Expr][] => [
    ...block.attributes.map(({ name, value }): [string, Expr] => [route + name, value]),
    ...block.blocks.flatMap((inner) => argumentsIn(inner, `${route}${inner.type}.`)),
  ];
  return blocksOfStep(step).flatMap(({ at, block }) =>
    uniqueBy(block.type === "terraform" ? [] : argumentsIn(block, ""), ([argument]) => argument).flatMap(
      ([argument, value]) =>
        descendants(value, (one) => (one.kind === "template" ? [] : operandsOf(one)))
          .map((expr, part) => ({ at: { ...at, argument, part }, expr }))
          .filter(
            ({ expr }) =>
              !/^(module\.source|variable\.type)$/.test(`${block.type}.${argument}`) && expr.end > expr.start,
          ),
    ),
  );
}

/** The steps with all the edits made. */
export function editedSteps({ steps, edits }: ExampleScenario): ExampleStep[] {
  const length = Math.max(steps.length, ...edits.map((edit) => ("step" in edit ? edit.step + 1 : 0)));
  const instances = edits.find((edit) => edit.kind === "wrap")?.instances;
  return Array.from({ length }, (_, index) => {
    const own = steps[index] ?? { files: steps.at(-1)?.files ?? {} };
    const plan =
      edits.flatMap((edit) => (edit.kind === "plan" && edit.step === index ? [edit.flags] : []))[0] ?? own.plan;
    const step = { files: editedFiles(own, edits, index), plan, expect: edits.length === 0 ? own.expect : undefined };
    return instances === undefined ? step : wrapped(step, instances);
  });
}

function editedFiles(step: ExampleStep, edits: readonly ExampleEdit[], index: number): Dictionary<string> {
  const made = edits.flatMap((edit, number): [file: string, Replacement, Spelled?][] => {
    if (!("at" in edit) || edit.step > index) return [];
    const isIt = ({ at }: { at: BlockAddress }): boolean => isDeepStrictEqual(at, edit.at);
    if (edit.kind === "remove")
      return blocksOfStep(step)
        .filter(isIt)
        .map(({ block: { start, end } }) => [edit.at.file, { start, end, text: "" }]);
    return exprsOfStep(step)
      .filter(isIt)
      .map(({ expr }) => {
        const spelled = REWRITES[edit.as](
          /\n/.test(expr.text) || expr.kind === "conditional" ? enclosed(expr) : expr.text,
          `edit${number + 1}`,
        );
        return [edit.at.file, { start: expr.start, end: expr.end, text: spelled[0] }, spelled];
      });
  });
  const own = mapValues(step.files, (text, path) =>
    edited(
      { path, text },
      made.filter(([file]) => file === path).map(([, one]) => one),
    ),
  );
  const added = [...groupBy(made, ([file]) => dirname(file))].flatMap(([folder, all]) => {
    const declared = all.flatMap(([, , spelled]) => spelled?.[1] ?? []);
    const files = all.flatMap(([, , spelled]) => Object.entries(spelled?.[2] ?? {}));
    return [...(declared.length > 0 ? [[HELPERS, `${declared.join("\n\n")}\n`] as const] : []), ...files].map(
      ([path, text]) => [join(folder, path), text],
    );
  });
  return { ...own, ...Object.fromEntries(added) };
}

function wrapped({ files, plan }: ExampleStep, instances: number): ExampleStep {
  const moved = Object.entries(files).map(([path, text]) => [path === SCHEMA_FILE ? path : join(WRAPPED, path), text]);
  return {
    files: {
      "main.tf": `module "${WRAPPED}" {\n  source = "./${WRAPPED}"\n  count  = ${instances}\n}\n`,
      ...Object.fromEntries(moved),
    },
    plan: plan?.map((flag) => flag.replace(/^(-(target|exclude|replace)=)/, `$1module.${WRAPPED}[0].`)),
  };
}

/** Lines of HCL for people, a list for each step. */
export function describeExample(scenario: ExampleScenario): string[][] {
  return editedSteps(scenario).map(({ files, plan = [] }) => {
    const shown = Object.entries(files).filter(([, text]) => text.trim() !== "");
    const linesOf = ([path, text]: [string, string]): string[] => [
      ...(shown.length > 1 ? [`# ${path}`] : []),
      ...text
        .trim()
        .replace(/(\r?\n){3,}/g, "\n\n")
        .split(/\r?\n/),
    ];
    return paragraphs([plan.length > 0 ? [`# planned with ${plan.join(" ")}`] : [], ...shown.map(linesOf)]);
  });
}
