import {
  childExpressions,
  childSites,
  conversionOf,
  type Expression,
  type Reference,
  rootSite,
  type Site,
} from "../../model/scenario/expression.js";
import { fieldsOf, isCollection } from "../../model/values/type.js";
import { paragraphs, quote, writeArguments, writeBlock, writeList, writeObject } from "../syntax.js";

/** The HCL for what a configuration takes from around it. */
export interface Surroundings {
  /** A condition that is unknown while planning, and false at apply. */
  readonly never: string;
  readonly instanceKey: string;
  /** Ends each string that is marked `unique`. */
  readonly suffix: string;
  reference(reference: Reference): string;
}

/** The lines inside a block: `leading` and its own arguments, then its nested blocks. */
export function writeBody(body: Site, around: Surroundings, leading: readonly [string, string][] = []): string[] {
  const sites = childSites(body);
  const values = sites.filter((site) => site.form === "value");
  const own = values.map((site): [string, string] => [String(site.path.at(-1)), writeExpression(site, around)]);
  const blocks = sites.filter((site) => site.form !== "value").flatMap((site) => writeBlocks(site, around));
  return paragraphs([writeArguments([...leading, ...own]), ...blocks]);
}

function writeBlocks(site: Site, around: Surroundings): string[][] {
  const name = String(site.path.at(-1));
  const { kind, unknown, generated } = site.expression;
  if (kind === "null") return [];
  return (site.form === "body" ? [site] : childSites(site)).map((block) => {
    const label = site.form === "blocks" && kind === "mapping" ? quote(String(block.path.at(-1))) : undefined;
    const body = writeBody(block, around);
    if (!unknown && !generated) return writeBlock(label ? `${name} ${label}` : name, body);
    const settings: [string, string][] = [["for_each", unknown ? `${around.never} ? [] : [1]` : "[1]"]];
    if (label) settings.push(["labels", writeList([label])]);
    return writeBlock(`dynamic ${quote(name)}`, [...writeArguments(settings), ...writeBlock("content", body)]);
  });
}

function writeExpression(site: Site, around: Surroundings): string {
  const text = writeDeferred(site, writeKnown(site, around), around);
  return site.expression.sensitive ? `sensitive(${text})` : text;
}

function writeDeferred(site: Site, known: string, { never }: Surroundings): string {
  switch (site.expression.unknown) {
    case undefined:
      return known;
    case "untyped":
      return `[${known}, null][${never} ? 1 : 0]`;
    case "typed":
      return `${never} ? null : ${known}`;
    case "refined":
      return writeRefined(site, known, never) ?? `${never} ? null : ${known}`;
  }
}

/** An unknown with a known prefix, range or length, which is never so exact that the engine could work out the value. */
function writeRefined({ expression, type }: Site, known: string, never: string): string | undefined {
  if (expression.kind === "string" && !expression.unique) {
    const [first = "", ...rest] = expression.value;
    return `"\${${quote(first)}}\${${never} ? "" : ${quote(rest.join(""))}}"`;
  }
  if (expression.kind === "number") return `${never} ? ${expression.value === "0" ? 1 : 0} : ${known}`;
  if (expression.kind === "bool") return `${never} ? ${!expression.value} : ${known}`;
  const children = childExpressions(expression);
  const isFlat = isCollection(type) && children.length > 0 && children.every(([, child]) => "value" in child);
  return isFlat ? `${never} ? ${expression.kind === "mapping" ? "{}" : "[]"} : ${known}` : undefined;
}

function writeKnown(site: Site, around: Surroundings): string {
  const { expression } = site;
  const convert = (text: string): string =>
    conversionOf(expression) ? `to${conversionOf(expression)}(${text})` : text;
  switch (expression.kind) {
    case "null":
      return "null";
    case "string":
      return quote(expression.value + (expression.unique ? around.suffix : ""));
    case "number":
    case "bool":
      return String(expression.value);
    case "instance-key":
      return around.instanceKey;
    case "reference":
      return around.reference(expression);
    case "sequence":
      return convert(writeList(childSites(site).map((child) => writeExpression(child, around))));
    case "mapping": {
      const written = childSites(site).map(
        (child) => [String(child.path.at(-1)), writeExpression(child, around)] as const,
      );
      return convert(writeObject([...written, ...omittedAttributes(site).map((name) => [name, "null"] as const)]));
    }
  }
}

/** An object type needs all its attributes written, unlike a nested attribute. */
function omittedAttributes(site: Site): string[] {
  const owner = [...site.above, site].findLast(({ field }) => field)?.field;
  const written = childExpressions(site.expression).map(([key]) => key);
  return owner?.syntax ? [] : Object.keys(fieldsOf(site.type)).filter((name) => !written.includes(name));
}

/** A `.tfvars` file's lines. A module's variables take plain values, and objects may leave attributes out. */
export function writeVariables(config: Expression, suffix: string = ""): string[] {
  // No plan knows what time it will be at apply.
  const around = { never: 'timestamp() == ""', instanceKey: "null", reference: (): string => "null", suffix };
  return writeBody(rootSite("dynamic", config), around);
}
