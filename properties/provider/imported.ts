import { says } from "../../model/trace/message.js";
import { type SequelStep, stageAfter, storedAfter } from "../../model/trace/sequel.js";
import type { Failure } from "../../model/trace/trace.js";
import { type Change, currentAt, type StepTrace, type Trace } from "../../model/trace/trace.js";
import { mismatches } from "../../model/values/compare.js";
import type { Path } from "../../model/values/path.js";
import { type Field, fieldsAlong, fieldsOf, type Type } from "../../model/values/type.js";
import { childrenOf, textOf, type Value, valueAt } from "../../model/values/value.js";
import { lookup } from "../../support/records.js";
import type { Exemption } from "../property.js";

// What the properties about a real object's later life share. They know the remote system only through the provider,
// and an import is the one read that can't be an echo of the state.

/** A place in the object that a step of the sequel is about. */
export interface Place {
  readonly sequel: SequelStep;
  readonly type: Type;
  readonly path: Path;
}

/** By convention these tell the provider how to work, and are never sent. */
const FOR_THE_PROVIDER = /^(timeouts|skip_destroy|force_(destroy|delete|detach)\w*)$/;

export const unreadable: Exemption<Place> = {
  name: "unreadable-attribute",
  rule:
    "The hints list it as `unreadable`, or it is one that a remote system seldom gives back: " +
    "sensitive or write-only in the schema, the `timeouts` block, or a switch for its own destroy such as `force_destroy`.",
  covers: ({ sequel, type, path }) =>
    sequel.purpose.unreadable.includes(String(path[0])) ||
    FOR_THE_PROVIDER.test(String(path[0])) ||
    fieldsAlong(type, path).some(isSecret),
};

function isSecret(field: Field | undefined): boolean {
  return Boolean(field?.sensitive ?? field?.writeOnly);
}

export function changeIn(step: SequelStep | undefined): Change | undefined {
  return step && currentAt(step.plan?.changes ?? [], step.purpose.resource);
}

export function typeIn({ purpose }: SequelStep, { schemas }: Trace): Type {
  return lookup(schemas, purpose.resource.replace(/\.[^.]*$/, ""))?.type ?? "dynamic";
}

/** Null, or what the legacy SDK stores for it. */
export function isBlank(value: Value | undefined): boolean {
  if (!value) return true;
  if ("value" in value) return ["", "0", false].includes(value.value);
  return value.kind !== "unknown" && childrenOf(value).length === 0;
}

/** Where two reads of an object differ. No two blank values do, and no secrets inside a set, which has no paths. */
export function differences(type: Type, expected: Value, actual: Value): Path[] {
  const outer = Object.values(fieldsOf(type));
  return mismatches(expected, actual, {
    type,
    judge: (pair) =>
      (isBlank(pair.expected) && isBlank(pair.actual) && [pair.expected.kind, pair.actual.kind].includes("null")) ||
      (isSecret(pair.field) && !outer.includes(pair.field as Field)) ||
      undefined,
  });
}

export function agreeIn(type: Type, name: string, a: Value, b: Value): boolean {
  return !differences(type, a, b).some(([first]) => first === name);
}

/** The object as the import after `step` gave it, unless that failed or found another object. */
export function importedAfter(step: StepTrace, trace: Trace): Value | undefined {
  const sequel = stageAfter(step, trace, "import");
  const imported = changeIn(sequel)?.before;
  if (!sequel || !imported) return undefined;
  // An importer may take any text for the id, though the provider's own ids have another form.
  const isSame = textOf(imported, "id") === textOf(storedAfter(step, sequel.purpose.resource), "id");
  return isSame || sequel.purpose.importId?.isHinted || sequel.purpose.importId?.form === "{id}" ? imported : undefined;
}

/** The configured attributes that an import has fetched: they are as stored, and neither blank nor part of the id. */
export function fetchedAfter(step: StepTrace, trace: Trace): string[] {
  const sequel = stageAfter(step, trace, "import");
  const [imported, stored] = [importedAfter(step, trace), sequel && storedAfter(step, sequel.purpose.resource)];
  if (!sequel || !imported || !stored) return [];
  const words = sequel.purpose.importId?.text ?? "";
  return sequel.purpose.configured.filter((name) => {
    const value = valueAt(imported, [name]);
    const isInId =
      value !== undefined &&
      "value" in value &&
      words
        .split(/[/:,|#@]/)
        .concat(words)
        .includes(String(value.value));
    return !isBlank(value) && !isInId && agreeIn(typeIn(sequel, trace), name, stored, imported);
  });
}

export function lacksImporter(failure: Failure): boolean {
  return says(failure, "no-importer");
}
