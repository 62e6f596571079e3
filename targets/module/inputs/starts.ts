import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { execa } from "execa";
import type { Start } from "../../../generators/module/guide.js";
import { type Block, type Body, blocksIn, isBody, stringsIn } from "../../../hcl/read/blocks.js";
import { type Expression, mapChildExpressions } from "../../../model/scenario/expression.js";
import { configFlaw } from "../../../model/scenario/flaws.js";
import { expressionOf } from "../../../model/scenario/variables.js";
import { childType, fieldsOf, kindOf, type ObjectType, type Type } from "../../../model/values/type.js";
import { groupBy, lookup, mapValues, uniqueBy } from "../../../support/records.js";
import { filesIn, readEach, testFilesOf } from "../../folder/test-files.js";

/** The examples of `modules/NAME` are at the top of its repository. */
const EXAMPLE_FOLDERS = ["examples", "example", "test", "tests", "../../examples"];

/**
 * The inputs that a module's examples and tests give. They end up in reports, so only what is there for all to read
 * counts: any other variable file, and any file that Git ignores, may hold a real deployment's secrets.
 */
export async function startsFor(dir: string, type: ObjectType, onUnreadable: (why: string) => void): Promise<Start[]> {
  const read = async (paths: readonly string[]): Promise<Block[]> =>
    readEach(await unignored(dir, paths), onUnreadable);
  const folders = EXAMPLE_FOLDERS.map((name) => join(dir, name)).filter(existsSync);
  const inExamples = (name: RegExp): string[] => folders.flatMap((folder) => filesIn(folder, name, 2));
  const callers = await read(inExamples(/\.(tf|tofu)$/));
  const written = [
    ...[...groupBy(callers, ({ path }) => dirname(path)).values()].flatMap((files) => callsIn(files, dir, type)),
    ...(await read(testFilesOf(dir))).flatMap(runsIn),
    ...(await read(inExamples(/\.tfvars(\.json)?$/).filter((path) => !isLoadedBy(dir, path)))).map(({ body }) => body),
  ];
  const starts = written.map((body) => startOf(body, type));
  return uniqueBy(starts.filter(({ values, computed }) => Object.keys(values).length + computed.length > 0));
}

/** A folder among the examples can be fuzzed too, and its own variable files are then as private as any module's. */
function isLoadedBy(dir: string, path: string): boolean {
  return resolve(dirname(path)) === resolve(dir);
}

/** Outside a repository, nothing is ignored. */
async function unignored(dir: string, paths: readonly string[]): Promise<readonly string[]> {
  const input = paths.map((path) => `${resolve(path)}\0`).join("");
  const { stdout = "" } = await execa("git", ["check-ignore", "--stdin", "-z"], { cwd: dir, input, reject: false });
  const ignored = stdout.split("\0");
  return paths.filter((path) => !ignored.includes(resolve(path)));
}

/** An example names its module by a relative path, or else by its published address. */
function callsIn(files: readonly Block[], dir: string, type: ObjectType): Body[] {
  const locals: Body = Object.assign(
    {},
    ...files.flatMap((file) => blocksIn(file, "locals", 0)).map(({ body }) => body),
  );
  const variables = files.flatMap((file) => blocksIn(file, "variable", 1));
  const resolved = (json: unknown, depth: number = 0): unknown => {
    if (Array.isArray(json)) return json.map((item) => resolved(item, depth));
    if (isBody(json)) return mapValues(json, (entry) => resolved(entry, depth));
    const [, head, name = ""] = /^\$\{(local|var)\.([\w-]+)\}$/.exec(String(json)) ?? [];
    const named =
      head === "local" ? lookup(locals, name) : variables.find(({ labels }) => labels[0] === name)?.body.default;
    return named !== undefined && depth < 5 ? resolved(named, depth + 1) : json;
  };
  const isOurs = ({ path, body: { source, version: _, ...rest } }: Block): boolean =>
    String(source).startsWith(".")
      ? resolve(dirname(path), String(source)) === resolve(dir)
      : Object.keys(rest).every((name) => lookup(type.fields, name));
  return files
    .flatMap((file) => blocksIn(file, "module", 1))
    .filter(isOurs)
    .map(({ body }) => resolved(body) as Body);
}

function runsIn(file: Block): Body[] {
  const variablesOf = (block: Block): Body => blocksIn(block, "variables", 0)[0]?.body ?? {};
  const runs = blocksIn(file, "run", 1).filter(({ body }) => !body.expect_failures && !body.module);
  return runs.map((run) => ({ ...variablesOf(file), ...variablesOf(run) }));
}

function startOf(body: Body, type: ObjectType): Start {
  const known = mapValues(body, (json, name) => (lookup(type.fields, name) && json !== null ? json : undefined));
  const values = mapValues(known, (json, name) => {
    const field = lookup(type.fields, name);
    if (!field || (field.sensitive && typeof json !== "boolean")) return undefined;
    const value = converted(field.type, expressionOf(json));
    const isLiteral = !stringsIn(json).some((text) => /[$%]\{/.test(text));
    return isLiteral && !configFlaw(field.type, value) ? value : undefined;
  });
  // Nothing shows what a computed value of no declared type looks like.
  const computed = Object.keys(known).filter((name) => !lookup(values, name) && childType(type, name) !== "dynamic");
  return { values, computed };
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
