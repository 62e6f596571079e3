import type { Expression } from "../../model/scenario/expression.js";
import type { Schema } from "../../model/values/schema.js";
import { type Field, isCollection, type Type } from "../../model/values/type.js";
import { type Dictionary, lookup, uniqueBy } from "../../support/records.js";

// What an attribute's name and description suggest. Only the provider's answer counts.

const string = (value: string): Expression => ({ kind: "string", value });

/** What any string that is free to choose may be. */
export const PLAIN: Expression = string("abc");

/** Whether an attribute is likely to be its object's key, which no two cases may share. Of optional ones, only the plainest are. */
export function isKeyName(name: string, field: Field | undefined): boolean {
  const names =
    field?.presence === "required"
      ? /^(.+_)?(name|slug|key|identifier)$|^(username|filename|path|path_prefix)$/
      : /^(name|path)$/;
  return field?.type === "string" && field.presence !== "computed" && names.test(name);
}

/** Where such an object has no `name`, the attribute with its own noun is that. Any other may hold a setting of the server. */
const NAMED_BY_NOUN = /_(bucket|database|domain|group|namespace|project|queue|repository|topic|user|zone)$/;

/** The attributes that are likely to be a type's key. */
export function keysOf(type: string, schemas: Dictionary<Schema>): string[] {
  const { fields = {} } = lookup(schemas, type)?.type ?? {};
  const named = Object.keys(fields).filter((name) => isKeyName(name, fields[name]));
  const [ending = "", noun = ""] = NAMED_BY_NOUN.exec(type) ?? [];
  const field = lookup(fields, noun);
  if (named.length > 0 || field?.type !== "string" || field.presence === "computed") return named;
  // Beside a `cloud_user`, the `user` of a `cloud_team_user` names one of those.
  const isPlainest = Object.keys(schemas).every((other) => !other.endsWith(ending) || other.length >= type.length);
  return isPlainest ? [noun] : [];
}

/** Whether a key may be another object's name instead, as the `user_name` of a `cloud_membership` is. */
export function mayNameAnother(type: string, key: string): boolean {
  return key.endsWith("_name") && !type.endsWith(key.replace(/^(.*_)?([^_]+)_name$/, "_$2"));
}

/** The server may connect to what these hold. */
const REACHES_OUT =
  /(^|_)(urls?|uris?|hosts?|hostnames?|endpoints?|address(es)?|addr|conninfo|dsn|issuer|(name)?servers?|brokers?|webhooks?)$/;

const FORMS: readonly (readonly [name: RegExp, values: readonly string[]])[] = [
  [/cidr|network|subnet/, ["10.0.0.0/16", "10.1.0.0/24"]],
  [/ttl|timeout|duration|interval|period|age$|after$|leeway/, ["1h", "90m", "3600"]],
  [/json|config|data|policy|document|rules/, ['{"k":"v"}', "{}"]],
  [/until|expir|date|time|_at$/, ["2130-01-02T03:04:05Z", "2130-01-02"]],
  [/email/, ["a@example.com"]],
];

export function reachesOut(name: string): boolean {
  return REACHES_OUT.test(name);
}

