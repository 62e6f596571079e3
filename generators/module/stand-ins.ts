import { crc32 } from "node:zlib";
import type { Outside } from "../../hcl/estimate/estimator.js";
import type { Guess } from "../../hcl/estimate/guess.js";
import { fail, isList, isObject } from "../../hcl/estimate/guess.js";
import { referenceOf, referentOf } from "../../hcl/read/references.js";
import { sets, settingOf } from "../../hcl/tree/block.js";
import type { Expression } from "../../model/scenario/expression.js";
import { expressionOf } from "../../model/scenario/variables.js";
import type { Kind, Type } from "../../model/values/type.js";
import { childType, fieldsOf, kindOf } from "../../model/values/type.js";
import { lookup } from "../../support/records.js";
import type { Choices } from "./forms.js";
import { formOfName, textOfForm, word } from "./forms.js";

/** Starts a made-up text that is unknown until apply. It stays with the text through templates and functions. */
const LATE = "\uE000";
const LIST_LENGTH = 3;
const ID_OR_ARN = /(^|_)(id|arn)s?$/;

/** Always makes the first choice. */
const FIRST: Choices = {
  pick: (choices) => choices[0] as never,
  between: (least) => least,
  weighted: ([, first]) => first,
};

export function isIdOrArn(name: string): boolean {
  return ID_OR_ARN.test(name);
}

/** What a resource, a data source or a module that is not at hand may give, going by the name of what is read. */
export const madeUpReference: Outside = (expr, module) => {
  const names = [expr.root, ...expr.steps.flatMap((step) => (step.kind === "attribute" ? step.name : []))];
  if (expr.root === "path") return names[1] === "cwd" ? "/example" : ".";
  const own = names.slice(expr.root === "data" ? 3 : 2).at(-1);
  if (own === undefined) return undefined;
  const type = names[expr.root === "data" ? 1 : 0] ?? "";
  const resource = module.resources.find(({ address }) => address === referentOf(names));
  // Only this much is sure to be unknown: a provider may plan any other attribute.
  const isLate = resource?.block.type === "resource" && /^(id|arn)$/.test(own) && !sets(resource.block, own);
  const name = /^(id|name)s?$/.test(own)
    ? `${type.replace(/s$/, "")}${own.startsWith("id") ? "_id" : ""}`
    : own.replace(/subnets$/, "subnet_id");
  const text = (at: number): string => (isLate ? LATE : "") + madeUpText(name, (crc32(expr.text) % 200) + at + 1);
  const isPlural = /[^su]s$/.test(own);
  const at = expr.steps.findLastIndex((step) => step.kind === "attribute");
  const isSeveral = (isPlural && at === expr.steps.length - 1) || expr.steps.some(({ kind }) => kind === "splat");
  return isSeveral ? Array.from({ length: LIST_LENGTH }, (_, index) => text(index)) : text(0);
};

/** The same, with as many instances of a resource as its `count` gives. Aiming does without, so as not to steer clear of such bugs. */
export const countedReference: Outside = (expr, module, scope) => {
  const address = referentOf(referenceOf(expr).names);
  const count = scope.guess(settingOf(module.resources.find((one) => one.address === address)?.block, "count"));
  const guess = madeUpReference(expr, module, scope);
  const step = expr.steps.find(({ kind }) => kind !== "attribute");
  if (typeof count !== "number") return guess;
  if (step?.kind === "index") return Number(scope.guess(step.key)) >= count ? fail() : guess;
  return Array.from({ length: Math.min(count, LIST_LENGTH) }, (_, at) => (isList(guess) ? guess[at] : {}));
};

/** A guess as a value of a declared type. Text is made up for what is missing or of another kind. */
export function valueOfGuess(type: Type, guess: Guess, name: string, serial: number = 1): Expression {
  const kind = type === "dynamic" ? kindOfGuess(guess) : kindOf(type);
  if (guess === null) return { kind: "null" };
  if (kind === "string") {
    const text = typeof guess === "object" || guess === undefined ? madeUpText(name, serial) : String(guess);
    return { kind, value: text.replaceAll(LATE, ""), ...(text.includes(LATE) && { unknown: "untyped" }) };
  }
  if (kind === "bool") return { kind, value: String(guess) === "true" };
  if (kind === "number") return expressionOf(Number.isFinite(Number(guess ?? 1)) ? Number(guess ?? 1) : 1);
  if (kind === "map" || kind === "object") {
    const written = isObject(guess) ? guess : {};
    const required = Object.entries(fieldsOf(type)).flatMap(([key, { presence }]) => (presence ? key : []));
    const keys = [...Object.keys(written), ...required].filter((key) => kind === "map" || lookup(fieldsOf(type), key));
    const entries = keys.map((key, at) => [
      key.replaceAll(LATE, ""),
      valueOfGuess(childType(type, key), lookup(written, key), key, serial + at),
    ]);
    return { kind: "mapping", entries: Object.fromEntries(entries) };
  }
  const length = typeof type !== "string" && type.kind === "tuple" ? type.elements.length : LIST_LENGTH;
  const items = isList(guess) ? guess : Array<Guess>(length).fill(undefined);
  return {
    kind: "sequence",
    items: items.map((item, at) => valueOfGuess(childType(type, at), item, name, serial + at)),
  };
}

function kindOfGuess(guess: Guess): Kind {
  if (typeof guess === "object") return isList(guess) ? "list" : "map";
  return typeof guess === "boolean" ? "bool" : typeof guess === "number" ? "number" : "string";
}

/** Text of the form that a name suggests. The same name and serial give the same. */
function madeUpText(name: string, serial: number): string {
  const form = formOfName(name);
  return form ? textOfForm(form, FIRST, serial) : word(FIRST, serial);
}
