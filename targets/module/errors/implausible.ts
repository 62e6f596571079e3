import type { ModuleTarget } from "../../../generators/module/drawable.js";
import { formOfName, formOfText } from "../../../generators/module/forms.js";
import { quote, writeList } from "../../../hcl/syntax.js";
import { callsTo, everyExprIn } from "../../../hcl/tree/block.js";
import type { Expr } from "../../../hcl/tree/expr.js";
import { operandsOf } from "../../../hcl/tree/expr.js";
import { fingerprint } from "../../../hints/misfit.js";
import type { Expression } from "../../../model/scenario/expression.js";
import { holdsUnknown } from "../../../model/scenario/expression.js";
import { asMapping, type Part, partsWithPaths } from "../../../model/scenario/variables.js";
import type { MessageCode } from "../../../model/trace/message.js";
import { says } from "../../../model/trace/message.js";
import type { Excuse } from "../../../model/trace/module.js";
import type { Path } from "../../../model/values/path.js";
import { childType, fieldsOf, isCollection, kindOf, type Type, typesIn } from "../../../model/values/type.js";
import { type Dictionary, lookup, mapValues } from "../../../support/records.js";
import { isAttribute, nameOf, refusalBy } from "./advice.js";
import type { Circumstances } from "./circumstances.js";
import type { Location } from "./source.js";
import { outOfSize, repeatedElement, unexpectedUnknown } from "./unsupported.js";

/** For each way in which text is not of a form, a condition that holds for text `x` that is. */
const FORMS: readonly (readonly [MessageCode, string?])[] = [
  ["not-cidr", "can(cidrhost(x, 0))"],
  ["not-json", "can(jsondecode(x))"],
  ["not-yaml", "can(yamldecode(x))"],
  ["not-base64", "can(base64decode(x))"],
  ["not-number", "can(tonumber(x))"],
  ["not-bool", "can(tobool(x))"],
  ["not-timestamp", 'can(formatdate("YYYY", x))'],
  ["not-duration", 'can(timeadd("2000-01-01T00:00:00Z", x))'],
  ["not-regex", 'can(regexall(x, ""))'],
  ["not-of-form"],
];

/** The part of an input that nobody would expect to work, if the error is due to one. */
export function implausiblePart(around: Circumstances, inputs: Required<ModuleTarget>): Excuse | undefined {
  const hasUnknown = around.reaching.some((name) => holdsUnknown(lookup(around.given, name) ?? { kind: "null" }));
  if (hasUnknown && says(around.message, "unknown-value")) return unexpectedUnknown(around, inputs);
  const partsOf = (values: Dictionary<Expression>): Part[] =>
    around.reaching.flatMap((name) => {
      const value = lookup(values, name);
      return value ? partsWithPaths(value, [name]) : [];
    });
  const written = [inputs.defaults, ...inputs.guide.starts.map(({ values }) => values)];
  const usualNulls = written
    .flatMap(partsOf)
    .filter(isNull)
    .map(({ path }) => String(path));
  const explicit = partsOf(around.given).find((part) => isNull(part) && !usualNulls.includes(String(part.path)));
  const { type } = inputs.variables;
  if (explicit) {
    const advice = explicit.path.length === 1 ? "a refusal, or the default, as with nullable = false" : undefined;
    return { cause: "null", variable: nameOf(explicit), advice: advice ?? refusalBy(type, explicit.path, "x != null") };
  }
  const fresh = mapValues(around.given, (value, name) =>
    written.some((values) => fingerprint(lookup(values, name) ?? { kind: "null" }) === fingerprint(value))
      ? undefined
      : value,
  );
  // The module's author vouches for the texts of a default, and of a value that is as an example has it.
  const isVouchedFor = ({ path: [name = ""], expression: one }: Part): boolean =>
    one.kind === "string" &&
    one.value !== "" &&
    !lookup(fresh, name) &&
    (!lookup(around.given, name) || inputs.guide.starts.some(({ texts }) => texts?.includes(one.value)));
  return (
    malformed(around, partsOf({ ...inputs.defaults, ...around.given }), inputs, isVouchedFor) ??
    misshapen(around, fresh, type) ??
    repeatedElement(around) ??
    outOfSize(around, fresh, inputs)
  );
}

