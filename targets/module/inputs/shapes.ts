import { isEmpty } from "../../../generators/module/guide.js";
import { valueOfGuess } from "../../../generators/module/stand-ins.js";
import type { ModuleTree } from "../../../hcl/read/module.js";
import type { ExprSite, Scope } from "../../../hcl/read/sites.js";
import { definitionOf, exprSitesIn, isCaught } from "../../../hcl/read/sites.js";
import { labelIn } from "../../../hcl/tree/block.js";
import type { Expr } from "../../../hcl/tree/expr.js";
import { argumentsOf, dataOf, stringIn } from "../../../hcl/tree/expr.js";
import type { Expression } from "../../../model/scenario/expression.js";
import { configFlaw } from "../../../model/scenario/flaws.js";
import { asMapping, expressionOf } from "../../../model/scenario/variables.js";
import type { Schema } from "../../../model/values/schema.js";
import { schemaKey } from "../../../model/values/schema.js";
import type { ObjectType, Type } from "../../../model/values/type.js";
import { bodyOf, childType, fieldsOf, typesIn } from "../../../model/values/type.js";
import type { Dictionary } from "../../../support/records.js";
import { groupBy, lookup, uniqueBy } from "../../../support/records.js";
import { converted } from "./starts.js";

/** Stands for any element of a collection. */
const EACH = "*";
const MOST = { hops: 10, shapes: 60 };

/** A variable's name, and the keys to a part of its value. */
type Place = readonly string[];

/** One read of a part of a variable. */
interface Read {
  readonly place: Place;
  readonly isOptional: boolean;
  /** A value of the kind that the module seems to expect there. */
  readonly sample?: Expression;
}

/**
 * For each variable of no declared shape, values with the attributes that the module reads: one with only those that it
 * needs, and one more for each that it reads under `try` or `lookup`.
 */
export function shapesIn(
  root: ModuleTree,
  type: ObjectType,
  defaults: Dictionary<Expression>,
  schemas: Dictionary<Schema>,
): Dictionary<Expression[]> {
  const isLoose = ({ place: [name = ""] }: Read): boolean =>
    lookup(type.fields, name) !== undefined && typesIn(childType(type, name)).includes("dynamic");
  const reads = exprSitesIn(root)
    .flatMap((site) => readsAt(site, schemas))
    .filter(isLoose);
  const byVariable = groupBy(reads, ({ place }) => place[0] ?? "");
  const entries = [...byVariable].map(([name, own]) => {
    // An attribute that stands in for a variable, as in a bundle of settings, has its name and its type.
    const all = own.map((read) => {
      const twin =
        read.place.length === 2
          ? lookup(type.fields, read.place[1] ?? "") && childType(type, read.place[1] ?? "")
          : undefined;
      return read.sample || !twin || twin === "dynamic"
        ? read
        : { ...read, sample: valueOfGuess(twin, undefined, String(read.place[1])) };
    });
    const optional = uniqueBy(all.filter((read) => read.isOptional && read.sample).map(({ place }) => place));
    const values = [[name], ...optional.slice(0, MOST.shapes)].map((wanted) =>
      valueAt([name], all, wanted, lookup(defaults, name)),
    );
    const typed = values.map((value) => converted(childType(type, name), value));
    return [
      name,
      own.some(({ place }) => place.length > 1)
        ? uniqueBy(typed.filter((one) => !configFlaw(childType(type, name), one)))
        : [],
    ];
  });
  return Object.fromEntries(entries);
}

function readsAt(site: ExprSite, schemas: Dictionary<Schema>): Read[] {
  const { expr, scope, parents } = site;
  const [, , fallback] = argumentsOf(expr, "lookup");
  if (expr.kind !== "reference" && !fallback) return [];
  const last = argumentsOf(parents.at(-1), "try").at(-1);
  const isList = argumentsOf(parents.at(-1), "tolist", "toset", "concat", "compact", "distinct").length > 0;
  const literal = isList ? expressionOf([]) : dataOf(fallback ?? last);
  const isWhole = parents.every((parent) => argumentsOf(parent, "try").length > 0);
  return placesOf(expr, scope, 0).map((place) => {
    const taken = isWhole ? typeTaken(site, schemas) : undefined;
    const sample = taken
      ? valueOfGuess(taken, undefined, String(place.at(-1)))
      : literal?.kind === "null"
        ? undefined
        : literal;
    return { place, sample, isOptional: fallback !== undefined || isCaught(site) };
  });
}

