import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { execa } from "execa";
import type { Start } from "../../../generators/module/guide.js";
import { madeUpReference, valueOfGuess } from "../../../generators/module/stand-ins.js";
import { Estimator } from "../../../hcl/estimate/estimator.js";
import { type Module, readModule } from "../../../hcl/read/module.js";
import { type Block, blocksIn, sets, settingsOf, stringsIn } from "../../../hcl/tree/block.js";
import type { Expr } from "../../../hcl/tree/expr.js";
import { stringIn } from "../../../hcl/tree/expr.js";
import { filesIn, readEach, testFilesOf } from "../../../loader/test-files.js";
import { type Expression, mapChildExpressions, partsOfExpression } from "../../../model/scenario/expression.js";
import { configFlaw } from "../../../model/scenario/flaws.js";
import { asMapping } from "../../../model/scenario/variables.js";
import { childType, fieldsOf, kindOf, type ObjectType, type Type } from "../../../model/values/type.js";
import type { Dictionary } from "../../../support/records.js";
import { groupBy, lookup, mapValues, uniqueBy } from "../../../support/records.js";
import { repositoryOf } from "../../../support/repository.js";

const EXAMPLE_FOLDERS = ["examples", "example", "test", "tests"];

/**
 * The inputs that a module's examples and tests give. They end up in reports, so only what is there for all to read
 * counts: any other variable file, and any file that Git ignores, may hold a real deployment's secrets.
 */
export async function startsFor(dir: string, type: ObjectType, onUnreadable: (why: string) => void): Promise<Start[]> {
  const read = async (paths: readonly string[]): Promise<Block[]> =>
    readEach(await unignored(dir, paths), onUnreadable);
  // The examples of `modules/NAME` are at the top of its repository, and never beyond that.
  const real = realpathSync(dir);
  const isPart = basename(dirname(real)) === "modules" && repositoryOf(real) === repositoryOf(join(real, "../.."));
  const folders = [...EXAMPLE_FOLDERS, ...(isPart ? ["../../examples"] : [])]
    .map((name) => join(dir, name))
    .filter(existsSync);
  const inExamples = (name: RegExp): string[] => folders.flatMap((folder) => filesIn(folder, name, 2));
  const callers = await read(inExamples(/\.(tf|tofu)$/));
  const written = [
    ...[...groupBy(callers, ({ file }) => dirname(file.path)).values()].flatMap((files) => callsIn(files, dir, type)),
    ...(await read(testFilesOf(dir))).flatMap(runsIn),
    ...(await read(inExamples(/\.tfvars(\.json)?$/).filter((path) => !isLoadedBy(dir, path)))).map((file) => ({
      settings: settingsOf(file),
    })),
  ];
  const starts = written.map((input) => startOf(input, type));
  return uniqueBy(starts.filter(({ values, computed }) => Object.keys(values).length + computed.length > 0));
}

/** A folder among the examples can be fuzzed too, and its own variable files are then as private as any module's. */
function isLoadedBy(dir: string, path: string): boolean {
  return resolve(dirname(path)) === resolve(dir);
}

/** Outside a repository, nothing is ignored. In one that Git can't read, any variable file may be. */
async function unignored(dir: string, paths: readonly string[]): Promise<readonly string[]> {
  const input = paths.map((path) => `${resolve(path)}\0`).join("");
  const { stdout = "", exitCode } = await execa("git", ["check-ignore", "--stdin", "-z"], {
    cwd: dir,
    input,
    reject: false,
  });
  if (exitCode !== 0 && exitCode !== 1 && repositoryOf(realpathSync(dir)))
    return paths.filter((path) => !/\.tfvars/.test(path));
  const ignored = stdout.split("\0");
  return paths.filter((path) => !ignored.includes(resolve(path)));
}

/** The arguments that somebody gave the module, and the module in which they did. */
interface Written {
  readonly settings: Dictionary<Expr>;
  readonly caller?: Module;
}

/** An example names its module by a relative path, or else by its published address. */
function callsIn(files: readonly Block[], dir: string, type: ObjectType): Written[] {
  const caller = readModule(files);
  const isOurs = (call: Block): boolean => {
    const { source, version: _, ...rest } = settingsOf(call);
    const path = stringIn(source) ?? "";
    return path.startsWith(".")
      ? resolve(dirname(call.file.path), path) === resolve(dir)
      : Object.keys(rest).every((name) => lookup(type.fields, name));
  };
  return caller.calls.filter(isOurs).map((call) => ({ settings: settingsOf(call), caller }));
}

function runsIn(file: Block): Written[] {
  const runs = blocksIn(file, "run").filter((run) => !sets(run, "expect_failures") && !sets(run, "module"));
  return runs.map((run) => ({ settings: settingsOf(blocksIn([file, run], "variables")) }));
}

/** What a reference to anything but the example's own values gives is made up. */
function startOf({ settings, caller = readModule([]) }: Written, type: ObjectType): Start {
  const estimator = Estimator.of({ module: caller, prefix: "", children: [] }, () => undefined, madeUpReference);
  const values = mapValues(settings, (expr, name) => {
    const [field, guess] = [lookup(type.fields, name), estimator.guess(expr)];
    if (!field || guess === null || guess === undefined || (field.sensitive && typeof guess !== "boolean"))
      return undefined;
    if (field.type === "dynamic" && expr.kind === "reference" && !["var", "local"].includes(expr.root))
      return undefined;
    const value = valueOfGuess(field.type, guess, name);
    return configFlaw(field.type, value) ? undefined : value;
  });
  // Nothing shows what a computed value of no declared type looks like.
  const isComputed = (name: string): boolean =>
    !lookup(values, name) && childType(type, name) !== "dynamic" && settings[name]?.kind !== "null";
  const own = stringsIn([Object.values(settings), Object.values(caller.locals), caller.variables]);
  const texts = partsOfExpression(asMapping(values)).flatMap((part) =>
    part.kind === "string" && own.includes(part.value) ? part.value : [],
  );
  return { values, computed: Object.keys(settings).filter(isComputed), texts };
}

/** As the engine converts it. A scenario's values have their declared types. */
export function converted(type: Type, value: Expression): Expression {
  if ("value" in value) {
    const text = String(value.value);
    if (type === "string") return { kind: "string", value: text };
    if (type === "number" && /^-?\d+$/.test(text)) return { kind: "number", value: text };
    return type === "bool" && /^(true|false)$/.test(text) ? { kind: "bool", value: text === "true" } : value;
  }
  return mapChildExpressions(value, (child, key) =>
    kindOf(type) === "object" && !lookup(fieldsOf(type), key) ? undefined : converted(childType(type, key), child),
  );
}
