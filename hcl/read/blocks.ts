import { parse } from "@cdktn/hcl2json";
import jsonBigint from "json-bigint";
import { InputError } from "../../support/errors.js";
import { type Dictionary, lookup } from "../../support/records.js";

/** A configuration file. `path` is how messages name it. */
export interface Source {
  readonly path: string;
  readonly text: string;
}

/** The inside of a file or a block, as HCL's JSON syntax has it: an expression is a string of the form `${…}`. */
export type Body = Dictionary<unknown>;

export interface Block {
  readonly path: string;
  readonly labels: readonly string[];
  readonly body: Body;
}

/** Strict, because the engine reads every copy of a repeated key, and a dropped one could hold a provisioner. */
export const configJson: { parse(text: string): unknown; stringify(json: unknown, _: null, indent: number): string } =
  jsonBigint({ strict: true, protoAction: "preserve", constructorAction: "preserve" });

/** A whole file as a block without labels. */
export async function readFile({ path, text }: Source): Promise<Block> {
  const body = path.endsWith(".json") ? parseJson(path, text) : await parseNative(path, text);
  if (!isBody(body)) throw new InputError(`${path}: the file must hold one JSON object`);
  return { path, labels: [], body };
}

/** The blocks of one type that stand directly in `parent`. */
export function blocksIn({ path, body }: Block, type: string, labelCount: number): Block[] {
  const descend = (json: unknown, labels: readonly string[]): Block[] => {
    if (json === undefined || json === null) return [];
    if (Array.isArray(json)) return json.flatMap((item) => descend(item, labels));
    if (!isBody(json)) throw new InputError(`${path}: "${type}" must be a block with ${labelCount} label(s)`);
    if (labels.length === labelCount) return [{ path, labels, body: json }];
    return Object.entries(json).flatMap(([label, inner]) => descend(inner, [...labels, label]));
  };
  return descend(lookup(body, type), []);
}

export function isBody(json: unknown): json is Body {
  return typeof json === "object" && json !== null && !Array.isArray(json);
}

/** Every string and key at any depth. */
export function stringsIn(json: unknown): string[] {
  if (typeof json === "string") return [json];
  if (Array.isArray(json)) return json.flatMap(stringsIn);
  return isBody(json) ? Object.entries(json).flatMap(stringsIn) : [];
}

/** A reference or keyword, which native syntax gives as `${name}` and JSON as `name`. */
export function unwrapped(expression: string): string {
  return /^\$\{(.*)\}$/s.exec(expression)?.[1] ?? expression;
}

function parseJson(path: string, text: string): unknown {
  try {
    return configJson.parse(text);
  } catch (error) {
    const { message, at } = error as { message: string; at?: number };
    throw new InputError(`${path}:${text.slice(0, at).trimEnd().split("\n").length}: invalid JSON: ${message}`);
  }
}

function parseNative(path: string, text: string): Promise<unknown> {
  return parse(path, text).catch(({ message }: Error) => {
    throw new InputError(/^parse config: \[(.*)\]$/s.exec(message)?.[1] ?? `${path}: ${message}`);
  });
}
