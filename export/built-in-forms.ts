import { BUILT_IN_SCHEMA } from "../model/scenario/built-in.js";
import {
  childSites,
  type Expression,
  mapChildExpressions,
  rewrite,
  rootSite,
  type Site,
  settled,
} from "../model/scenario/expression.js";
import type { SyntheticScenario } from "../model/scenario/scenario.js";
import {
  type Event,
  findResource,
  type Resource,
  type ResourceScenario,
  type Step,
} from "../model/scenario/scenario.js";
import { schemaOf } from "../model/scenario/schemas.js";
import { keyOf, type Traversal } from "../model/values/path.js";
import type { Schema } from "../model/values/schema.js";
import { type Field, fieldsIn, fieldsOf, isCollection, type Type } from "../model/values/type.js";
import { type Dictionary, lookup, mapValues, uniqueBy } from "../support/records.js";

/** One way to say a scenario in the two arguments of the built-in type. */
interface Translation {
  /** Each argument is an object of fields, rather than one field. */
  readonly wraps: boolean;
  /** What an unset field is given, since at a `dynamic` place null has no type: another step's value, altered. */
  readonly fills: boolean;
}

const TRANSLATIONS: readonly Translation[] = [
  { wraps: false, fills: false },
  { wraps: true, fills: false },
  { wraps: false, fills: true },
  { wraps: true, fills: true },
];

/**
 * Scenarios like this one on the built-in type, the plainest first. They are guesses, since no schema converts their
 * values and no remote system stands behind them: only running one tells whether it shows the same.
 */
export function builtInForms(scenario: ResourceScenario): ResourceScenario[] {
  const types = scenario.steps.flatMap(({ resources }) => resources.map(({ type }) => type));
  const needsProvider =
    types
      .map((type) => schemaOf(scenario, type))
      .some(({ real, dataSource, alters, fault }) => real || dataSource || alters || fault) ||
    scenario.steps.some(
      ({ events = [], resources, calls = {} }) =>
        events.some(isBeyondState) ||
        resources.some(
          ({ retyped, aliased, leased, checked }) => retyped || aliased || leased || checked === "scoped",
        ) ||
        Object.values(calls).some(({ aliased }) => aliased),
    );
  if (needsProvider || scenario.kind === "expression") return [];
  const schemas = Object.fromEntries(types.map((type) => [type, BUILT_IN_SCHEMA]));
  const forms = TRANSLATIONS.map((translation): SyntheticScenario => {
    const translator = new Translator(scenario, translation);
    return { kind: "synthetic", schemas, steps: scenario.steps.map((step) => translator.step(step)) };
  });
  return uniqueBy(forms);
}

/** The built-in type can be imported, but so quickly that a plan then differs from run to run. */
function isBeyondState(event: Event): boolean {
  return event.kind === "plant" ? event.as === "outdated" || event.as === "imported" : event.kind !== "taint";
}

class Translator {
  constructor(
    private readonly scenario: ResourceScenario,
    private readonly translation: Translation,
  ) {}

  step(step: Step): Step {
    const schemaFor = (name: string): Schema => schemaOf(this.scenario, findResource(step, name)?.type ?? "");
    const argumentOf = (resource: string, field: string): string => this.placeOf(schemaFor(resource), field)[0];
    const redirected = (part: Expression): Expression =>
      part.kind === "reference"
        ? { ...part, attribute: argumentOf(part.resource, part.attribute) }
        : mapChildExpressions(part, redirected);
    const resources = step.resources.map((resource): Resource => {
      const { ignore, replaceTriggeredBy: trigger } = resource;
      const schema = schemaFor(resource.name);
      const moved = ([first = "", ...rest]: Traversal): Traversal => [
        ...this.placeOf(schema, String(keyOf(first))),
        ...rest,
      ];
      return {
        ...resource,
        config: redirected(this.config(schema, resource.config)),
        ignore: ignore === "all" ? ignore : ignore?.map(moved),
        replaceTriggeredBy: trigger && {
          ...trigger,
          attribute: trigger.attribute && argumentOf(trigger.resource, trigger.attribute),
        },
      };
    });
    return {
      ...step,
      resources,
      outputs: step.outputs?.map(({ resource, field }) => ({ resource, field: argumentOf(resource, field) })),
      events: step.events?.map((event) =>
        "values" in event ? { ...event, values: this.config(schemaFor(event.resource), event.values) } : event,
      ),
    };
  }

