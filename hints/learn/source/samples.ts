import { referenceOf } from "../../../hcl/read/references.js";
import { type Block, itemsIn, labelIn } from "../../../hcl/tree/block.js";
import { argumentsOf, dataOf, type Expr } from "../../../hcl/tree/expr.js";
import { type Expression, mapChildExpressions, partsOfExpression } from "../../../model/scenario/expression.js";
import { canReferTo, configFlaw } from "../../../model/scenario/flaws.js";
import { jsonOf } from "../../../model/scenario/variables.js";
import type { Schema } from "../../../model/values/schema.js";
import { bodyOf, childType, fieldsOf, isBlock, isCollection, kindOf, type Type } from "../../../model/values/type.js";
import { type Dictionary, lookup, mapValues } from "../../../support/records.js";
import { BLANK } from "./snippets.js";

/** A resource as the provider's authors wrote it, with what can be told of its values. */
export interface Written {
  readonly type: string;
  readonly label: string;
  /** A reference names its resource by `TYPE.LABEL`. */
  readonly values: Dictionary<Expression>;
  /** The attributes that are set to what is unknown, or must not be used. */
  readonly blanks: readonly string[];
  /** The resources of the same snippet, by `TYPE.LABEL`. */
  readonly beside: ReadonlyMap<string, Written>;
}

/** A URL, a host, an address other than a network, or a file of the machine. */
const ELSEWHERE =
  /:\/\/|\bhost=|\b[a-z0-9-]+\.(com|net|org|io|dev|cloud|local|internal|consul|[a-z]{2})\b(?!\.?\w|\()|\b\d+\.\d+\.\d+\.\d+(?![\d/])|^(~|\/(tmp|var|etc|home|usr|opt|dev|root|run))\//i;

/** Reserved for examples, and written as only a name in a DNS zone is. */
const EXAMPLE_ZONE = /^([\w-]+\.)*example\.(com|net|org)\.$/;

/** Reads only `resource` blocks, and in them only what the schema has: no provisioner, and no provider's settings. */
export function writtenIn(snippet: readonly Block[], schemas: Dictionary<Schema>): Written[] {
  const beside = new Map<string, Written>();
  const declared = snippet.map(({ labels }) => labels.join("."));
  const reference = (expr: Expr): Expression | undefined => {
    if (expr.kind !== "reference" || expr.steps.length !== 2) return undefined;
    const [type = "", label, attribute = ""] = referenceOf(expr).names;
    // A test may fill in the label.
    const resource =
      declared.find((one) => one === `${type}.${label}`) ?? declared.find((one) => one.startsWith(`${type}.`));
    if (!resource) return undefined;
    if (canReferTo(lookup(lookup(schemas, type)?.type.fields ?? {}, attribute)))
      return { kind: "reference", resource, attribute, via: "first" };
    // An optional attribute may only pass on what it was given itself.
    const given = lookup(beside.get(resource)?.values ?? {}, attribute);
    return given?.kind === "reference" ? given : undefined;
  };
  for (const block of snippet) {
    const type = labelIn(block);
    const body = lookup(schemas, type)?.type;
    if (!body) continue;
    const values = valuesOf(block, body, reference);
    const blanks = itemsIn(block).flatMap(({ name }) => (isSettable(body, name) && !lookup(values, name) ? name : []));
    beside.set(block.labels.join("."), { type, label: block.labels[1] ?? "", values, blanks, beside });
  }
  return [...beside.values()];
}

function isSettable(body: Type, name: string): boolean {
  return (
    (lookup(fieldsOf(body), name)?.presence ?? (lookup(fieldsOf(body), name) ? "optional" : "computed")) !== "computed"
  );
}

/** Only a top-level attribute may refer to another resource. */
function valuesOf(
  block: Block,
  body: Type,
  reference?: (expr: Expr) => Expression | undefined,
): Dictionary<Expression> {
  return mapValues(fieldsOf(body), (field, name) => {
    const parts = itemsIn(block).flatMap((item) => (item.name === name && isSettable(body, name) ? item.part : []));
    const values = parts.map((part): Expression | undefined =>
      "kind" in part
        ? usableValue(part, field.type, reference)
        : { kind: "mapping", entries: valuesOf(part, bodyOf(field)) },
    );
    if (values.length === 0 || !values.every((value) => value !== undefined)) return undefined;
    const value: Expression | undefined =
      isBlock(field) && isCollection(field.type) ? { kind: "sequence", items: values } : values[0];
    const alone: Type = { kind: "object", fields: { [name]: field } };
    return value && !configFlaw(alone, { kind: "mapping", entries: { [name]: value } }) ? value : undefined;
  });
}

function usableValue(
  expr: Expr,
  type: Type,
  reference?: (expr: Expr) => Expression | undefined,
): Expression | undefined {
  const encoded = dataOf(argumentsOf(expr, "jsonencode")[0]);
  const data: Expression | undefined = encoded
    ? { kind: "string", value: JSON.stringify(jsonOf(encoded)) }
    : dataOf(expr, reference);
  const isUsable = (part: Expression): boolean =>
    part.kind !== "null" &&
    (part.kind !== "string" ||
      (!part.value.includes(BLANK) && (EXAMPLE_ZONE.test(part.value) || !ELSEWHERE.test(part.value))));
  return data && partsOfExpression(data).every(isUsable) ? converted(data, type) : undefined;
}

/** As the engine converts a value to its attribute's type. */
function converted(value: Expression, type: Type): Expression {
  if (!("value" in value)) return mapChildExpressions(value, (child, key) => converted(child, childType(type, key)));
  const text = String(value.value);
  if (kindOf(type) === "string") return { kind: "string", value: text };
  if (kindOf(type) === "number" && /^-?\d+(\.\d+)?$/.test(text)) return { kind: "number", value: text };
  return kindOf(type) === "bool" && /^(true|false)$/.test(text) ? { kind: "bool", value: text === "true" } : value;
}
