import { createRequire } from "node:module";
import BigNumber from "bignumber.js";
import { Language, type Node, Parser } from "web-tree-sitter";
import { InputError } from "../../support/errors.js";
import type { Dictionary } from "../../support/records.js";
import { lookup } from "../../support/records.js";
import { quote } from "../syntax.js";
import type { Block, Source } from "./block.js";
import { lineAt } from "./block.js";
import type { Access, Expr, ExprContent, ExprOf } from "./expr.js";
import { enclosed, stringIn } from "./expr.js";

await Parser.init();
const GRAMMAR = createRequire(import.meta.url).resolve("@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm");
const parser: Parser = new Parser().setLanguage(await Language.load(GRAMMAR));

/** Far beyond what people write, and far below what would overflow the stack of a recursive walk. */
const MAX_DEPTH = 500;
const ESCAPES: Dictionary<string> = { n: "\n", r: "\r", t: "\t" };

/** A whole file in native syntax. */
export function parseNative(file: Source): Block {
  const tree = parser.parse(masked(file.text));
  if (!tree) throw new InputError(`${file.path} can't be parsed`);
  try {
    const converter = new Converter(file);
    if (tree.rootNode.hasError || childrenOf(tree.rootNode)[0]?.type === "object")
      throw converter.syntaxError(tree.rootNode);
    return converter.block(tree.rootNode);
  } finally {
    tree.delete();
  }
}

/**
 * The grammar lacks numbers such as `1e3`, and takes a key in parentheses for a call of the name on the line above.
 * It gets text of the same length that it does read, and all values come from the original.
 */
function masked(text: string): string {
  return text
    .replace(/(?<![\p{ID_Continue}.])\d+e[-+]?\d+(?!\p{ID_Continue})/giu, (number) => "0".repeat(number.length))
    .replace(/^([ \t]*)\(([^\n]*?)\)(?=[ \t]*(=[^=>]|:))/gm, (key, indent, inner) =>
      isBalanced(inner) ? `${indent} ${inner} ` : key,
    );
}

function isBalanced(text: string): boolean {
  return text.split("(").length === text.split(")").length;
}

function childrenOf(node: Node): Node[] {
  return node.children.filter((child) => child.type !== "comment");
}

function ofType(nodes: readonly Node[], ...types: string[]): Node[] {
  return nodes.filter(({ type }) => types.includes(type));
}

class Converter {
  private depth: number = 0;

  constructor(private readonly file: Source) {}

  syntaxError(node: Node): InputError {
    const inner = node.children.find((child) => child.hasError);
    if (inner && !node.isError) return this.syntaxError(inner);
    const near = this.file.text.slice(node.startIndex).trimStart().split("\n", 1)[0]?.slice(0, 60);
    return this.error(node, `invalid HCL ${near ? `at ${JSON.stringify(near)}` : "at the end of the file"}`);
  }

  block(node: Node): Block {
    const children = childrenOf(node);
    const [type = "", ...labels] = ofType(children, "identifier", "string_lit").map(
      (one) => stringIn(this.expr([one])) ?? "",
    );
    const items = ofType(children, "body").flatMap(childrenOf);
    const attributes = ofType(items, "attribute").map((item) => {
      const [name, , value] = childrenOf(item) as [Node, Node, Node];
      return { start: item.startIndex, end: item.endIndex, name: this.textOf(name), value: this.expr([value]) };
    });
    const blocks = ofType(items, "block").map((item) => this.nested(item, () => this.block(item)));
    return { start: node.startIndex, end: node.endIndex, file: this.file, type, labels, attributes, blocks };
  }

  /** The grammar leaves parentheses and what follows a dot or a bracket flat, so an expression is a run of nodes. */
  private expr(nodes: readonly Node[]): Expr {
    const [first, second] = nodes as [Node, ...Node[]];
    const [start, end] = [first.startIndex, (nodes.at(-1) as Node).endIndex];
    const place = { start, end, text: this.file.text.slice(start, end) };
    const accesses = ofType(nodes, "get_attr", "index", "splat");
    if (accesses.length > 0) {
      const source = this.expr(nodes.slice(0, -accesses.length));
      const steps = accesses.flatMap((one) => this.steps(one));
      const isBare = source.kind === "reference" && source.steps.length === 0;
      return isBare ? { ...source, ...place, steps } : { ...place, kind: "access", source, steps };
    }
    if (second) return this.expr([second]);
    const isWrapper =
      /^(expression|literal_value|collection_value|template_expr|operation|for_expr|template_directive)$/.test(
        first.type,
      );
    return isWrapper ? this.expr(childrenOf(first)) : this.nested(first, () => ({ ...this.content(first), ...place }));
  }

