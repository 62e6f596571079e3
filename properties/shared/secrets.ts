import { writtenStrings } from "../../model/scenario/sensitivity.js";
import { type DeclaredSecrets, isAmong } from "../../model/trace/declared.js";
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
  /** The texts that the configuration gives with no mark. */
  readonly open: readonly string[];
  /** What the engine holds with no mark, where nothing calls for one. It may show that there, and nowhere else. */
  readonly unmarked?: readonly Placed[];
}

/** A text at a place, as `Declared` has them. */
export interface Placed {
  readonly place: string;
  readonly text: string;
}

interface Found {
  readonly path: Path;
  readonly text: string;
  readonly isHidden: boolean;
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
  return {
    hidden: parts.flatMap(({ hidden }) => hidden),
    open: parts.flatMap(({ open }) => open),
    unmarked: parts.flatMap(({ unmarked = [] }) => unmarked),
  };
}

/** What a step starts from: its sensitive literals, and the values of its variables. */
function givenIn({ declared, plan }: StepTrace): Secrets {
  const { strings = [], variables = [] } = declared?.sensitive ?? {};
  const found = Object.entries(plan?.variables ?? {}).flatMap(([name, value]) =>
    textsIn(value, undefined, () => variables.includes(name)),
  );
  return { hidden: [...strings, ...hiddenOf(found)], open: found.flatMap((one) => (one.isHidden ? [] : one.text)) };
}

/** What the objects and outputs of a step hold. A `traceable` secret has no source but a sensitive one. */
function heldIn(step: StepTrace, { schemas, steps }: Trace, traceable: readonly string[]): Secrets {
  const { plan, apply, replan = [], declared, index } = step;
  const [now, earlier] = [declared?.sensitive, steps[index - 1]?.declared?.sensitive];
  const typeOf = ({ type }: Instance): Type => lookup(schemas, type)?.type ?? "dynamic";
  const isTraced = (text: string): boolean => traceable.some((secret) => text.includes(secret));
  const inObject = (instance: Instance, value: Value, marks: Value | undefined, by?: DeclaredSecrets): Secrets => {
    const found = textsIn(value, marks, (path, text) => {
      const fields = fieldsAlong(typeOf(instance), path);
      const isConfigured = fields[0]?.presence !== "computed" && !fields.slice(1).some(isComputed);
      const takes = isConfigured && takesSecret(by, instance.resource, String(path[0]));
      return fields.some((field) => field?.sensitive) || (takes && isTraced(text));
    });
    return held(found, ({ path: [attribute], text }) => `${instance.resource}.${attribute ?? text}`);
  };
  // A state has no marks, so it takes those of its plan. Without them, only what the provider adds tells.
  const inStored = (stored: Instance & { readonly value: Value }): Secrets => {
    const marks = currentAt(plan?.changes ?? [], stored.address)?.after;
    const added = (field: Field, value: Value): Value =>
      isComputed(field) || field.syntax ? value : nullOf(field.type);
    return inObject(stored, marks ? stored.value : mapFields(typeOf(stored), stored.value, added), marks, now);
  };
  const inOutput = ([name, value]: [string, Value]): Secrets => {
    const place = `output.${name}`;
    const isSensitive = (_: Path, text: string): boolean =>
      Boolean(now?.outputs.includes(name)) || (takesSecret(now, place) && isTraced(text));
    return held(textsIn(value, undefined, isSensitive), () => place);
  };
  const changes = [...(plan?.changes ?? []), ...replan];
  return united([
    { hidden: [], open: [], unmarked: changes.map(({ resource, address }) => ({ place: resource, text: address })) },
    ...(plan?.changes ?? []).map((one) => inObject(one, one.before, one.before, earlier)),
    ...replan.map((one) => inObject(one, one.before, one.before, now)),
    ...changes.map((one) => inObject(one, one.after, one.after, now)),
    ...[...(apply?.after.objects ?? []), ...(plan?.reads ?? [])].map(inStored),
    ...[plan?.outputs, apply?.after.outputs].flatMap((outputs) => Object.entries(outputs ?? {}).map(inOutput)),
  ]);
}

/** Whether a place that has a secret must have its mark too. One that reads a resource may have a provider's copy. */
function takesSecret(declared: DeclaredSecrets | undefined, resource: string, attribute?: string): boolean {
  return isAmong(declared?.places, resource, attribute) && !isAmong(declared?.readers, resource, attribute);
}

function held(found: readonly Found[], placeOf: (one: Found) => string): Secrets {
  const unmarked = found.filter(({ isHidden }) => !isHidden).map((one) => ({ place: placeOf(one), text: one.text }));
  return { hidden: hiddenOf(found), open: [], unmarked };
}

function hiddenOf(found: readonly Found[]): string[] {
  return found.filter(({ isHidden }) => isHidden).map(({ text }) => text);
}

/** A value's strings and keys, and whether `marks` or `isSensitive` hide them. A key is never a secret itself. */
function textsIn(value: Value, marks: Value | undefined, isSensitive: (path: Path, text: string) => boolean): Found[] {
  const marked = (marks ? partsOf(marks) : []).filter((part) => part.value.sensitive).map(({ path }) => path);
  const found = (path: Path, text: string): Found => ({
    path,
    text,
    isHidden: marked.some((outer) => isWithin(path, outer)) || isSensitive(path, text),
  });
  return partsOf(value).flatMap(({ path, value: part }) =>
    part.kind === "string"
      ? [found(path, part.value)]
      : childrenOf(part)
          .map(([key]) => found(path, String(key)))
          .filter(({ isHidden }) => !isHidden),
  );
}
