import type { Purpose } from "../../../model/trace/sequel.js";
import type { ObjectType } from "../../../model/values/type.js";
import { textOf, type Value, valueAt } from "../../../model/values/value.js";
import { uniqueBy } from "../../../support/records.js";

type Lookup = NonNullable<Purpose["lookup"]>;

/** The sets of arguments by which the data source of a resource's name may find its object, the likeliest first. */
export function lookupsFor(type: string, { fields }: ObjectType, object: Value): Lookup[] {
  const isSet = (name: string): boolean => (valueAt(object, [name])?.kind ?? "null") !== "null";
  const sourceOf = (argument: string): string | undefined => {
    const [, noun, rest] = /^(.+)_(id|name)$/.exec(argument) ?? [];
    return [argument, ...(rest && type.endsWith(`_${noun}`) ? [rest] : [])].find(isSet);
  };
  const settable = Object.entries(fields).filter(([, { presence, syntax }]) => presence !== "computed" && !syntax);
  const required = settable.filter(([, { presence }]) => presence === "required").map(([name]) => name);
  // The legacy SDK gives every data source an optional `id`, which most pass over, so that is tried last.
  const keys = settable
    .map(([name]) => name)
    .filter((name) => !required.includes(name) && ["id", "name"].includes(sourceOf(name) ?? ""))
    .sort((a, b) => Number(a === "id") - Number(b === "id"));
  // Without one of these, such as a namespace, it may look in a default place.
  const scope = settable
    .filter(
      ([name, { type, presence }]) => type === "string" && !presence && !keys.includes(name) && textOf(object, name),
    )
    .map(([name]) => name);
  const identifying = [required, ...keys.map((key) => [...required, key])].filter((names) => names.length > 0);
  return uniqueBy([...identifying.map((names) => [...names, ...scope]), ...identifying])
    .map((names) => names.map((name) => [name, sourceOf(name) ?? ""] as const))
    .filter((lookup) => lookup.every(([, attribute]) => attribute !== ""));
}