  private content(node: Node): ExprContent {
    const children = childrenOf(node);
    const operands = (among: readonly Node[] = children): Expr[] =>
      ofType(among, "expression").map((one) => this.expr([one]));
    switch (node.type) {
      case "null_lit":
        return { kind: "null" };
      case "bool_lit":
        return { kind: "bool", value: node.text === "true" };
      case "numeric_lit":
        return numberOf(this.textOf(node));
      case "identifier":
        return { kind: "string", value: this.textOf(node) };
      case "variable_expr":
        return { kind: "reference", root: this.textOf(node), steps: [] };
      case "string_lit":
      case "quoted_template":
        return this.template(children, node.startIndex + 1, node.endIndex - 1, unescaped);
      case "heredoc_template":
        return this.heredoc(node, children);
      case "tuple":
        return { kind: "tuple", items: operands() };
      case "object":
        return {
          kind: "object",
          entries: ofType(children, "object_elem").map((one) => this.entry(operands(childrenOf(one)))),
        };
      case "function_call": {
        const inside = ofType(children, "function_arguments").flatMap(childrenOf);
        const name = this.textOf(children[0] as Node).replace(/^core::/, "");
        return { kind: "call", name, args: operands(inside), expands: inside.at(-1)?.type === "ellipsis" };
      }
      case "conditional":
        return conditional(
          ...(operands() as [Expr, Expr, Expr]),
          children[0] && childrenOf(children[0])[0]?.type === "conditional",
          this.file,
        );
      case "unary_operation":
      case "binary_operation":
        return this.operation(children);
      default: {
        const intro = childrenOf(children[1] as Node);
        const [result, key] = operands().reverse() as [Expr, Expr?];
        const [filter] = operands(ofType(children, "for_cond").flatMap(childrenOf));
        return { ...this.loop(intro), key, result, filter, groups: ofType(children, "ellipsis").length > 0 };
      }
    }
  }

  private loop(intro: readonly Node[]): Pick<ExprOf<"for">, "kind" | "symbols" | "collection"> {
    const symbols = ofType(intro, "identifier").map((one) => this.textOf(one));
    return { kind: "for", symbols, collection: this.expr(ofType(intro, "expression")) };
  }

  private operation(nodes: readonly Node[]): ExprContent {
    const at = nodes.findIndex(({ isNamed, type }) => !isNamed && type !== "(" && type !== ")");
    const operator = nodes[at]?.type ?? "";
    const operands = [nodes.slice(0, at), nodes.slice(at + 1)].flatMap((side) =>
      side.length > 0 ? this.expr(side) : [],
    );
    const [only] = operands;
    return at === 0 && operator === "-" && only?.kind === "number"
      ? numberOf(`-${only.value}`.replace("--", ""))
      : { kind: "operation", operator, operands };
  }

