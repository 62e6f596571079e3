import { join, relative } from "node:path";
import type { PreparedStep } from "../../engine/batch/prepared-case.js";
import { CASE_CALL } from "../../engine/parse/state.js";
import { filesOfTree, treesIn } from "../../hcl/read/module.js";
import { providerBlocksFor } from "../../hcl/read/requirements.js";
import { staticPath } from "../../hcl/read/static-path.js";
import { typeTextOf } from "../../hcl/read/variables.js";
import { quote, writeArguments, writeBlock, writeObject } from "../../hcl/syntax.js";
import { callsTo, labelIn, settingOf, settingsOf } from "../../hcl/tree/block.js";
import type { Expr } from "../../hcl/tree/expr.js";
import { truthOf } from "../../hcl/tree/expr.js";
import { writeVariables } from "../../hcl/write/config.js";
import { type Folder, withVariables } from "../../loader/prepare.js";
import { ALIASES_FILE, REQUIREMENTS_FILE } from "../../loader/step.js";
import { evaluate } from "../../model/scenario/evaluate.js";
import type { Expression } from "../../model/scenario/expression.js";
import type { Message } from "../../model/trace/message.js";
import type { StepTrace } from "../../model/trace/trace.js";
import type { Value } from "../../model/values/value.js";
import { type Dictionary, lookup, mapValues } from "../../support/records.js";

type Values = Dictionary<Expression>;

/** How the versions of a module stand in the working folder. */
export interface Layout {
  /** Whether cases can share an engine process. */
  readonly isShared: boolean;
  /** `suffix` ends the strings that must be unique. */
  step(version: Folder, values: Values, suffix: string): PreparedStep;
  /** What a step would have shown with the module as the root module. */
  seen(step: StepTrace, values: Values): StepTrace;
}

const OUTPUTS = "outputs";

/** `versions` has the current one first. */
export function layoutOf(versions: readonly [Folder, ...Folder[]]): Layout {
  return versions.every(canBeCalled) ? asCalls(versions) : AS_ROOT;
}

const stepOf = ({ prepared }: Folder): PreparedStep => prepared.steps[0] as PreparedStep;
const linesOf = (entries: Values, suffix: string): string[] => writeVariables({ kind: "mapping", entries }, suffix);

const AS_ROOT: Layout = {
  isShared: false,
  step: (version, values, suffix) =>
    withVariables(stepOf(version), "generated.auto.tfvars", `${linesOf(values, suffix).join("\n")}\n`),
  seen: (step) => step,
};

/** Not if it acts on the world, needs to be the root module, or has files that its copies would share or list. */
function canBeCalled({ prepared, first }: Folder): boolean {
  const modules = treesIn(first.tree).map(({ module }) => module);
  const isOwn = (path: Expr | undefined): boolean => staticPath(path, {}).base === "module";
  const isOwnFile = ({ type, block }: (typeof first.resources)[number]): boolean =>
    !/^(data\.)?local_/.test(type) || isOwn(settingOf(block, "filename"));
  return (
    prepared.reach !== "world" &&
    callsTo(/^fileset$/, filesOfTree(first.tree)).every(({ args }) => isOwn(args[0])) &&
    !first.resources.some(({ type }) => /^(data\.)?planfuzz5?_/.test(type)) &&
    (prepared.simulated !== undefined ||
      (modules.every(({ steering }) => steering.length === 0) && first.resources.every(isOwnFile)))
  );
}

