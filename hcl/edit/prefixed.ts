import { type ExampleScenario, SCHEMA_FILE } from "../../model/scenario/example.js";
import { type Dictionary, groupBy, lookup, weaklyMemoized } from "../../support/records.js";
import { type Block, everyExprIn, labelIn, settingOf } from "../tree/block.js";
import { edited, type Replacement } from "../tree/edit.js";
import { stringIn } from "../tree/expr.js";
import { parseFile, unquoted } from "../tree/parse.js";

/** What a reference to each type of block starts with. Nothing refers to the others that have a name. */
const ROOTS: Dictionary<string> = { resource: "", variable: "var." };
const NAMED = ["resource", "data", "ephemeral", "action", "variable", "module", "output", "check"];

/** Stands for the prefix while a text is worked on. No configuration can hold it. */
const MARK = "\0";

/**
 * Gives the files of a root module with a prefix on every name that another root module could have too, and on each local
 * module's folder. Nothing, if they configure a provider for all, or are too unusual to rename.
 */
export function withPrefix(files: Dictionary<string>): ((prefix: string) => Dictionary<string>) | undefined {
  const parsed = Object.entries(files).map(([path, text]) => parseFile({ path, text }));
  const blocks = parsed.flatMap((file) =>
    file.blocks.flatMap((block) => [block, ...(block.type === "check" ? block.blocks : [])]),
  );
  const found = blocks.flatMap(namesIn);
  if (found.some(({ at }) => at < 0)) return undefined;
  // What is moved, removed or imported may be declared nowhere.
  const addresses = blocks.flatMap((block) =>
    ["moved", "removed", "import"].includes(block.type)
      ? ["from", "to"].flatMap((end) => /^[\w-]+\.[\w-]+/.exec(unquoted(settingOf(block, end))?.text ?? "") ?? [])
      : [],
  );
  const names = [...new Set([...found.flatMap(({ reference }) => reference ?? []), ...addresses])];
  const escaped = names.map((name) => name.replace(/\W/g, "\\$&"));
  const references = new RegExp(String.raw`(?<![\w.-])(${escaped.join("|") || MARK})(?![\w-])`, "g");
  const byFile = groupBy(found, ({ path }) => path);
  const marked = parsed.map(({ file }): [string, string] => {
    const places = new Set((byFile.get(file.path) ?? []).map(({ at }) => at));
    const insertions = [...places].map((at): Replacement => ({ start: at, end: at, text: MARK }));
    return [file.path, edited(file, insertions).replace(references, (name) => name.replace(/(?=[^.]*$)/, MARK))];
  });
  return (prefix) => Object.fromEntries(marked.map(([path, text]) => [path, text.replaceAll(MARK, prefix)]));
}

/** `at` is where in its file a name starts, and is negative if that can't be told. */
function namesIn(block: Block): { path: string; at: number; reference?: string }[] {
  const { type, labels, attributes, file, start } = block;
  const isJson = file.path.endsWith(".json");
  const named = (at: number, reference?: string): ReturnType<typeof namesIn>[number] => ({
    path: file.path,
    at,
    reference,
  });
  const inString = (setting: string, lead: string): number => {
    const value = settingOf(block, setting);
    return value && file.text.startsWith(`"${lead}`, value.start) ? value.start + 1 + lead.length : -1;
  };
  if (type === "locals") return attributes.map((one) => named(one.start + Number(isJson), `local.${one.name}`));
  if (type === "provider")
    return [named(inString("alias", ""), `${labelIn(block)}.${stringIn(settingOf(block, "alias"))}`)];

  if (!NAMED.includes(type)) return [];
  const label = `"${labels.at(-1)}"`;
  const at = isJson ? file.text.lastIndexOf(label, start) : file.text.lastIndexOf(label, file.text.indexOf("{", start));
  const reference = (lookup(ROOTS, type) ?? `${type}.`) + labels.join(".");
  return [
    named(at < 0 || (!isJson && at < start) ? -1 : at + 1, reference),
    ...(type === "module" && settingOf(block, "source") ? [named(inString("source", "./"))] : []),
  ];
}

/** Looks like an address, or like a type that may be renamed. */
const LIKE_A_NAME = /\b(var|local|module|data|ephemeral|action|\w+_\w+)\.\w|planfuzz5?_|terraform_data/;

/** Whether a prefix, or a module around it, would show in an example's values: through its paths, or in a string. */
export function showsNames({ steps }: Pick<ExampleScenario, "steps">): boolean {
  return steps.some(({ files }) => showsNamesIn(files));
}

const showsNamesIn = weaklyMemoized((files: Dictionary<string>): boolean =>
  Object.entries(files)
    .flatMap(([path, text]) => (path === SCHEMA_FILE ? [] : everyExprIn(parseFile({ path, text }))))
    .some((expr) => (expr.kind === "reference" && expr.root === "path") || LIKE_A_NAME.test(stringIn(expr) ?? "")),
);