  private entry([key, value]: readonly Expr[]): [Expr, Expr] {
    const { start, end, text } = key as Expr;
    const isBare =
      key?.kind === "reference" && text === key.root && !/^\s*\)/.test(this.file.text.slice(end, end + 80));
    return [isBare ? { start, end, text, kind: "string", value: text } : (key as Expr), value as Expr];
  }

  private steps(node: Node): Access[] {
    const children = childrenOf(node);
    if (node.type === "get_attr") return [{ kind: "attribute", name: this.textOf(children[1] as Node) }];
    if (node.type === "new_index") return [{ kind: "index", key: this.expr(ofType(children, "expression")) }];
    if (node.type === "legacy_index") {
      const text = this.textOf(node).slice(1).trim();
      return [{ kind: "index", key: { start: node.startIndex + 1, end: node.endIndex, text, ...numberOf(text) } }];
    }
    return node.isNamed ? children.flatMap((child) => this.steps(child)) : [{ kind: "splat" }];
  }

  private heredoc(node: Node, children: readonly Node[]): ExprContent {
    const { text } = this.file;
    const [start, end] = [text.indexOf("\n", node.startIndex) + 1, text.lastIndexOf("\n", node.endIndex - 1) + 1];
    const indents = text.startsWith("<<-", node.startIndex)
      ? (text.slice(start, end).match(/^[ \t]*(?=\S)/gm) ?? [])
      : [];
    const indent = indents.reduce((least, { length }) => Math.min(least, length), indents[0]?.length ?? 0);
    const margin = new RegExp(`(?<=\\n)[ \\t]{0,${indent}}`, "g");
    return this.template(children, start + Math.min(indent, text.slice(start).search(/[^ \t]/)), end, (raw) =>
      raw.replace(margin, ""),
    );
  }

  /** The grammar drops the spaces around a literal part, so those parts are what lies between the others. */
  private template(nodes: readonly Node[], from: number, to: number, decode: (raw: string) => string): ExprContent {
    const parts: Expr[] = [];
    let start = from;
    for (const node of [...ofType(nodes, "template_interpolation", "template_directive"), undefined]) {
      const end = node?.startIndex ?? to;
      const value = decode(this.file.text.slice(start, end).replace(/\$(?=\$\{)|%(?=%\{)/g, ""));
      if (end > start) parts.push({ start, end, text: quote(value), kind: "string", value });
      if (node?.type === "template_directive")
        parts.push(this.nested(node, () => this.directive(childrenOf(node)[0] as Node, decode)));
      else if (node) parts.push(this.expr(this.required(node, ofType(childrenOf(node), "expression"))));
      start = node?.endIndex ?? to;
    }
    // A template that is only one interpolation gives its value as it is.
    return parts.length > 1 ? { kind: "template", parts } : (parts[0] ?? { kind: "string", value: "" });
  }

  private directive(node: Node, decode: (raw: string) => string): Expr {
    const children = childrenOf(node);
    const marks = children.filter(({ type }) => /_(intro|start|end)$/.test(type));
    const between = (at: number): Expr => {
      const [start, end] = [marks[at]?.endIndex ?? 0, marks[at + 1]?.startIndex ?? 0];
      const inside = children.filter(({ startIndex }) => startIndex >= start && startIndex < end);
      return {
        ...this.template(inside, start, Math.max(start, end), decode),
        start,
        end,
        text: `"${this.file.text.slice(start, end)}"`,
      };
    };
    const place = { start: node.startIndex, end: node.endIndex, text: `"${this.textOf(node)}"` };
    const intro = childrenOf(marks[0] as Node);
    if (node.type === "template_if")
      return {
        ...place,
        kind: "conditional",
        condition: this.expr(ofType(intro, "expression")),
        ifTrue: between(0),
        ifFalse: between(1),
      };
    return {
      ...place,
      kind: "call",
      name: "join",
      args: [between(1), { ...place, ...this.loop(intro), result: between(0) }],
    };
  }

  private required(node: Node, found: Node[]): Node[] {
    if (found.length === 0) throw this.error(node, "invalid HCL: an expression is missing");
    return found;
  }

  private nested<T>(node: Node, convert: () => T): T {
    if (++this.depth > MAX_DEPTH) throw this.error(node, `nested more than ${MAX_DEPTH} levels deep, the limit`);
    const converted = convert();
    this.depth--;
    return converted;
  }

  private textOf({ startIndex, endIndex }: Node): string {
    return this.file.text.slice(startIndex, endIndex);
  }

  private error({ startIndex }: Node, problem: string): InputError {
    return new InputError(`${this.file.path}:${lineAt(this.file, startIndex)}: ${problem}`);
  }
}

/** The grammar groups `a ? b : c ? d : e` to the left, and the language to the right. */
function conditional(
  condition: Expr,
  ifTrue: Expr,
  ifFalse: Expr,
  isChained: boolean | undefined,
  file: Source,
): ExprContent {
  if (!isChained || condition.kind !== "conditional") return { kind: "conditional", condition, ifTrue, ifFalse };
  const last = condition.ifFalse;
  const isInParentheses = /^\s*\)/.test(file.text.slice(last.end, condition.end));
  const [start, end] = [last.start, ifFalse.end];
  const rest = conditional(last, ifTrue, ifFalse, !isInParentheses, file);
  return {
    ...condition,
    ifFalse: { ...rest, start, end, text: `${enclosed(last)} ? ${enclosed(ifTrue)} : ${enclosed(ifFalse)}` },
  };
}

export function numberOf(text: string): { readonly kind: "number"; readonly value: string } {
  const number = new BigNumber(text);
  // All the digits of 1e999999 would not fit in memory.
  return { kind: "number", value: Math.abs(number.e ?? 0) > 1000 ? text : number.toFixed() };
}

function unescaped(raw: string): string {
  return raw.replace(/\\(u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)/g, (_, code: string) =>
    code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (lookup(ESCAPES, code) ?? code),
  );
}