/** The strings to try for an attribute that does not take just any. */
export function stringsFor(name: string, description: string): Expression[] {
  if (reachesOut(name))
    return ["127.0.0.1", "https://127.0.0.1:9", "127.0.0.1:9", "::1", "localhost.", "127.0.0.2"].map(string);
  const listed = /(?:one of|values(?: are| include)?|kinds of \w+|either)[: ]+([^.)]*)/i.exec(description)?.[1] ?? "";
  const words = [
    ...[...description.matchAll(/[`"']([\w./:-]{1,40})[`"']/g)].map(([, word = ""]) => word),
    ...(listed.match(/\b(?!and\b|or\b)[\w-]+/g) ?? []),
    ...FORMS.flatMap(([pattern, values]) => (pattern.test(name) ? values : [])),
  ];
  return uniqueBy(words.filter((word) => !word.includes("://"))).map(string);
}

/** A value of a type that is made of one scalar, if the type is a scalar or a collection of those. */
export function around(type: Type, scalar: Expression): Expression | undefined {
  if (!isCollection(type)) return typeof type === "string" ? scalar : undefined;
  const inner = around(type.element, scalar);
  return (
    inner && (type.kind === "map" ? { kind: "mapping", entries: { k: inner } } : { kind: "sequence", items: [inner] })
  );
}

/** The type whose object an attribute seems to name: `role`, `grant_role` and `role_ids` name a `cloud_role`. */
export function parentFor(type: string, name: string, types: readonly string[]): string | undefined {
  const noun = name
    .replace(/_(id|name|accessor|path)s?$/, "")
    .replace(/ies$/, "y")
    .replace(/(?<!s)s$/, "");
  // The nearer its name is to this type's, the likelier.
  const nearness = (other: string): number =>
    other.split("_").reduce((sum, word) => sum + (type.split("_").includes(word) ? 1 : -2), 0);
  const named = types
    .filter((other) => other.endsWith(`_${noun}`))
    .sort((a, b) => nearness(b) - nearness(a) || a.length - b.length);
  const words = noun === "owner" ? ["role", "user"] : [noun.replace(/^.*_/, "")];
  const plainly = types.filter((other) => words.includes(other.replace(/^[^_]*_/, "")));
  const isCount = /(^|_)(max|min|maximum|minimum|num|number|total)_/.test(name);
  return name === "name" || isCount ? undefined : [...named, ...plainly][0];
}

/** By their descriptions or by convention, these only tell the provider how to work. */
export function isOnlyForProvider(name: string, { type }: Field, description: string): boolean {
  const isAboutOperation =
    /\b(when|on|before|after|during|upon) (\w+ ){0,3}(destroy|delet|remov|drop)|\b(also|automatically) (\w+ )?(drop|delet|remov|destroy|creat|install)|\bskip\b|\bopts? out\b|\bexisting \w+ if it exists|\b(this resource|terraform|the provider) (will|should) (not )?(ignore|manage|wait)/i;
  const saysSo = /\b(not|never|n't) (be )?(returned|read back|imported|retrieved)|cannot be (read|imported)/i;
  return saysSo.test(description) || (type === "bool" && (isAboutOperation.test(description) || /^skip_/.test(name)));
}

/** A server of the free edition may take an attribute that is so described, and drop it without a word. */
export function needsPaidEdition(description: string): boolean {
  const saysSo =
    /\b(enterprise|premium|ultimate)[ -]only\b|\b(?<!(not|n't) )(only (\w+ )?(for|in|on|with)|requires?) (\w+ ){0,3}(enterprise|premium|ultimate)\b/i;
  return saysSo.test(description);
}

/** An optional `user_id` of a `cloud_user` chooses that object's own id, which may then be another's. */
export function isOwnId(type: string, name: string, { presence }: Field): boolean {
  return presence !== "required" && `${type.replace(/^[^_]*_/, "")}_id` === name;
}

/** A switch that would leave the object behind. */
export function keepsObject(name: string): boolean {
  return /^(skip|disable|prevent)_(drop|destroy|delet)|^(keep|retain)_on_|^deletion_protection/.test(name);
}

/** A switch without which the object can't be destroyed. */
export function allowsDestroy(name: string, { type }: Field): boolean {
  return type === "bool" && /^(delet(e|ion)_allowed|allow_(delet(e|ion)|destroy))$/.test(name);
}

/** Some types, and those that their required attributes seem to name, at any depth. */
export function withParents(types: readonly string[], schemas: Dictionary<Schema>): string[] {
  const fieldsOf = (type: string): [string, Field][] => Object.entries(lookup(schemas, type)?.type.fields ?? {});
  const named = Object.keys(schemas).filter((type) => !type.startsWith("data.") && keysOf(type, schemas).length > 0);
  const all = new Set(types);
  for (const type of all) {
    const required = fieldsOf(type).filter(([, { presence, type }]) => presence === "required" && type === "string");
    for (const [name] of required) all.add(parentFor(type, name, named) ?? type);
  }
  return [...all];
}