/** Each case calls a copy of its own, so that the file in an error's heading says whose error it is. */
function asCalls(versions: readonly [Folder, ...Folder[]]): Layout {
  const [current] = versions;
  const { directory = "" } = stepOf(current);
  const copies = new Map(versions.map((version) => [version, filesOf(version)]));
  const paths = [...copies.values()].flatMap((files) => files.map(([path]) => path));
  // The copy keeps the names of its folder and the one above, and has room for what it reaches through `../`.
  const depth = 2 + paths.reduce((most, path) => Math.max(most, path.split("../").length - 1), 0);
  const inner = join(CASE_CALL, ...[...Array(depth).fill("_"), ...directory.split("/")].slice(-depth));
  const beside = (copies.get(current) ?? []).filter(([path]) => !/\.(tf|tofu)(\.json)?$/.test(path));
  const outside = current.first.tree.module.variables.filter(({ labels: [name = ""] }) =>
    current.preset.includes(name),
  );
  const shared = Object.fromEntries([
    ...beside.map(([path, content]) => [join(directory, path), content]),
    [join(directory, "planfuzz.shared.tf.json"), JSON.stringify(rootSettings(versions, outside))],
  ]);
  return {
    isShared: true,
    step(version, values, suffix) {
      const own = stepOf(version);
      const { module } = version.first.tree;
      const passed = module.variables
        .map(({ labels: [name = ""] }) => name)
        .filter((name) => current.preset.includes(name) && !lookup(values, name));
      const outputs = module.outputs
        .filter((output) => !truthOf(settingOf(output, "ephemeral")))
        .map(({ labels: [name = ""] }) => name);
      const call = (prefix: string): string[] => [
        ...writeBlock(`module "${prefix}${CASE_CALL}"`, [
          ...writeArguments([["source", quote(`./${prefix}${inner}`)], ...providersFor(version)]),
          ...passed.map((name) => `${name} = var.${name}`),
          ...linesOf(values, suffix),
        ]),
        ...writeBlock(`output "${prefix}${OUTPUTS}"`, [
          // The engine works out all of a module's outputs for each reference to one.
          outputs.length === module.outputs.length
            ? `value = module.${prefix}${CASE_CALL}`
            : `value = ${writeObject(outputs.map((name) => [name, `module.${prefix}${CASE_CALL}.${name}`]))}`,
          "sensitive = true",
        ]),
      ];
      const copied = (copies.get(version) ?? []).filter(
        ([path]) => path !== ALIASES_FILE && !/^[^/]*\.tfvars(\.json)?$/.test(path),
      );
      return {
        ...own,
        directory,
        listsFiles: undefined,
        unguarded: undefined,
        files: (prefix) => ({
          ...shared,
          ...Object.fromEntries(copied.map(([path, content]) => [join(directory, prefix + inner, path), content])),
          [join(directory, `${prefix}${CASE_CALL}.tf`)]: `${call(prefix).join("\n")}\n`,
        }),
        modules: (prefix) => [
          { Key: prefix + CASE_CALL, Source: `./${prefix}${inner}`, Dir: prefix + inner },
          ...(own.modules?.("") ?? []).map((record) => ({
            ...record,
            Key: `${prefix}${CASE_CALL}.${record.Key}`,
            Dir: join(prefix + inner, record.Dir),
          })),
        ],
      };
    },
    seen(step, values) {
      const plain = (text: string): string =>
        text
          .replace(new RegExp(`^ +on ${CASE_CALL}\\.tf line .*\n`, "gm"), "  on the input:\n")
          .replaceAll(`${inner}/`, "")
          .replace(new RegExp(`(?<![.\\w])${CASE_CALL}/[^\\s:,"]*`, "g"), (path) => relative(inner, path));
      const unpacked = (outputs: Dictionary<Value>): Dictionary<Value> => {
        const all = lookup(outputs, OUTPUTS);
        return all && "entries" in all ? all.entries : {};
      };
      const placed = <T extends Message>(message: T): T => {
        const [range, rule] = [message.range, message.rule].map((one) => one && { ...one, file: plain(one.file) });
        return { ...message, detail: plain(message.detail), range, rule };
      };
      const { plan, apply, failures, warnings, printed } = step;
      const variables = { ...plan?.variables, ...mapValues(values, (value) => evaluate("dynamic", value)) };
      return {
        ...step,
        printed: plain(printed),
        failures: failures.map(placed),
        warnings: warnings?.map(placed),
        plan: plan && { ...plan, variables, outputs: unpacked(plan.outputs) },
        apply: apply && { ...apply, after: { ...apply.after, outputs: unpacked(apply.after.outputs) } },
      };
    },
  };
}

/** By their paths from the module's folder. */
function filesOf(version: Folder): [string, string | Uint8Array][] {
  const { files, directory = "" } = stepOf(version);
  return Object.entries(files("")).map(([path, content]) => [relative(directory, path), content]);
}

/** The providers of every version, and the variables that get their values from files or the environment. */
function rootSettings(versions: readonly Folder[], variables: Folder["variables"]): object {
  const entries = versions.flatMap((version) => {
    const text = filesOf(version).find(([path]) => path === REQUIREMENTS_FILE)?.[1];
    return Object.entries<{ source: string }>(text ? JSON.parse(String(text)).terraform.required_providers : {});
  });
  const provider = providerBlocksFor(versions.flatMap(({ first }) => first.requirements));
  const declared = variables.map((variable) => {
    const { sensitive, ephemeral } = settingsOf(variable);
    return [
      labelIn(variable),
      { type: typeTextOf(variable), sensitive: truthOf(sensitive), ephemeral: truthOf(ephemeral) },
    ];
  });
  return {
    terraform: { required_providers: Object.fromEntries(entries.map(([name, { source }]) => [name, { source }])) },
    ...(provider.length > 0 && { provider }),
    ...(declared.length > 0 && { variable: Object.fromEntries(declared) }),
  };
}

function aliasesOf({ first }: Folder): string[] {
  return first.requirements.flatMap(({ aliases, user }) => (user ? aliases : []));
}

/** A call that passes one provider inherits none. */
function providersFor(version: Folder): [string, string][] {
  const aliases = aliasesOf(version);
  const plain = version.first.requirements
    .filter(({ user, name }) => user && name !== "terraform")
    .map(({ name }) => name);
  const passed = [...plain, ...aliases].map((name) => `${name} = ${name}`);
  return aliases.length > 0 ? [["providers", `{ ${passed.join(", ")} }`]] : [];
}
