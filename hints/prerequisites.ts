import type { Expression, Reference } from "../model/scenario/expression.js";
import { referencesIn } from "../model/scenario/expression.js";
import { canReferTo, configFlaw } from "../model/scenario/flaws.js";
import { UPSTREAM } from "../model/scenario/schemas.js";
import type { Schema } from "../model/values/schema.js";
import type { ObjectType } from "../model/values/type.js";
import { type Dictionary, lookup, uniqueBy } from "../support/records.js";
import { suggestion } from "../support/suggestion.js";
import { FUZZED, type Prerequisite, requiredNames, VARIABLES } from "./hint.js";
import type { Json } from "./json.js";
import { readValue, unlessOutdated } from "./read-value.js";

const MAX_PREREQUISITES = 500;
const RESERVED = [FUZZED, UPSTREAM, VARIABLES];

/** Reads the prerequisites that hints files declare, and references to them. */
export class Prerequisites {
  private readonly read = new Map<string, Prerequisite>();

  constructor(
    private readonly declared: ReadonlyMap<string, Json>,
    private readonly schemas: Dictionary<Schema>,
  ) {
    [...declared.values()][MAX_PREREQUISITES]?.fail(`there are more than ${MAX_PREREQUISITES} prerequisites`);
    for (const [name, json] of declared) unlessOutdated([json], () => this.resolve(name, json, []));
  }

  /** Each refers only to those before it. */
  all(): Prerequisite[] {
    return [...this.read.values()];
  }

  /** Reads `"vpc.id"`. `waiting` are the prerequisites whose configurations led here. */
  reference(json: Json, waiting: readonly string[] = []): Reference {
    const [, resource = "", attribute = ""] =
      /^([^.]+)\.([^.]+)$/.exec(json.string()) ?? json.fail('must be PREREQUISITE.ATTRIBUTE, such as "vpc.id"');
    const declaration =
      this.declared.get(resource) ??
      json.fail(
        `there is no prerequisite ${JSON.stringify(resource)}.${suggestion(resource, [...this.declared.keys()])}`,
      );
    if (waiting.includes(resource)) json.fail(`prerequisites form a cycle: ${[...waiting, resource].join(" → ")}`);
    const { type } = this.resolve(resource, declaration, waiting);
    const { fields } = resourceType(this.schemas, type, json);
    const choices = Object.keys(fields).filter((name) => canReferTo(lookup(fields, name)));
    if (choices.includes(attribute)) return { kind: "reference", resource, attribute, via: "first" };
    return json.fail(
      `${type} has no string ${JSON.stringify(attribute)} that is always set.${suggestion(attribute, choices)}`,
    );
  }

  private resolve(name: string, json: Json, waiting: readonly string[]): Prerequisite {
    const known = this.read.get(name);
    if (known) return known;
    if (!/^[a-z][a-z0-9_]*$/.test(name) || RESERVED.includes(name)) {
      json.fail(`a name has lower-case letters, digits and underscores, and is none of ${RESERVED.join(", ")}`);
    }
    const members = json.members(["type", "config"]);
    const named = members.get("type") ?? json.fail('needs a "type"');
    const type = resourceType(this.schemas, named.string(), named);
    const written = members.get("config");
    const special = (part: Json): Expression => this.special(part, [...waiting, name]);
    const config: Expression = written ? readValue(written, type, special) : { kind: "mapping", entries: {} };
    const missing = requiredNames(type, {}).find((field) => !written?.members().has(field));
    const flaw = missing === undefined ? configFlaw(type, config) : `"${missing}" must be set`;
    if (flaw) (written ?? json).fail(flaw);
    const prerequisite = { name, type: named.string(), config };
    this.read.set(name, prerequisite);
    return prerequisite;
  }

  private special(json: Json, waiting: readonly string[]): Expression {
    const members = json.members(["reference", "unique"]);
    const [only] = members.values();
    if (!only || members.size > 1) json.fail('must be a string, { "reference": … } or { "unique": … }');
    return members.has("unique")
      ? { kind: "string", value: only.string(), unique: true }
      : this.reference(only, waiting);
  }
}

export function resourceType(schemas: Dictionary<Schema>, name: string, at: Json): ObjectType {
  const found = lookup(schemas, name)?.type;
  return (
    found ?? at.fail(`there is no resource type ${JSON.stringify(name)}.${suggestion(name, Object.keys(schemas))}`)
  );
}

/** Those of the prerequisites that some configurations refer to, directly or not. */
export function neededBy(
  holders: readonly { readonly config: Expression }[],
  prerequisites: readonly Prerequisite[],
): Prerequisite[] {
  const needed: Prerequisite[] = [];
  const references = holders.flatMap(({ config }) => referencesIn(config));
  for (const prerequisite of uniqueBy(prerequisites, ({ name }) => name).toReversed()) {
    if (!references.some(({ resource }) => resource === prerequisite.name)) continue;
    needed.unshift(prerequisite);
    references.push(...referencesIn(prerequisite.config));
  }
  return needed;
}