  /** The built-in type's attribute for a field, and the field's key within it if it has one. */
  private placeOf(schema: Schema, name: string): readonly [string, ...string[]] {
    const field = lookup(schema.type.fields, name);
    if (!field || field.presence === "computed") return ["id"];
    const argument = argumentFor(field);
    const isShared = settable(schema).filter(([, other]) => argumentFor(other) === argument).length > 1;
    return this.translation.wraps || isShared ? [argument, name] : [argument];
  }

  private config(schema: Schema, config: Expression): Expression {
    const written = childSites(rootSite(schema.type, config));
    let entries: Dictionary<Expression> = {};
    for (const [name, field] of settable(schema)) {
      const site = written.find(({ path }) => path[0] === name);
      const value = site ? typed(site) : (this.translation.fills && this.filling(schema, name)) || marked(NULL, field);
      const [argument, key] = this.placeOf(schema, name);
      const earlier = lookup(entries, argument);
      const others = earlier?.kind === "mapping" ? earlier.entries : {};
      if (key) entries = { ...entries, [argument]: { kind: "mapping", entries: { ...others, [key]: value } } };
      else if (value !== NULL) entries = { ...entries, [argument]: value };
    }
    return { kind: "mapping", entries };
  }

  private filling(schema: Schema, name: string): Expression | undefined {
    const site = this.scenario.steps
      .flatMap(({ resources }) => resources.filter(({ type }) => schemaOf(this.scenario, type) === schema))
      .flatMap(({ config }) => childSites(rootSite(schema.type, settled(config))))
      .find(({ path, expression }) => path[0] === name && expression.kind !== "null");
    return site && rewrite(typed(site), altered);
  }
}

const NULL: Expression = { kind: "null" };

function settable({ type }: Schema): [string, Field][] {
  return Object.entries(type.fields).filter(([, field]) => field.presence !== "computed");
}

function argumentFor(field: Field): string {
  return [field, ...fieldsIn(field.type)].some(({ forcesReplace }) => forcesReplace) ? "triggers_replace" : "input";
}

/** An expression that has by itself the type and the sensitivity that its schema gave it. */
function typed(site: Site): Expression {
  const { type, field } = site;
  const { generated: _, ...expression } = site.expression;
  const children = childSites(site);
  const inner = mapChildExpressions(expression, (_, key) => {
    const child = children.find(({ path }) => path.at(-1) === key);
    return child && typed(child);
  });
  return marked(converted(inner, type), field);
}

function converted(expression: Expression, type: Type): Expression {
  const kind = isCollection(type) ? type.kind : undefined;
  if (expression.kind === "sequence" && (kind === "list" || kind === "set")) return { ...expression, convert: kind };
  if (expression.kind !== "mapping") return expression;
  if (kind === "map") return { ...expression, convert: kind };
  const omitted = mapValues(fieldsOf(type), (field) => marked(NULL, field));
  return { ...expression, entries: { ...omitted, ...expression.entries } };
}

function marked(expression: Expression, field: Field | undefined): Expression {
  return field?.sensitive ? { ...expression, sensitive: true } : expression;
}

function altered(part: Expression): Expression {
  if (part.kind === "reference" || part.kind === "instance-key") return { kind: "string", value: "other" };
  if (part.kind === "string") return { ...part, value: `${part.value}-other` };
  if (part.kind === "number") return { ...part, value: part.value === "0" ? "1" : "0" };
  return part.kind === "bool" ? { ...part, value: !part.value } : part;
}
