import { InputError } from "../model/errors.js";
import { lookup } from "../model/records.js";
import { bodyOf, type Field, fieldsOf, isCollection, kindOf, type Type } from "../model/type.js";
import { type Hints, isPlumbing, requiredNames } from "./hint.js";
import { FORMAT } from "./load.js";
import { JSON_TYPE_OF } from "./read-value.js";
import { suggestion } from "./suggestion.js";

const HEADER = [
  "// Hints for planfuzz: JSON Schema for each attribute. Some examples, from docs/hints.md:",
  '//   { "pattern": "^[a-z]+$", "unique": true }    { "enum": ["a", "b"] }    { "minimum": 1, "maximum": 9 }',
  '//   { "format": "cidr" }    { "reference": "vpc.id" }    false, never to set it',
];

/** Some providers nest blocks in themselves, which would fill thousands of pages. */
const DEEPEST = 3;

/** A hints file that lists what can be set, and that loads as it is. `shipped` has no user's file over it. */
export function starterHints(shipped: Hints, types: readonly string[] = Object.keys(shipped.schemas).sort()): string {
  const resources = [...new Set(types)].flatMap((name) => {
    const type = lookup(shipped.schemas, name)?.type;
    if (!type) {
      const advice = suggestion(name, Object.keys(shipped.schemas));
      throw new InputError(`${shipped.provider} has no resource type ${JSON.stringify(name)}.${advice}`);
    }
    const attributes = attributeLines(type, 0);
    // A live line would replace a shipped hint, and with it the bounds that keep a run safe.
    const lines = shipped.types.includes(name)
      ? [
          "// This type has shipped hints. A line that you uncomment replaces that attribute's.",
          ...attributes.map((line) => `// ${line}`),
        ]
      : attributes;
    return member(name, member("properties", lines));
  });
  const sections = [
    `"format": ${FORMAT},`,
    '"provider": {},',
    '"prerequisites": {},',
    ...member("resources", resources),
  ];
  return [...HEADER, "{", ...indented(sections), "}", ""].join("\n");
}

function attributeLines(body: Type, depth: number): string[] {
  const required = requiredNames(body, {});
  return Object.entries(fieldsOf(body)).flatMap(([name, field]) => {
    if (field.presence === "computed" || isPlumbing(name, field)) return [];
    const notes = [describe(field), ...(required.includes(name) ? ["required"] : [])].join(", ");
    const [first, ...rest] = hintLines(name, field, depth);
    return [`${first} // ${notes}`, ...rest];
  });
}

function hintLines(name: string, field: Field, depth: number): string[] {
  const { type } = field;
  const inner = depth < DEEPEST ? attributeLines(bodyOf(field), depth + 1) : [];
  if (inner.length > 0) {
    const properties = member("properties", inner);
    return member(
      name,
      isCollection(type) ? member(type.kind === "map" ? "additionalProperties" : "items", properties) : properties,
    );
  }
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
