import { parse } from "@cdktn/hcl2json";
import { InputError } from "../../support/errors.js";
import { without } from "../../support/records.js";
import { type Block, type Body, configJson, type Source } from "./blocks.js";

/**
 * A file's text without its `terraform` blocks, where every setting lives that can send the engine elsewhere: backend,
 * cloud, state encryption and provider sources. Native files keep their line numbers.
 */
export async function withoutSettings({ path, text }: Source, { body }: Block): Promise<string> {
  if (!hasSettings(body)) return text;
  if (path.endsWith(".json")) return configJson.stringify(without(body, "terraform"), null, 2);
  let rest = text;
  for (const { index } of [...text.matchAll(/\bterraform(?=\s*(\{|\/\*))/g)].toReversed()) {
    const end = await endOfSettings(rest, index);
    if (end) rest = rest.slice(0, index) + rest.slice(index, end).replace(/[^\n]/g, "") + rest.slice(end);
  }
  if (hasSettings(await parse(path, rest))) throw new InputError(`${path}: "terraform" must be a block without labels`);
  return rest;
}

/**
 * The parser gives no positions, so it is asked about pieces: a top-level block starts where a file could have one,
 * and ends at the first brace that makes it a valid file by itself.
 */
async function endOfSettings(text: string, start: number): Promise<number | undefined> {
  const [before, probed] = await Promise.all([
    parsePiece(text.slice(0, start)),
    parsePiece(`${text.slice(0, start)}terraform {}`),
  ]);
  if (!probed || JSON.stringify(before) === JSON.stringify(probed)) return undefined;
  for (let end = text.indexOf("}", start) + 1; end > 0; end = text.indexOf("}", end) + 1) {
    if (await parsePiece(text.slice(start, end))) return end;
  }
  return undefined;
}

function parsePiece(text: string): Promise<Body | undefined> {
  return parse("piece.tf", text).catch(() => undefined);
}

function hasSettings(body: Body): boolean {
  return Object.hasOwn(body, "terraform");
}
