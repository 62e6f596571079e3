import type { Respelled } from "../../model/trace/declared.js";
import { isManaged, type Snapshot, type StepTrace, withoutKeys } from "../../model/trace/trace.js";
import { mismatches } from "../../model/values/compare.js";
import { mapChildren, nullOf, stringOf, type Value } from "../../model/values/value.js";
import { uniqueBy } from "../../support/records.js";
import { type Breach, breachAt } from "../property.js";
import { isPlanned } from "./words.js";

/** The parts of an id that differ from run to run. */
const ARBITRARY = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|(?<=\w-)\d+(?=-\w)/g;

/** Where a step of a respelled example ends otherwise than that of the `original`. */
export function differences(step: StepTrace, original: StepTrace, respelled: Respelled): Breach[] {
  const { prefix, added, actions, outputs } = respelled;
  const own = (address: string): string[] => (new RegExp(added).test(address) ? [] : [address.replace(prefix, "")]);
  const actionsIn = ({ plan }: StepTrace): Map<string, string> =>
    new Map(
      (plan?.changes ?? [])
        .filter((change) => isManaged(change) && change.action !== "no-op" && !change.deposed)
        .flatMap(({ address, action }) => own(address).map((one) => [one, action] as const)),
    );
  const valuesIn = (after: Snapshot | undefined): Map<string, Value> =>
    new Map([
      ...(after?.objects ?? [])
        .filter((object) => isManaged(object) && !object.deposed)
        .flatMap(({ address, value }) => own(address).map((one) => [one, withoutIds(value)] as const)),
      ...Object.entries((outputs && after?.outputs) || {}).map(
        ([name, value]) => [`output.${name}`, withoutIds(value)] as const,
      ),
    ]);
  const placeOf = (address: string): string => withoutKeys(address.startsWith("output.") ? address : prefix + address);

  const [planned, due] = [actionsIn(step), actionsIn(original)];
  const other = actions && [...planned.keys(), ...due.keys()].find((one) => planned.get(one) !== due.get(one));
  if (other) {
    const [expected, observed] = [`${isPlanned(due.get(other))}, as without the edits`, isPlanned(planned.get(other))];
    return [{ code: "respelled-actions", resource: placeOf(other), expected, observed }];
  }
  const [stored, expected] = [valuesIn(step.apply?.after), valuesIn(original.apply?.after)];
  return uniqueBy([...stored.keys(), ...expected.keys()])
    .flatMap((address) => {
      const [was = nullOf("dynamic"), is = nullOf("dynamic")] = [expected.get(address), stored.get(address)];
      return mismatches(was, is).map((path) =>
        breachAt({ resource: placeOf(address) }, path, "respelled-values", was, is),
      );
    })
    .slice(0, 1);
}

function withoutIds(value: Value): Value {
  return value.kind === "string" ? stringOf(value.value.replace(ARBITRARY, "…")) : mapChildren(value, withoutIds);
}
