import { addressOf, typeName } from "../../model/scenario/address.js";
import { resourcesOf } from "../../model/scenario/edit.js";
import { evaluateStored } from "../../model/scenario/evaluate.js";
import { childExpressions, type Expression } from "../../model/scenario/expression.js";
import {
  comparesWrapped,
  type Event,
  eventToken,
  findResource,
  MODE_FLAGS,
  type Planted,
  type ResourceScenario,
  type Step,
} from "../../model/scenario/scenario.js";
import { schemaOf } from "../../model/scenario/schemas.js";
import { declaredIn } from "../../model/scenario/structure.js";
import { type Schema, schemaKey } from "../../model/values/schema.js";
import { type Field, isBlock, isComputed, type Type } from "../../model/values/type.js";
import { childrenOf } from "../../model/values/value.js";
import { paragraphs, quote, writeList, writeObject } from "../syntax.js";
import { addressFlags, formulaOf, RELAY, type WrittenModule, writeStep } from "./step.js";
import { writeValue } from "./value.js";

const PLANTINGS: Readonly<Record<Planted, string>> = {
  current: "is already in the state",
  outdated: "is in the state under schema version 0",
  deposed: "has a deposed object in the state",
  imported: "exists remotely, to be imported",
};

const BEHAVIOURS: Readonly<Record<NonNullable<Field["behaviour"]>, string>> = {
  recomputed: "recomputed on every change",
  defaulted: "has a default",
  "case-insensitive": "case-insensitive",
};

/** A scenario for people: each step's root module, and then its child modules. */
export function writeScenario(scenario: ResourceScenario): string[][] {
  return scenario.steps.map((_, index) => {
    const [root, ...children] = describeStep(scenario, index);
    const own = children.filter(({ directory }) => directory !== RELAY);
    return paragraphs([
      root.lines,
      ...own.map(({ directory, lines }) => [`# in ${directory}/main.tf`, ...lines]),
      ...Object.entries(formulaOf(scenario)?.files ?? {}).map(([name, text]) => [
        `# in ${name}`,
        ...text.trimEnd().split("\n"),
      ]),
    ]);
  });
}

/** The modules of a step. The root opens with comments on what HCL can't show. */
export function describeStep(scenario: ResourceScenario, index: number): [WrittenModule, ...WrittenModule[]] {
  const step = scenario.steps[index] as Step;
  const schemas = index === 0 ? Object.keys(scenario.schemas).filter((type) => !schemaOf(scenario, type).real) : [];
  const flags = [...planFlags(scenario, index), ...(formulaOf(scenario)?.flags ?? []).map(quote)];
  const { mistake, mustFail } = declaredIn(scenario, index);
  const comments = [
    ...schemas.flatMap((type) => describeSchema(typeName(scenario, type), schemaOf(scenario, type))),
    ...(step.events ?? []).flatMap((event) => describeEvent(scenario, step, event)),
    ...(index === 0 && comparesWrapped(scenario)
      ? ["compared with the same configuration inside one more module"]
      : []),
    ...(mistake ? [`the plan must be refused: ${mistake}`] : []),
    ...(mustFail ? ["the plan or the apply must fail"] : []),
    ...(flags.length > 0 ? [`planned with ${flags.join(" ")}`] : []),
  ];
  const [root, ...children] = writeStep(scenario, index);
  const lines = paragraphs([
    comments.map((comment) => `# ${comment}`),
    root.lines.length > 0 ? root.lines : ["# no resources"],
  ]);
  return [{ ...root, lines }, ...children];
}

/** The flags of a step's first plan. */
export function planFlags(scenario: ResourceScenario, index: number): string[] {
  return [...MODE_FLAGS[(scenario.steps[index] as Step).mode], ...addressFlags(scenario, index)];
}

function describeSchema(type: string, schema: Schema): string[] {
  const name = schemaKey(type, schema.dataSource);
  const traits = present([
    schema.protocol5 && "plugin protocol 5",
    schema.legacySdk && "legacy SDK",
    schema.upgraded && "schema version 1",
    schema.identified && "has an identity",
    schema.alters && `applying it adds to ${schema.alters} of its target`,
    schema.fault && `breaks the provider contract (${schema.fault})`,
  ]);
  const fields = Object.entries(schema.type.fields)
    .map(([field, about]) => `${field}: ${describeField(about)}`)
    .filter((line) => line !== "id: string, computed");
  return [...(traits.length > 0 ? [`${name}: ${traits.join(", ")}`] : []), ...fields.map((line) => `${name}.${line}`)];
}

function describeField(field: Field): string {
  const isOptional = !field.presence && !isBlock(field);
  return [describeShape(field), ...(isOptional ? ["optional"] : []), ...traitsOf(field)].join(", ");
}

function describeShape({ type, syntax }: Field): string {
  const prefix = { nested: "nested ", block: "block ", group: "group block " };
  return (syntax ? prefix[syntax] : "") + describeType(type);
}

function traitsOf(field: Field): string[] {
  return present([
    field.presence === "optional-computed" && "optional",
    field.presence === "required" && "required",
    isComputed(field) && "computed",
    field.sensitive && "sensitive",
    field.writeOnly && "write-only",
    field.forcesReplace && "forces replacement",
    field.behaviour && BEHAVIOURS[field.behaviour],
    field.derivedFrom && `recomputed when ${field.derivedFrom} changes`,
  ]);
}

function describeType(type: Type): string {
  if (typeof type === "string") return type;
  if (type.kind === "tuple") return `tuple(${writeList(type.elements.map(describeType))})`;
  if (type.kind !== "object") return `${type.kind}(${describeType(type.element)})`;
  const fields = Object.entries(type.fields).map(([name, field]) => {
    const traits = traitsOf(field);
    return [name, describeShape(field) + (traits.length > 0 ? ` (${traits.join(", ")})` : "")] as const;
  });
  return `object(${writeObject(fields)})`;
}

export function describeEvent(scenario: ResourceScenario, step: Step, event: Event): string[] {
  const resource = findResource(step, event.resource);
  if (!resource) return [];
  const address = addressOf(scenario, resource);
  const subject = resource.repeat === undefined ? address : `the first instance of ${address}`;
  const { type } = schemaOf(scenario, resource.type);
  const token = eventToken(scenario.steps.indexOf(step), event);
  switch (event.kind) {
    case "drift":
      return [`before this step, ${subject} is changed remotely: ${describeValues(type, event.values, token)}`];
    case "vanish":
      return [`before this step, ${subject} is deleted remotely`];
    case "taint":
      return [`before this step, ${subject} is tainted`];
    case "plant":
      return [`before this step, ${subject} ${PLANTINGS[event.as]}: ${describeValues(type, event.values, token)}`];
    case "fail": {
      const isShared = resourcesOf(scenario).filter(({ type }) => type === resource.type).length > 1;
      const failing = isShared ? `any ${typeName(scenario, resource.type)}` : subject;
      return [
        `the provider fails to ${event.only ?? "apply"} ${failing}${event.partial ? ", and a create leaves an object behind" : ""}`,
      ];
    }
  }
}

/** Only the fields that the event gives. */
function describeValues(type: Type, values: Expression, token: string): string {
  const given = childExpressions(values).map(([name]) => name);
  const fields = childrenOf(evaluateStored(type, values, token)).filter(([name]) => given.includes(name));
  return writeObject(fields.map(([name, value]) => [name, writeValue(value)]));
}

function present(phrases: readonly (string | false | undefined)[]): string[] {
  return phrases.filter((phrase) => typeof phrase === "string");
}
