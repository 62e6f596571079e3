import { canReferTo } from "../../model/scenario/flaws.js";
import type { Schema } from "../../model/values/schema.js";
import { type Dictionary, lookup } from "../../support/records.js";

/** A required attribute that holds the id of another type's object. */
export interface Guess {
  readonly from: string;
  readonly attribute: string;
  readonly to: string;
}

/** `network_id` names a `cloud_network`. Only `types` are named, so a run creates nothing that it was not asked to fuzz. */
export function guessReferences(types: readonly string[], schemas: Dictionary<Schema>): Guess[] {
  const fieldsOf = (type: string): Schema["type"]["fields"] => lookup(schemas, type)?.type.fields ?? {};
  return types.flatMap((from) =>
    Object.entries(fieldsOf(from)).flatMap(([attribute, { type, presence }]) => {
      const noun = type === "string" && presence === "required" ? /^(.+)_id$/.exec(attribute)?.[1] : undefined;
      const [to] = types
        .filter((other) => noun && other !== from && other.endsWith(`_${noun}`))
        .sort((a, b) => a.length - b.length);
      return to && canReferTo(lookup(fieldsOf(to), "id")) ? [{ from, attribute, to }] : [];
    }),
  );
}
