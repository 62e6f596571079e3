import { dirname, join } from "node:path";
import type { Folder } from "../../folder/prepare.js";

/** Where in a module's source one of the engine's messages is. */
export interface Location {
  readonly file: string;
  readonly line: number;
  /** That line. */
  readonly source: string;
  /** What the addresses of its module start with. */
  readonly prefix: string;
  /** The type of the top-level block. */
  readonly block: string;
  /** Of the block, or of the local value, within its module. */
  readonly address: string;
  /** The argument or nested block that the line is in. A condition's is `condition`, `condition2` and so on. */
  readonly argument?: string;
  /** The text of that argument, and of the block's `count` or `for_each`. */
  readonly expression: string;
  readonly repetition: string;
}

const PLACE = /^ +on (.+?) line (\d+)/m;
const HEADER =
  /^\s*(locals|moved|removed|import|(?:resource|data|output|module|check|variable)(?=\s+["\w]))((?:\s+"?[\w-]+"?)*)\s*\{/;
const ITEM = /^\s*(?:dynamic\s+)?"?([\w-]+)"?\s*[={"]/;

/** The engine names only a file and a line. A finding must outlive an edit above it, so it goes by the block and argument. */
export function locate(detail: string, { prepared }: Folder): Location | undefined {
  const [, file = "", number] = PLACE.exec(detail) ?? [];
  const [step] = prepared.steps;
  const text = step?.files("")[join(step.directory ?? "", file)];
  if (typeof text !== "string" || /\.tfvars/.test(file)) return undefined;
  const key = step?.modules?.("").find(({ Dir }) => Dir === dirname(file))?.Key;
  const prefix =
    key
      ?.split(".")
      .map((name) => `module.${name}.`)
      .join("") ?? "";
  const lines = text.split(/\r?\n/);
  const at = Number(number) - 1;
  const source = lines[at]?.trim() ?? "";
  // The assertions beside a module have another name in the copy.
  const place = { file: file.replace(/(?<=\.planfuzz\.hcl)\.tf$/, ""), line: at + 1, source, prefix };
  const top = lines.findLastIndex((line, index) => index <= at && HEADER.test(line));
  const [header = "", block = "", labels = ""] = HEADER.exec(lines[top] ?? "") ?? [];
  if (top < 0) return { ...place, block, address: file, expression: source, repetition: "" };

  const next = lines.findIndex((line, index) => index > at && HEADER.test(line));
  const body = [(lines[top] ?? "").slice(header.length), ...lines.slice(top + 1, next < 0 ? undefined : next)];
  const items = itemsIn(body);
  const own = items.findLast(({ start }) => start <= at - top);
  const names = labels.match(/[\w-]+/g) ?? [];
  const address =
    block === "locals" ? `local.${own?.name}` : [...(block === "resource" ? [] : [block]), ...names].join(".");
  const repetition = items.find(({ name }) => name === "count" || name === "for_each")?.text ?? "";
  const found = { ...place, block, address, repetition };
  if (own?.name !== "lifecycle" && own?.name !== "assert") {
    return { ...found, argument: block === "locals" ? undefined : own?.name, expression: own?.text ?? source };
  }
  if (/^enabled\b/.test(source)) return { ...found, argument: "enabled", expression: source };
  const conditions = body.flatMap((line, index) => (index <= at - top && /\bcondition\s*=/.test(line) ? [index] : []));
  const [expression = ""] = body
    .slice(conditions.at(-1))
    .join("\n")
    .split(/\berror_message\s*=/);
  return { ...found, argument: `condition${conditions.length > 1 ? conditions.length : ""}`, expression };
}

/** The arguments and nested blocks of a body: they start where no bracket is open. */
function itemsIn(body: readonly string[]): { name: string; start: number; text: string }[] {
  const starts: { name: string; start: number }[] = [];
  let depth = 0;
  let heredoc: string | undefined;
  for (const [start, line] of body.entries()) {
    if (heredoc) {
      if (line.trim() === heredoc) heredoc = undefined;
      continue;
    }
    const name = depth === 0 && ITEM.exec(line)?.[1];
    if (name) starts.push({ name, start });
    const code = line.replace(/"(?:\\.|\$\{[^}]*\}|[^"\\])*"|(?:#|\/\/).*/g, "");
    heredoc = /<<-?([\w-]+)\s*$/.exec(code)?.[1];
    depth += (code.match(/[([{]/g) ?? []).length - (code.match(/[)\]}]/g) ?? []).length;
  }
  return starts.map((item, index) => ({
    ...item,
    text: body
      .slice(item.start, starts[index + 1]?.start)
      .filter((line) => !/^\s*(#|\/\/)/.test(line))
      .join("\n"),
  }));
}

/** The values that a message shows, as `["var.size", '"huge"']`. */
export function shownIn(detail: string): [reference: string, value: string][] {
  return [...detail.matchAll(/^ *[│|] (\S+) is (.*)$/gm)].map(([, reference = "", value = ""]) => [reference, value]);
}
