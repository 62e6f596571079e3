import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Start } from "../../../generators/module/guide.js";
import { type Block, type Body, blocksIn, isBody, stringsIn } from "../../../hcl/read/blocks.js";
import { type Expression, mapChildExpressions } from "../../../model/scenario/expression.js";
import { configFlaw } from "../../../model/scenario/flaws.js";
import { expressionOf } from "../../../model/scenario/variables.js";
import { childType, fieldsOf, kindOf, type ObjectType, type Type } from "../../../model/values/type.js";
import { groupBy, lookup, mapValues, uniqueBy } from "../../../support/records.js";
import { filesIn, readEach, testFilesOf } from "../../folder/test-files.js";

/** Values from these files end up in reports, and not every secret is marked sensitive. */
const SECRET = /password|secret|token|credential|(api|access|private)_?key/i;

/** The inputs that people have written for a module: in its examples, its tests and its `.tfvars` files. */
export async function startsFor(dir: string, type: ObjectType, onUnreadable: (why: string) => void): Promise<Start[]> {
  const read = (paths: readonly string[]): Promise<Block[]> => readEach(paths, onUnreadable);
  // The examples of `modules/NAME` are at the top of its repository.
  const folders = ["examples", "example", "test", "tests", "../../examples"].map((name) => join(dir, name));
  const callers = await read(folders.filter(existsSync).flatMap((folder) => filesIn(folder, /\.(tf|tofu)$/, 2)));
  const written = [
    ...[...groupBy(callers, ({ path }) => dirname(path)).values()].flatMap((files) => callsIn(files, dir, type)),
    ...(await read(testFilesOf(dir))).flatMap(runsIn),
    ...(await read(filesIn(dir, /\.tfvars(\.json)?$/, 2))).map(({ body }) => body),
  ];
  const starts = written.map((body) => startOf(body, type));
  return uniqueBy(starts.filter(({ values, computed }) => Object.keys(values).length + computed.length > 0));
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
    const isSecret =
      field?.sensitive || [name, ...(isBody(json) ? Object.keys(json) : [])].some((key) => SECRET.test(key));
    if (!field || (isSecret && typeof json !== "boolean")) return undefined;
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
