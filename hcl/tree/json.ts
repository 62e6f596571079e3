import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { InputError } from "../../support/errors.js";
import type { Dictionary } from "../../support/records.js";
import { lookup } from "../../support/records.js";
import { quote, writeList } from "../syntax.js";
import type { Block, Source } from "./block.js";
import { lineAt } from "./block.js";
import type { Expr, Range } from "./expr.js";
import { enclosed, exprsIn } from "./expr.js";
import { numberOf, parseNative } from "./native.js";

const MAX_DEPTH = 500;
const IN_RESOURCE = { lifecycle: 0, provisioner: 1, connection: 0, dynamic: 1 };
const MOCKS = { mock_resource: 1, mock_data: 1, override_resource: 0, override_data: 0 };

/** JSON does not tell a block from an object. These are the language's own blocks in each type, with their numbers of labels. */
const BLOCKS: Dictionary<Dictionary<number>> = {
  "": {
    ...{
      terraform: 0,
      provider: 1,
      variable: 1,
      locals: 0,
      output: 1,
      module: 1,
      check: 1,
      moved: 0,
      import: 0,
      removed: 0,
    },
    ...{ resource: 2, data: 2, ephemeral: 2, action: 2, run: 1, variables: 0, mock_provider: 1, ...MOCKS },
  },
  ...Object.fromEntries(["resource", "data", "ephemeral", "action", "removed"].map((type) => [type, IN_RESOURCE])),
  terraform: { required_providers: 0 },
  variable: { validation: 0 },
  output: { precondition: 0 },
  module: { lifecycle: 0 },
  check: { assert: 0, data: 2 },
  lifecycle: { precondition: 0, postcondition: 0 },
  dynamic: { content: 0 },
  content: { dynamic: 1 },
  run: { variables: 0, module: 0, assert: 0 },
  mock_provider: MOCKS,
};

/** A whole file in JSON syntax. A file of values has no blocks and no templates. */
export function parseJson(file: Source, hasOnlyValues: boolean): Block {
  const errors: ParseError[] = [];
  const fail = (offset: number, problem: string): never => {
    throw new InputError(`${file.path}:${lineAt(file, offset)}: ${problem}`);
  };
  let depth = 0;
  for (const { 0: token, index } of file.text.matchAll(/"(?:[^"\\]|\\.)*"|[[\]{}]/g)) {
    depth += "[{".includes(token) ? 1 : "]}".includes(token) ? -1 : 0;
    if (depth > MAX_DEPTH) fail(index, `nested more than ${MAX_DEPTH} levels deep, the limit`);
  }
  const root = parseTree(file.text, errors, { disallowComments: true });
  for (const { offset, error } of errors)
    fail(
      offset,
      `invalid JSON: ${printParseErrorCode(error)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase()}`,
    );
  if (root?.type !== "object") return fail(0, "the file must hold one JSON object");

  const body = (node: Node, type: string, labels: readonly string[], property?: Range): Block => {
    const own = (!hasOnlyValues && lookup(BLOCKS, type)) || {};
    // This key is the comment of HCL's JSON syntax.
    const items = propertiesOf(node).filter(({ name }) => name !== "//");
    const blocks = items.flatMap(({ name, value, range }) => {
      const count = lookup(own, name);
      const descend = (inner: Node, names: readonly string[]): Block[] => {
        if (inner.type === "array" || inner.type === "null")
          return (inner.children ?? []).flatMap((item) => descend(item, names));
        if (inner.type !== "object") fail(inner.offset, `"${name}" must be a block with ${count} label(s)`);
        return names.length === count
          ? [body(inner, name, names, range)]
          : propertiesOf(inner).flatMap((one) => descend(one.value, [...names, one.name]));
      };
      return count === undefined ? [] : descend(value, []);
    });
    const attributes = items
      .filter(({ name }) => lookup(own, name) === undefined)
      .map(({ name, value, range }) => ({
        ...range,
        name,
        value: exprOf(value, hasOnlyValues || type === "variable"),
      }));
    return { ...rangeOf(node), file, type, labels, attributes, blocks, property };
  };

  const exprOf = (node: Node, isLiteral: boolean): Expr => {
    const place = { ...rangeOf(node), text: file.text.slice(node.offset, node.offset + node.length) };
    if (node.type === "array") {
      const items = (node.children ?? []).map((item) => exprOf(item, isLiteral));
      return { ...place, text: writeList(items.map(enclosed)), kind: "tuple", items };
    }
    if (node.type === "object") {
      const entries = propertiesOf(node).map(
        ({ key, value }) => [exprOf(key, isLiteral), exprOf(value, isLiteral)] as const,
      );
      return {
        ...place,
        text: `{ ${entries.map((pair) => pair.map(enclosed).join(" = ")).join(", ")} }`,
        kind: "object",
        entries,
      };
    }
    if (node.type === "number") return { ...place, ...numberOf(place.text) };
    if (node.type !== "string")
      return node.type === "null" ? { ...place, kind: "null" } : { ...place, kind: "bool", value: node.value };
    const literal: Expr = { ...place, text: quote(node.value), kind: "string", value: node.value };
    return isLiteral || !/[$%]\{/.test(node.value)
      ? literal
      : (templateIn(node.value, place) ?? fail(node.offset, "invalid template"));
  };

  return body(root, "", []);
}

/** A string is a template with no escapes but those of JSON, as a heredoc is. */
function templateIn(text: string, place: Range): Expr | undefined {
  const heredoc = `<<PLANFUZZ_END\n${text}\nPLANFUZZ_END`;
  const parsed = parseExpr(heredoc, place);
  const parts = (parsed?.kind === "template" ? parsed.parts : parsed ? [parsed] : []).flatMap((part, at, all) => {
    if (at < all.length - 1 || part.kind !== "string") return part;
    return part.value === "\n" ? [] : { ...part, value: part.value.slice(0, -1), text: quote(part.value.slice(0, -1)) };
  });
  return parsed && parts.length > 1
    ? { ...parsed, text: `trimsuffix(${heredoc}\n, "\\n")`, kind: "template", parts }
    : parts[0];
}

/** Code that stands in a string, if it is valid. All its parts get that string's `place`. */
export function parseExpr(code: string, { start, end }: Range): Expr | undefined {
  try {
    const { attributes, blocks } = parseNative({ path: "", text: `a = (${code}\n)` });
    const expr = attributes.length + blocks.length === 1 ? attributes[0]?.value : undefined;
    for (const part of expr ? exprsIn(expr) : []) Object.assign(part, { start, end });
    return expr;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function propertiesOf({ children = [] }: Node): { name: string; key: Node; value: Node; range: Range }[] {
  return children.map((property) => {
    const [key, value] = property.children as [Node, Node];
    return { name: key.value, key, value, range: rangeOf(property) };
  });
}

function rangeOf({ offset, length }: Node): Range {
  return { start: offset, end: offset + length };
}