function malformed(
  around: Circumstances,
  parts: readonly Part[],
  { variables, guide, defaults }: Required<ModuleTarget>,
  isVouchedFor: (part: Part) => boolean,
): Excuse | undefined {
  const { message, location, given, isNamedValid } = around;
  const [shown, flowing] = [(message.shown ?? []).map(([, value]) => value), message.detail.replace(/\s+/g, " ")];
  const texts = parts.flatMap((part) => {
    const attribute = part.path.findLast((_, at) => at > 0 && isAttribute(variables.type, part.path.slice(0, at)));
    const name = attribute === undefined ? nameOf(part) : `.${attribute}`;
    const use = lookup(guide.uses, name) ?? {};
    return part.expression.kind === "string" ? [{ ...part, text: part.expression.value, name, use }] : [];
  });
  const isShown = ({ text }: { text: string }): boolean =>
    shown.includes(JSON.stringify(text)) ||
    flowing.includes(`address: ${text.replace(/\s+/g, " ").trim()}.`) ||
    flowing.includes(` "${text}"`);
  const excuse = (part: Part | undefined, condition?: string): Excuse | undefined =>
    part && { cause: "form", variable: nameOf(part), advice: refusalBy(variables.type, part.path, condition) };

  const form = FORMS.find(([code]) => says(message, code));
  const isSplit = says(message, "bad-index") && callsTo(/^(split|regexall)$/, location.part).length > 0;
  const isOwnFormat =
    says(message, "bad-format") &&
    callsTo(/^format(list)?$/, location.part).some(({ args }) => args[0]?.kind === "reference");
  if (form || isSplit || isOwnFormat) {
    // Where the message shows attributes of the input, the error is about no others.
    const declared = around.reaching.flatMap((name) =>
      typesIn(childType(variables.type, name)).flatMap((type) => Object.keys(fieldsOf(type))),
    );
    const read = (message.shown ?? [])
      .flatMap(([text]) => text.split(".").slice(-1))
      .filter((name) => declared.includes(name));
    const odd = texts
      .filter((part) => !isVouchedFor(part))
      .filter(({ text, name, use, path }) => {
        const own = formOfText(text);
        const isRead = read.length === 0 || !name.startsWith(".") || read.some((one) => path.includes(one));
        return isRead && (own === undefined || own !== (use.form ?? formOfName(name)));
      });
    // Where the message shows no text of the input, as for an element of a list, any may be the one.
    const suspects = texts.some(isShown) ? odd.filter(isShown) : odd.filter(({ path }) => lookup(given, path[0] ?? ""));
    return excuse(suspects.find(({ use }) => use.form) ?? suspects[0], form?.[1]);
  }
  if (!says(message, "missing-key")) return undefined;
  const everything = partsWithPaths(asMapping({ ...defaults, ...given }));
  // Another use under the same attribute only refers to it too.
  const isDeclared = (text: string, use: Path): boolean =>
    everything.some(
      ({ path, expression: one }) =>
        path.at(-1) === text ||
        (one.kind === "string" && one.value === text && (path[0] !== use[0] || path.at(-1) !== use.at(-1))),
    );
  const stranger = texts.find((part) => {
    const { text, name, use, path } = part;
    if (isNamedValid(String(path[0]), text) || !lookup(given, path[0] ?? "")) return false;
    if (use.choices?.length)
      return !isVouchedFor(part) && !use.choices.includes(text) && (isShown(part) || !texts.some(isShown));
    // It names something that the input has nowhere else. An element's own name is for the module to keep track of.
    return (
      isShown(part) &&
      !isDeclared(text, path) &&
      (typeof path.at(-1) === "string" || looksUpElement(location.part)) &&
      !/^\.(name|key|id)$/.test(name)
    );
  });
  const choices = stranger?.use.choices ?? [];
  return excuse(stranger, choices.length > 0 ? `contains(${writeList(choices.map(quote))}, x)` : undefined);
}

/** Where a type says `any`, or a map stands for an object, the shape of a drawn value is only a guess. */
function misshapen(
  { message, reaching, location }: Circumstances,
  fresh: Dictionary<Expression>,
  variables: Type,
): Excuse | undefined {
  // That a block has no instance is not due to any shape.
  const isOfBlock = message.shown?.some(
    ([text, value]) => value === "empty tuple" && !/^(var|local|each)\./.test(text),
  );
  const lacksKey = says(message, "missing-key") && !isOfBlock;
  // Nobody expects to need a certain tag.
  const isReadByName = (name: string): boolean =>
    lacksKey &&
    !/(tags|labels)$/.test(name) &&
    everyExprIn(location.part).some(({ text }) => text.startsWith(`var.${name}["`));
  const isLoose = (type: Type): boolean =>
    (type === "dynamic" && (lacksKey || says(message, "shape", "no-common-type"))) ||
    (lacksKey && isCollection(type) && kindOf(type.element) === "map") ||
    (says(message, "missing-attribute") && kindOf(type) === "map");
  // No object with an attribute is of the type of `{}`, so a `lookup` with that default fails on every table of objects.
  const isTable = (value: Expression | undefined): boolean =>
    value?.kind === "mapping" && Object.values(value.entries).every(({ kind }) => kind === "mapping");
  const name = reaching.find(
    (one) =>
      lookup(fresh, one) &&
      (typesIn(childType(variables, one)).some(isLoose) || isReadByName(one)) &&
      !(says(message, "lookup-default") && isTable(lookup(fresh, one))),
  );
  const advice = "a refusal, as with a type that names what the module needs, such as object({ … })";
  return name === undefined ? undefined : { cause: "shape", variable: `var.${name}`, advice };
}

function isNull({ expression }: Part): boolean {
  return expression.kind === "null";
}

/** Whether an element of some collection is used as the key to a local value or a variable. */
function looksUpElement(part: Location["part"]): boolean {
  const isTable = (expr: Expr | undefined): boolean =>
    expr?.kind === "reference" && ["local", "var"].includes(expr.root);
  const isElement = (key: Expr | undefined): boolean =>
    key?.kind === "reference" && key.steps.length === (key.root === "each" ? 1 : 0);
  return everyExprIn(part).some((expr) =>
    expr.kind === "reference"
      ? isTable(expr) && operandsOf(expr).some(isElement)
      : expr.kind === "call" && expr.args.length === 2 && isTable(expr.args[0]) && isElement(expr.args[1]),
  );
}
