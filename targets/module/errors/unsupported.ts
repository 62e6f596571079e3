import type { ModuleTarget } from "../../../generators/module/drawable.js";
import { formOfText } from "../../../generators/module/forms.js";
import { customaryVariables, isEmpty } from "../../../generators/module/guide.js";
import { isIdOrArn } from "../../../generators/module/stand-ins.js";
import { sourcesOf } from "../../../hcl/read/references.js";
import { everyExprIn } from "../../../hcl/tree/block.js";
import type { Expression } from "../../../model/scenario/expression.js";
import { childExpressions, partsOfExpression } from "../../../model/scenario/expression.js";
import type { Inputs } from "../../../model/scenario/scenario.js";
import type { Part } from "../../../model/scenario/variables.js";
import { asMapping, jsonOf, partsWithPaths } from "../../../model/scenario/variables.js";
import { says } from "../../../model/trace/message.js";
import type { Excuse } from "../../../model/trace/module.js";
import { lookup } from "../../../support/records.js";
import { nameOf, refusalBy } from "./advice.js";
import type { Circumstances } from "./circumstances.js";

/** Callers commonly pass ids and ARNs of objects that they make in the same apply, and whatever an example shows so. */
export function unexpectedUnknown(
  { given, reaching }: Circumstances,
  { guide }: Required<ModuleTarget>,
): Excuse | undefined {
  const unknownIn = (values: Inputs): Part[] =>
    partsWithPaths(asMapping(values)).filter(
      ({ expression, path }) => expression.unknown && reaching.includes(String(path[0])),
    );
  const shown = guide.starts.flatMap(({ values }) => unknownIn(values)).map(nameOf);
  const parts = unknownIn(given);
  const isCommon = (part: Part): boolean =>
    part.expression.kind === "string" &&
    (shown.includes(nameOf(part)) || part.path.some((key) => isIdOrArn(String(key))));
  const [first] = parts.some(isCommon) ? [] : parts;
  return (
    first && {
      cause: "unknown",
      variable: nameOf(first),
      advice: "a description that says that it must be known while planning",
    }
  );
}

/** A count above the length of its list, a network with no room, or a list left empty that most examples fill. */
export function outOfSize(
  around: Circumstances,
  fresh: Inputs,
  { guide, defaults, variables }: Required<ModuleTarget>,
): Excuse | undefined {
  const { message, given, reaching, location } = around;

  const excuse = (name: string | undefined, condition?: string): Excuse | undefined =>
    name === undefined
      ? undefined
      : { cause: "size", variable: `var.${name}`, advice: refusalBy(variables.type, [name], condition) };
  // A network that the module's own validation lets pass is a supported one.
  const isOwnNetwork = (name: string): boolean =>
    !around.isValidated(name) &&
    partsOfExpression(lookup(fresh, name) ?? { kind: "null" }).some((part) =>
      /cidr/.test(part.kind === "string" ? (formOfText(part.value) ?? "") : ""),
    );
  if (says(message, "no-room")) return excuse(reaching.find(isOwnNetwork));
  const values = { ...defaults, ...given };
  const direct = sourcesOf(location.part, "").flatMap((source) =>
    reaching.includes(source.replace("var.", "")) ? source.replace("var.", "") : [],
  );
  const empty = customaryVariables(guide, defaults).find(
    (name) => direct.includes(name) && isEmpty(values[name] as Expression),
  );
  if (empty) return excuse(empty, values[empty]?.kind === "null" ? "x != null" : "length(x) > 0");
  if (!says(message, "size")) return undefined;
  // A switch asks for a list, and the input leaves that at its empty default.
  const lacking = around.shownEmpty.find((name) =>
    [defaults, values].every((one) => lookup(one, name)?.kind === "sequence" && isEmpty(one[name] as Expression)),
  );
  if (lacking && reaching.some((name) => lookup(given, name)?.kind === "bool")) return excuse(lacking);
  const index = Number(message.shown?.find(([text]) => text === "count.index")?.[1] ?? Number.POSITIVE_INFINITY);
  // In a module with examples, those show which lists go together, element by element.
  const isPaired = (name: string): boolean =>
    guide.starts.length > 1 &&
    lookup(given, name) !== undefined &&
    childExpressions(values[name] as Expression).length <= index &&
    everyExprIn(location.part).some(({ text }) => text === `var.${name}[count.index]`);
  const short = direct.find(isPaired);
  if (short) return excuse(short);
  const counted = sourcesOf(location.repetition, "");
  const lengths = reaching.flatMap((name) =>
    values[name]?.kind === "sequence" ? childExpressions(values[name]).length : [],
  );
  const isAbove = (name: string): boolean =>
    lookup(given, name)?.kind === "number" &&
    lengths.some((length) => Number(jsonOf(values[name] as Expression)) > length);
  return excuse(reaching.find((name) => (location.prefix !== "" || counted.includes(`var.${name}`)) && isAbove(name)));
}

/** Two objects in a list that have the same name. Two that only share another attribute are a supported use, as are two equal strings. */
export function repeatedElement({ message, given, reaching }: Circumstances): Excuse | undefined {
  if (!says(message, "duplicate-key")) return undefined;
  const namesOf = (element: Expression): string[] =>
    childExpressions(element).flatMap(([key, part]) =>
      /(^|_)(name|key|id)$/.test(String(key)) && part.kind === "string" && message.detail.includes(part.value)
        ? `${key} ${part.value}`
        : [],
    );
  const list = partsWithPaths(asMapping(given)).find(({ expression, path }) => {
    const names = expression.kind === "sequence" ? expression.items.flatMap(namesOf) : [];
    return reaching.includes(String(path[0])) && new Set(names).size < names.length;
  });
  return list && { cause: "repeat", variable: nameOf(list), advice: "a refusal of elements with the same name" };
}