/** The type of the argument of a resource that an expression is in. */
function typeTaken({ blocks: [top, ...nested], attribute }: ExprSite, schemas: Dictionary<Schema>): Type | undefined {
  const names = nested.flatMap((block) =>
    block.type === "dynamic" ? labelIn(block) : block.type === "content" ? [] : block.type,
  );
  const body = names.reduce<Type>(
    (outer, name) => bodyOf(lookup(fieldsOf(outer), name) ?? { type: "dynamic" }),
    lookup(schemas, schemaKey(labelIn(top), top.type === "data"))?.type ?? "dynamic",
  );
  const type = childType(body, attribute.name);
  return type === "dynamic" ? undefined : type;
}

/** The parts of variables whose value an expression may have. */
function placesOf(expr: Expr | undefined, scope: Scope, hops: number): Place[] {
  if (!expr || hops > MOST.hops) return [];
  const through = (part: Expr | undefined, at: Scope = scope): Place[] => placesOf(part, at, hops + 1);
  const [table, key] = argumentsOf(expr, "lookup");
  if (table) return through(table).map((place) => [...place, stringIn(key) ?? EACH]);
  if (expr.kind === "for") return expr.result.text === expr.symbols.at(-1) ? through(expr.collection) : [];
  if (expr.kind !== "reference") return alternativesOf(expr).flatMap((part) => through(part));
  const keys = expr.steps.map((step) =>
    step.kind === "attribute" ? step.name : (step.kind === "index" && stringIn(step.key)) || EACH,
  );
  const [name = "", ...rest] = keys;
  const below = (places: readonly Place[], more: Place): Place[] => places.map((place) => [...place, ...more]);
  const binding = lookup(scope.symbols, expr.root);
  if (binding) {
    const isValue = binding.holds === "value" || (binding.holds === "both" && name === "value");
    return isValue
      ? below(elementPlaces(binding.collection, binding.scope, hops + 1), binding.holds === "both" ? rest : keys)
      : [];
  }
  if (expr.root === "var" && !scope.caller) return [keys];
  const definition = definitionOf([expr.root, name], scope);
  return definition ? below(through(...definition), rest) : [];
}

function elementPlaces(expr: Expr, scope: Scope, hops: number): Place[] {
  if (expr.kind === "tuple") return expr.items.flatMap((item) => placesOf(item, scope, hops));
  const parts = alternativesOf(expr);
  return parts.length > 0
    ? parts.flatMap((part) => elementPlaces(part, scope, hops))
    : placesOf(expr, scope, hops).map((place) => [...place, EACH]);
}

function alternativesOf(expr: Expr): readonly Expr[] {
  return expr.kind === "conditional"
    ? [expr.ifTrue, expr.ifFalse]
    : argumentsOf(expr, "try", "merge", "coalesce", "concat");
}

/** The value at a place, with all that is needed below it and with `wanted`. `usual` is what the variable's default has there. */
function valueAt(place: Place, reads: readonly Read[], wanted: Place, usual: Expression | undefined): Expression {
  const startsWith = (whole: Place, start: Place): boolean => start.every((key, at) => whole[at] === key);
  const within = reads.filter((read) => startsWith(read.place, place));
  const shown = within.find((read) => read.place.length === place.length && read.sample)?.sample;
  const sample = shown ?? (usual?.kind === "null" ? undefined : usual);
  const given = usual?.kind === "mapping" ? usual.entries : {};
  const keys = new Set(within.flatMap((read) => read.place[place.length] ?? []));
  const child = (key: string): Expression => valueAt([...place, key], within, wanted, lookup(given, key));
  if (keys.size === 0)
    return sample && !isEmpty(sample)
      ? sample
      : valueOfGuess(sample ? emptyType(sample) : "string", undefined, String(place.at(-1)));
  if (keys.has(EACH))
    return sample?.kind === "sequence" ? { kind: "sequence", items: [child(EACH)] } : asMapping({ web: child(EACH) });
  const isNeeded = (key: string): boolean => {
    const own = within.filter((read) => read.place.length === place.length + 1 && read.place.at(-1) === key);
    return (
      startsWith(wanted, [...place, key]) ||
      (!lookup(given, key) && own.length > 0 && !own.some(({ isOptional }) => isOptional))
    );
  };
  return asMapping({ ...given, ...Object.fromEntries([...keys].filter(isNeeded).map((key) => [key, child(key)])) });
}

function emptyType({ kind }: Expression): Type {
  return kind === "sequence" || kind === "mapping"
    ? { kind: kind === "mapping" ? "map" : "list", element: "string" }
    : "string";
}
