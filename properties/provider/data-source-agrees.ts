import { ABSENT } from "../../model/findings/violation.js";
import { type SequelStep, stageAfter, storedAfter } from "../../model/trace/sequel.js";
import type { Trace } from "../../model/trace/trace.js";
import { childType, fieldsOf, isComputed, kindOf, type Type } from "../../model/values/type.js";
import { mapChildren, nullOf, textOf, type Value, valueAt } from "../../model/values/value.js";
import { lookup, mapValues, uniqueBy } from "../../support/records.js";
import { breachAt, type Exemption, type Property } from "../property.js";
import { leading } from "../shared/words.js";
import { agreeIn, changeIn, differences, importedAfter, isBlank, type Place, typeIn, unreadable } from "./imported.js";

const notLookedUp: Exemption<SequelStep> = {
  name: "not-looked-up",
  rule: "A data source's arguments are guessed from their names, so it may refuse them, or find another object.",
  covers(sequel, step) {
    const ids = [readIn(sequel), storedAfter(step, sequel.purpose.resource)].map((one) => textOf(one, "id"));
    const isById = sequel.purpose.lookup?.some(([argument, attribute]) => attribute === "id" && argument !== "id");
    return !readIn(sequel) || (!isById && ids.every(Boolean) && ids[0] !== ids[1]);
  },
};

const unsetInResource: Exemption<Place> = {
  name: "unset-in-resource",
  rule: "A resource may leave out of its state what is not configured, while a data source tells the remote default.",
  covers: ({ sequel, path }, step) => isBlank(valueAt(storedAfter(step, sequel.purpose.resource), path)),
};

const notImportedAlike: Exemption<Place> = {
  name: "not-imported-alike",
  rule: "The resource's own import does not give this value back either, which `import-round-trips` judges.",
  covers({ sequel, type, path }, step, { trace }) {
    const [stored, imported] = [storedAfter(step, sequel.purpose.resource), importedAfter(step, trace)];
    return stored !== undefined && imported !== undefined && !agreeIn(type, String(path[0]), stored, imported);
  },
};

/** A data source tells of an object what the resource of the same name does. */
export const dataSourceAgrees: Property = {
  name: "data-source-agrees",
  severity: "misleads",
  sequels: ["data-source"],
  sides: leading("the data source gives the resource's value, ", "the data source gives "),
  kinds: {
    differs: { symptom: "the data source tells another value than the resource" },
  },
  rule:
    "A data source reads an object that exists. Where it has the name of a resource type, and an attribute with the " +
    "same name and type, both describe one thing, and so hold the same value.",
  exemptions: [notLookedUp, unreadable, unsetInResource, notImportedAlike],
  applies(step, { trace, isExempt }) {
    const sequel = stageAfter(step, trace, "data-source");
    return sequel !== undefined && !isExempt(sequel, notLookedUp);
  },
  check(step, { trace, isExempt }) {
    const sequel = stageAfter(step, trace, "data-source") as SequelStep;
    const { resource, lookup: by = [] } = sequel.purpose;
    const [type, source] = [typeIn(sequel, trace), sourceType(sequel, trace)];
    const stored = shared(type, source, storedAfter(step, resource) ?? nullOf(type));
    const read = shared(type, source, readIn(sequel) ?? nullOf(type));
    const paths = differences(type, stored, read)
      .filter(([name = ""]) => name !== "id" && isComputed(lookup(fieldsOf(source), name)))
      .filter((path) => !isExempt({ sequel, type, path }, unreadable, unsetInResource, notImportedAlike));
    return uniqueBy(paths, ([name]) => String(name)).map((path) => ({
      ...breachAt({ resource }, path, "differs", stored, read),
      history: [
        ["looked up by", by.map((pair) => pair.join(" = ")).join(", ")],
        ["resource", valueAt(changeIn(sequel)?.after, path) ?? ABSENT],
        ["data source", valueAt(read, path) ?? ABSENT],
      ],
      facts: { lookup: by },
      suspect: "the data source's Read",
    }));
  },
};

function readIn({ plan, purpose }: SequelStep): Value | undefined {
  return plan?.reads.find(({ address }) => address === `data.${purpose.resource}`)?.value;
}

function sourceType(sequel: SequelStep, trace: Trace): Type {
  return typeIn({ ...sequel, purpose: { ...sequel.purpose, resource: `data.${sequel.purpose.resource}` } }, trace);
}

/** What both types have of a value. Where one has a set and the other a list, the order does not count. */
function shared(a: Type, b: Type, value: Value): Value {
  const kinds = [kindOf(a), kindOf(b)];
  const isSequence = kinds.every((kind) => kind === "list" || kind === "set");
  if (kinds[0] !== kinds[1] && !isSequence) return nullOf(a);
  const inner = mapChildren(value, (child, key) => shared(childType(a, key), childType(b, key), child));
  if ("items" in inner && kinds.includes("set")) return { ...inner, kind: "set", element: childType(a, 0) };
  if (kinds[0] !== "object" || !("entries" in inner)) return inner;
  const isInBoth = (name: string): boolean => [a, b].every((type) => lookup(fieldsOf(type), name));
  return { ...inner, entries: mapValues(inner.entries, (child, name) => (isInBoth(name) ? child : undefined)) };
}
