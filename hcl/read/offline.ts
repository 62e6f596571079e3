import { parse } from "@cdktn/hcl2json";
import { InputError } from "../../support/errors.js";
import { without } from "../../support/records.js";
import { type Block, type Body, blocksIn, configJson, isBody, readFile, type Source } from "./blocks.js";

const HEADER = /(?<=^[ \t]*)(?:(?:provider|provisioner)\s+"?[\w-]+"?|import)\s*\{/gm;

/** A file's text without what would configure a provider, import an object or run a provisioner. Lines keep their numbers. */
export async function withoutOutwardBlocks({ path, text }: Source): Promise<string> {
  if (path.endsWith(".json")) {
    const body = without(without(configJson.parse(text) as Body, "provider"), "import");
    return configJson.stringify(withoutProvisioners(body), null, 2);
  }
  const headers = [...text.matchAll(HEADER)];
  let rest = text;
  for (const { index } of headers.toReversed()) {
    const end = await endOfBlock(rest, index);
    // Within a heredoc or another block, the same words are something else.
    const isOutward = rest.startsWith("provisioner", index) || (await isValid(rest.slice(0, index)));
    if (end && isOutward) rest = rest.slice(0, index) + rest.slice(index, end).replace(/[^\n]/g, "") + rest.slice(end);
  }
  if (/\b(provisioner|import)\b/.test(rest) && hasOutwardBlock(await readFile({ path, text: rest }))) {
    throw new InputError(`${path}: --simulate needs each provisioner and import block to start a line of its own`);
  }
  return rest;
}

/** What is left of `provider` blocks: the aliases that resources refer to. An empty block would ask the caller for one. */
export function simulatedProviderBlocks(files: readonly Block[]): Body[] {
  return files
    .flatMap((file) => blocksIn(file, "provider", 1))
    .filter(({ body }) => body.alias !== undefined)
    .map(({ labels: [name = ""], body }) => ({
      [name]: { alias: body.alias, for_each: body.for_each, simulated: true },
    }));
}

function hasOutwardBlock(file: Block): boolean {
  const owners = [...blocksIn(file, "resource", 2), ...blocksIn(file, "removed", 0)];
  return "import" in file.body || owners.some(({ body }) => "provisioner" in body);
}

function withoutProvisioners(file: Body): Body {
  const strip = (json: unknown, labels: number): unknown => {
    if (Array.isArray(json)) return json.map((item) => strip(item, labels));
    if (!isBody(json)) return json;
    if (labels === 0) return without(json, "provisioner");
    return Object.fromEntries(Object.entries(json).map(([label, inner]) => [label, strip(inner, labels - 1)]));
  };
  return { ...file, resource: strip(file.resource, 2), removed: strip(file.removed, 0) };
}

/** The parser gives no positions: a block ends at the first brace that makes it a valid file by itself. */
async function endOfBlock(text: string, start: number): Promise<number | undefined> {
  for (let end = text.indexOf("}", start) + 1; end > 0; end = text.indexOf("}", end) + 1) {
    if (await isValid(text.slice(start, end))) return end;
  }
  return undefined;
}

function isValid(text: string): Promise<boolean> {
  return parse("piece.tf", text).then(
    () => true,
    () => false,
  );
}
