import { isDeepStrictEqual } from "node:util";
import { type Change, type Copy, isManaged, type StepTrace } from "../../model/trace/trace.js";
import { isWhollyKnown } from "../../model/values/value.js";
import type { Breach } from "../property.js";

/** Where the planned values and the prior state of a JSON plan are not those of its changes. */
export function disagreementsInJson({ plan, mode }: StepTrace): Breach[] {
  const { changes = [], copies, outputChanges = {} } = plan ?? {};
  if (!copies || mode === "refresh-only") return [];
  const breach = (resource: string, code: string, expected: unknown, observed: unknown): Breach[] =>
    isDeepStrictEqual(expected ?? null, observed ?? null)
      ? []
      : [
          {
            code,
            resource,
            expected: expected
              ? "the same value as in the plan's list of changes"
              : "no value, as its change leaves none",
            observed: observed ? (expected ? "another value" : "a value") : "no value",
          },
        ];
  const copyOf = (all: readonly Copy[], { address, deposed }: Change): unknown =>
    all.find((one) => one.address === address && one.deposed === deposed)?.json;
  return [
    ...changes.filter(isManaged).flatMap((change) => {
      const { resource, action, deposed, json } = change;
      const planned = action === "forget" ? "json-forgotten" : "json-planned";
      return [
        ...(deposed
          ? []
          : breach(resource, planned, action === "forget" ? null : json?.after, copyOf(copies.planned, change))),
        ...(action === "create" ? [] : breach(resource, "json-prior", json?.before, copyOf(copies.prior, change))),
      ].map((one) => ({ ...one, facts: { address: change.printedAddress, action } }));
    }),
    ...Object.entries(outputChanges).flatMap(([name, { after, json, plannedJson }]) =>
      isWhollyKnown(after) ? breach(`output.${name}`, "json-outputs", json?.after, plannedJson) : [],
    ),
  ];
}
