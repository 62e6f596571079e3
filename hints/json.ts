import BigNumber from "bignumber.js";
import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { isIdentifier } from "../model/values/path.js";
import { InputError } from "../support/errors.js";
import { suggestion } from "../support/suggestion.js";
import { type FileKind, readText } from "../support/text-file.js";

const HINTS_FILE: FileKind = { noun: "hints file", maxMebibytes: 32, mayBePipe: true };
const MAX_DEPTH = 64;

export interface Source {
  readonly file: string;
  readonly text: string;
  /** It comes with planfuzz, and was written for one version of its provider. */
  readonly isShipped: boolean;
}

/** A part of a hints file that knows its place, so that every complaint can name it. */
export class Json {
  private constructor(
    readonly source: Source,
    readonly node: Node,
    private readonly path: string,
  ) {}

  static read(file: string, isShipped: boolean): Json {
    return Json.parse({ file, text: readText(file, HINTS_FILE), isShipped });
  }

  static parse(source: Source): Json {
    refuseDeepNesting(source);
    const errors: ParseError[] = [];
    const root = parseTree(source.text, errors, { allowTrailingComma: true });
    const [first] = errors;
    if (root && !first) return new Json(source, root, "");
    const cause = first ? printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&") : "no value";
    throw new InputError(`${lineAt(source, first?.offset ?? 0)}: invalid JSON: ${cause.toLowerCase()}`);
  }

  get kind(): Node["type"] {
    return this.node.type;
  }

  get place(): string {
    const line = lineAt(this.source, this.node.offset);
    return this.path ? `${line}: ${this.path}` : line;
  }

  fail(problem: string): never {
    throw new InputError(`${this.place}: ${problem}`);
  }

  /** An object's members, sorted so that their order changes no draw. With `allowed`, any other key is refused. */
  members(allowed?: readonly string[]): Map<string, Json> {
    const members = new Map<string, Json>();
    for (const property of this.expect("object", "an object").children ?? []) {
      const [{ value: key }, value] = property.children as [Node, Node];
      const step = isIdentifier(key.replace(/^\$/, "")) ? `${this.path && "."}${key}` : `[${JSON.stringify(key)}]`;
      const member = new Json(this.source, value, this.path + step);
      if (members.has(key)) member.fail("this key is there twice");
      if (allowed && !allowed.includes(key)) member.fail(`unknown key.${suggestion(key, allowed)}`);
      members.set(key, member);
    }
    return new Map([...members].sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  items(): Json[] {
    const nodes = this.expect("array", "an array").children ?? [];
    return nodes.map((node, index) => new Json(this.source, node, `${this.path}[${index}]`));
  }

  /** The items of an array, or else the one value. */
  oneOrMore(): Json[] {
    return this.kind === "array" ? this.items() : [this];
  }

  string(): string {
    return this.expect("string", "a string").value;
  }

  boolean(): boolean {
    return this.expect("boolean", "true or false").value;
  }

  /** With all its digits: the largest 64-bit integer is a boundary worth drawing. */
  number(): BigNumber {
    const { offset, length, value } = this.expect("number", "a number");
    const exact = new BigNumber(this.source.text.slice(offset, offset + length));
    return Number.isFinite(value) && (value !== 0 || exact.isZero()) ? exact : this.fail("the number is out of range");
  }

  count(most: number): number {
    const count = this.number().toNumber();
    return Number.isInteger(count) && count >= 0 && count <= most
      ? count
      : this.fail(`must be a whole number from 0 to ${most}`);
  }

  plain(): unknown {
    if (this.kind === "array") return this.items().map((item) => item.plain());
    if (this.kind !== "object") return this.node.value;
    return Object.fromEntries([...this.members()].map(([key, member]) => [key, member.plain()]));
  }

  private expect(kind: Node["type"], description: string): Node {
    return this.kind === kind ? this.node : this.fail(`must be ${description}`);
  }
}

/** The parser recurses, so the depth is measured before it runs. */
function refuseDeepNesting(source: Source): void {
  const scanner = createScanner(source.text, true);
  let depth = 0;
  while (scanner.getPosition() < source.text.length) {
    scanner.scan();
    const offset = scanner.getTokenOffset();
    const token = source.text[offset];
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") depth = Math.max(0, depth - 1);
    if (depth > MAX_DEPTH) throw new InputError(`${lineAt(source, offset)}: nested more than ${MAX_DEPTH} deep`);
  }
}

function lineAt({ file, text }: Source, offset: number): string {
  return `${file}:${text.slice(0, offset).split(/\r\n?|\n/).length}`;
}
