import stringify from "json-stringify-pretty-compact";
import type { Constraint } from "../model/values/constraint.js";
import { bodyOf, type Field, fieldsOf, isCollection, kindOf, type Type } from "../model/values/type.js";
import { InputError } from "../support/errors.js";
import { type Dictionary, lookup, without } from "../support/records.js";
import { suggestion } from "../support/suggestion.js";
import { derivedHint } from "./derived.js";
import { type Hints, isPlumbing, requiredNames } from "./hint.js";
import { FORMAT } from "./load.js";
import { JSON_TYPE_OF } from "./read-value.js";

const HEADER = [
  "// Hints for planfuzz: JSON Schema for each attribute. Some examples, from docs/hints.md:",
  '//   { "pattern": "^[a-z]+$", "unique": true }    { "enum": ["a", "b"] }    { "minimum": 1, "maximum": 9 }',
  '//   { "format": "cidr" }    { "reference": "vpc.id" }    false, never to set it',
];

/** Some providers nest blocks in themselves, which would fill thousands of pages. */
const DEEPEST = 3;

/** The keywords of a hint, as plain JSON. */
export type LearntHint = Dictionary<unknown>;

/** The sections of a hints file that hold what was learnt from a provider. */
export interface Learnt {
  readonly prerequisites: Dictionary<unknown>;
  readonly resources: Dictionary<LearntHint>;
}

/** A hints file that lists what can be set, and that loads as it is. `shipped` has no user's file over it. */
export function starterHints(
  shipped: Hints,
  types: readonly string[] = Object.keys(shipped.schemas).sort(),
  learnt: Learnt = { prerequisites: {}, resources: {} },
): string {
  const resources = [...new Set(types)].flatMap((name) => {
    const type = lookup(shipped.schemas, name)?.type;
    if (!type) {
      const advice = suggestion(name, Object.keys(shipped.schemas));
      throw new InputError(`${shipped.provider} has no resource type ${JSON.stringify(name)}.${advice}`);
    }
    const { properties, ...others } = lookup(learnt.resources, name) ?? {};
    const attributes = attributeLines(type, 0, properties);
    // A live line would replace a shipped hint, and with it the bounds that keep a run safe.
    const lines = shipped.types.includes(name)
      ? [
          "// This type has shipped hints. A line that you uncomment replaces that attribute's.",
          ...attributes.map((line) => `// ${line}`),
        ]
      : attributes;
    return member(name, [...member("properties", lines), ...keywordLines(others)]);
  });
  return fileOf([
    '"provider": {},',
    ...keywordLines({ prerequisites: learnt.prerequisites }),
    ...member("resources", resources),
  ]);
}

/** A hints file with what a run derives from the module by itself. */
export function starterModuleHints(variables: Type, constraints: Dictionary<Constraint>): string {
  const lines = Object.entries(fieldsOf(variables)).flatMap(([name, field]) => {
    const hint = derivedHint(lookup(constraints, name) ?? [], field.type) ?? true;
    const text = `${JSON.stringify(name)}: ${stringify(hint, { maxLength: 100 })},`;
    return annotated(text.split("\n"), field, field.presence === "required");
  });
  return fileOf(member("variables", [...member("properties", lines), '"unsettled": [],']));
}

function fileOf(sections: readonly string[]): string {
  return [...HEADER, "{", ...indented([`"format": ${FORMAT},`, ...sections]), "}", ""].join("\n");
}

function annotated([first, ...rest]: readonly string[], field: Field, isRequired: boolean): string[] {
  return [`${first} // ${describe(field)}${isRequired ? ", required" : ""}`, ...rest];
}

function keywordLines(keywords: LearntHint): string[] {
  return Object.entries(keywords).flatMap(([name, json]) =>
    `${JSON.stringify(name)}: ${stringify(json, { maxLength: 100 })},`.split("\n"),
  );
}

function attributeLines(body: Type, depth: number, learnt: unknown = {}): string[] {
  const required = requiredNames(body, {});
  return Object.entries(fieldsOf(body)).flatMap(([name, field]) => {
    if (field.presence === "computed" || isPlumbing(name, field)) return [];
    return annotated(hintLines(name, field, depth, lookup(learnt as LearntHint, name)), field, required.includes(name));
  });
}

function hintLines(name: string, field: Field, depth: number, learnt: unknown): string[] {
  const { type } = field;
  const wrapper = isCollection(type) && (type.kind === "map" ? "additionalProperties" : "items");
  const outer = (learnt || {}) as LearntHint;
  const { properties, ...others } = ((wrapper ? lookup(outer, wrapper) : outer) ?? {}) as LearntHint;
  const inner = depth < DEEPEST && learnt !== false ? attributeLines(bodyOf(field), depth + 1, properties) : [];
  if (inner.length > 0) {
    const body = [...member("properties", inner), ...keywordLines(others)];
    return member(name, wrapper ? [...member(wrapper, body), ...keywordLines(without(outer, wrapper))] : body);
  }
  if (learnt !== undefined) return keywordLines({ [name]: learnt });
  const jsonType = type === "number" ? "integer" : JSON_TYPE_OF[kindOf(type)];
  return [`${JSON.stringify(name)}: ${jsonType ? `{ "type": "${jsonType}" }` : "true"},`];
}

function describe({ type, syntax }: Field): string {
  const element = syntax === "block" ? "block" : isCollection(type) && kindOf(type.element);
  return isCollection(type) ? `${type.kind} of ${element}` : element || kindOf(type);
}

function member(name: string, lines: readonly string[]): string[] {
  return [`${JSON.stringify(name)}: {`, ...indented(lines), "},"];
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
