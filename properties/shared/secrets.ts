import { writtenStrings } from "../../model/scenario/sensitivity.js";
import { isAmong } from "../../model/trace/declared.js";
import { currentAt, type Instance, type StepTrace, type Trace } from "../../model/trace/trace.js";
import { isWithin, type Path } from "../../model/values/path.js";
import { type Field, fieldsAlong, isComputed, type Type } from "../../model/values/type.js";
import { childrenOf, mapFields, nullOf, partsOf, type Value } from "../../model/values/value.js";
import { lookup } from "../../support/records.js";
import type { Case } from "../property.js";

// Which strings `sensitive-hidden` has to look for. The engine's marks can add to them, but the lack of a mark never
// clears a place that the configuration or the schema calls sensitive: a mark that the engine lost is the defect.

export interface Secrets {
  /** The strings in sensitive places. */
  readonly hidden: readonly string[];
  /** The texts in all other places. */
  readonly open: readonly string[];
}

/** Of the steps up to one: what a later step does excuses nothing. */
export function secretsUpTo(last: number, { scenario, trace }: Case): Secrets {
  if (scenario) return united(scenario.steps.slice(0, last + 1).map((step) => writtenStrings(scenario, step)));
  const steps = trace.steps.slice(0, last + 1);
  const given = united(steps.map(givenIn));
  const written = [...given.open, ...steps.flatMap(({ declared }) => declared?.sensitive?.open ?? [])];
  const traceable = given.hidden.filter((secret) => !written.some((text) => text.includes(secret)));
  return united([{ hidden: [], open: given.open }, ...steps.map((step) => heldIn(step, trace, traceable))]);
}

function united(parts: readonly Secrets[]): Secrets {
  return { hidden: parts.flatMap(({ hidden }) => hidden), open: parts.flatMap(({ open }) => open) };
}

/** What a step starts from: its sensitive literals, and the values of its variables. */
function givenIn({ declared, plan }: StepTrace): Secrets {
  const { strings = [], variables = [] } = declared?.sensitive ?? {};
  const values = Object.entries(plan?.variables ?? {});
  return united([
    { hidden: strings, open: [] },
    ...values.map(([name, value]) => sorted(value, undefined, () => variables.includes(name))),
  ]);
}

/** What the objects and outputs of a step hold. A `traceable` secret has no source but a sensitive one. */
function heldIn(step: StepTrace, { schemas, steps }: Trace, traceable: readonly string[]): Secrets {
  const { plan, apply, replan = [], declared, index } = step;
  const { outputs = [], places = [] } = declared?.sensitive ?? {};
  const placesBefore = steps[index - 1]?.declared?.sensitive?.places ?? [];
  const typeOf = ({ type }: Instance): Type => lookup(schemas, type)?.type ?? "dynamic";
  const isTraced = (text: string): boolean => traceable.some((secret) => text.includes(secret));
  const inObject = (instance: Instance, value: Value, marks?: Value, takers: readonly string[] = places): Secrets =>
    sorted(value, marks, (path, text) => {
      const fields = fieldsAlong(typeOf(instance), path);
      const isConfigured = fields[0]?.presence !== "computed" && !fields.slice(1).some(isComputed);
      const takesSecret = isConfigured && isAmong(takers, instance.resource, String(path[0]));
      return fields.some((field) => field?.sensitive) || (takesSecret && isTraced(text));
    });
  // A state has no marks, so it takes those of its plan. Without them, only what the provider adds tells.
  const inStored = (stored: Instance & { readonly value: Value }): Secrets => {
    const marks = currentAt(plan?.changes ?? [], stored.address)?.after;
    const added = (field: Field, value: Value): Value =>
      isComputed(field) || field.syntax ? value : nullOf(field.type);
    return inObject(stored, marks ? stored.value : mapFields(typeOf(stored), stored.value, added), marks);
  };
  const inOutput = ([name, value]: [string, Value]): Secrets => {
    const takesSecret = isAmong(places, `output.${name}`);
    return sorted(value, undefined, (_, text) => outputs.includes(name) || (takesSecret && isTraced(text)));
  };
  const changes = [...(plan?.changes ?? []), ...replan];
  return united([
    { hidden: [], open: changes.map(({ address }) => address) },
    ...(plan?.changes ?? []).map((one) => inObject(one, one.before, one.before, placesBefore)),
    ...replan.map((one) => inObject(one, one.before, one.before)),
    ...changes.map((one) => inObject(one, one.after, one.after)),
    ...[...(apply?.after.objects ?? []), ...(plan?.reads ?? [])].map(inStored),
    ...[plan?.outputs, apply?.after.outputs].flatMap((outputs) => Object.entries(outputs ?? {}).map(inOutput)),
  ]);
}

/** Sorts a value's strings and keys by whether `marks` or `isSensitive` hide them. A key is never a secret itself. */
function sorted(value: Value, marks: Value | undefined, isSensitive: (path: Path, text: string) => boolean): Secrets {
  const marked = (marks ? partsOf(marks) : []).filter((part) => part.value.sensitive).map(({ path }) => path);
  const isHidden = (path: Path, text: string): boolean =>
    marked.some((outer) => isWithin(path, outer)) || isSensitive(path, text);
  return united(
    partsOf(value).map(({ path, value: part }) => {
      if (part.kind === "string") {
        return isHidden(path, part.value) ? { hidden: [part.value], open: [] } : { hidden: [], open: [part.value] };
      }
      const keys = childrenOf(part).map(([key]) => String(key));
      return { hidden: [], open: keys.filter((key) => !isHidden(path, key)) };
    }),
  );
}
