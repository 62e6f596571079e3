import { dirname } from "node:path";
import type { BlockAddress, ExampleStep, ExprAddress } from "../../model/scenario/example.js";
import { descendants } from "../../support/graph.js";
import { type Dictionary, groupBy, uniqueBy, weaklyMemoized } from "../../support/records.js";
import { addressIn, OVERRIDE_FILE } from "../read/module.js";
import { isAtDestroy } from "../read/provisioners.js";
import { type Attribute, type Block, labelIn } from "../tree/block.js";
import { type Expr, exprsIn, operandsOf } from "../tree/expr.js";
import { parseFile } from "../tree/parse.js";

// The parts of an example that an edit can name.

export interface BlockSite {
  readonly at: BlockAddress;
  readonly block: Block;
  /** It is in an override file, or one in its folder has the same block. */
  readonly isMerged: boolean;
}

export interface ExprSite extends BlockSite {
  readonly at: ExprAddress;
  readonly attribute: Attribute;
  readonly expr: Expr;
  /** Where it stands, with no name of the example's: `import.id`, `resource.lifecycle.enabled`, `data.argument`. */
  readonly place: string;
  /** It refers to nothing that only its own block has, such as `each` or `self`, and so can be moved out. */
  readonly isClosed: boolean;
}

export const NATIVE_FILE: RegExp = /\.(tf|tofu)$/;

export const MODULE_SOURCE = "module.source";

/** The arguments that mean the same in any block that has them. */
const META_ARGUMENT =
  /^(count|for_each|depends_on|providers?|alias|version|(lifecycle|connection|(destroy-)?provisioner)\..*|dynamic\.for_each|.*dynamic\.iterator)$/;
const HAS_OWN_ARGUMENTS = ["resource", "data", "ephemeral", "action", "module", "locals", "provider"];

/** planfuzz must read these itself, to know what the engine will load and ignore. */
const READ_BY_US = /^(terraform\..*|variable\.type|\w+\.lifecycle\.ignore_changes)$/;

/** The places that, by their pages, take any expression. The others take only a literal, a keyword or an address. */
const OPEN_PLACE =
  /^(\w+\.argument|output\.value|(?!provider\.).*\.(count|for_each|enabled)|import\.(id|identity)|.*\.(\w+condition|assert)\.\w+|resource\.provisioner\.(command|environment))$/;

/** The top-level blocks of a step's files in native syntax. */
export const blocksOfStep: (step: ExampleStep) => readonly BlockSite[] = ({ files }) => blocksOfFiles(files);

const blocksOfFiles = weaklyMemoized((files: Dictionary<string>): BlockSite[] => {
  const all = Object.entries(files)
    .filter(([path]) => NATIVE_FILE.test(path))
    .flatMap(([path, text]) =>
      [...groupBy(parseFile({ path, text }).blocks, addressIn)].flatMap(([address, same]) =>
        same.map((block, nth) => ({ at: { file: path, block: address, nth }, block })),
      ),
    );
  const overriding = all.filter(({ at }) => OVERRIDE_FILE.test(at.file));
  return all.map((site) => ({ ...site, isMerged: overriding.some(({ at }) => isSameBlock(at, site.at)) }));
});

/** Whether two blocks have one name in one module. */
export function isSameBlock(a: BlockAddress, b: BlockAddress): boolean {
  return a.block === b.block && dirname(a.file) === dirname(b.file);
}

export const exprsOfStep: (step: ExampleStep) => readonly ExprSite[] = ({ files }) => exprsOfFiles(files);

const exprsOfFiles = weaklyMemoized((files: Dictionary<string>): ExprSite[] => {
  const blocks = blocksOfFiles(files);
  const types = blocks.filter(({ block }) => block.type === "resource").map(({ block }) => labelIn(block));
  return blocks.flatMap(({ at, block, isMerged }) => {
    // A check's data source is its own.
    const roots = [
      ...types,
      "var",
      "local",
      "module",
      "ephemeral",
      "path",
      ...(block.type === "check" ? [] : ["data"]),
    ];
    return uniqueBy(argumentsIn(block), ([argument]) => argument).flatMap(([argument, attribute]) => {
      const isSource = `${block.type}.${argument}` === MODULE_SOURCE;
      const isOwn = HAS_OWN_ARGUMENTS.includes(block.type) && !META_ARGUMENT.test(argument) && !isSource;
      const place = `${block.type}.${isOwn || argument.startsWith("data.") ? "argument" : argument}`;
      if (READ_BY_US.test(`${block.type}.${argument}`)) return [];
      // An edited source needs a record of where it led, and a nested call would need one for each of its callers.
      if (isSource && at.file.includes("/")) return [];
      return (
        descendants(attribute.value, evaluatedParts)
          .map((expr, part) => ({
            at: { ...at, argument, part },
            ...{ block, isMerged, attribute, expr, place },
            isClosed: exprsIn(expr).every((one) => one.kind !== "reference" || roots.includes(one.root)),
          }))
          // Another name there would be another provider, which planfuzz would have to find.
          .filter(({ expr }) => !/^providers?$/.test(argument) || expr.kind !== "reference" || expr.root === "each")
      );
    });
  });
});

/** Each with the nested blocks that lead to it. */
export function argumentsIn(block: Block, route: string = ""): [argument: string, Attribute][] {
  return [
    ...block.attributes.map((attribute): [string, Attribute] => [route + attribute.name, attribute]),
    ...block.blocks.flatMap((inner) =>
      argumentsIn(inner, `${route}${isAtDestroy(inner) ? "destroy-" : ""}${inner.type}.`),
    ),
  ];
}

/** The parts that are expressions by themselves, and whose errors nothing hides. */
function evaluatedParts(expr: Expr): readonly Expr[] {
  switch (expr.kind) {
    case "reference":
    case "tuple":
      return operandsOf(expr).filter(({ start, end }) => end > start);
    case "call":
      // By its page, the template of `templatestring` must be a plain reference.
      return ["try", "can"].includes(expr.name) ? [] : expr.args.slice(expr.name === "templatestring" ? 1 : 0);
    case "operation":
      return ["&&", "||"].includes(expr.operator) ? [] : expr.operands;
    case "object":
      return expr.entries.map(([, value]) => value);
    case "conditional":
      return [expr.condition];
    case "for":
      return [expr.collection];
    default:
      return [];
  }
}

export function takesAnyExpression({ place }: ExprSite): boolean {
  return OPEN_PLACE.test(place);
}

/** An expression's place, or a block's type. */
export function placeOf(site: BlockSite | ExprSite): string {
  return "place" in site ? site.place : site.block.type;
}

/** The blocks of the root module that a plan option can name. */
export function addressableIn(step: ExampleStep): BlockSite[] {
  return blocksOfStep(step).filter(
    ({ at, block }) => ["resource", "data", "module"].includes(block.type) && !at.file.includes("/"),
  );
}
