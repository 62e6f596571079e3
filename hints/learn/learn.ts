import type { WorkspacePool } from "../../engine/batch/workspace-pool.js";
import { unlessEmpty } from "../../model/scenario/removal.js";
import { jsonOf } from "../../model/scenario/variables.js";
import type { ProviderSchema } from "../../provider/schema-json.js";
import { someOf } from "../../reports/text.js";
import { type Dictionary, lookup, mapValues, uniqueBy } from "../../support/records.js";
import type { Hints } from "../hint.js";
import { FORMAT, loadHints } from "../load.js";
import type { Learnt, LearntHint } from "../starter.js";
import { Choices } from "./choices.js";
import { isOnlyForProvider, withParents } from "./guesses.js";
import { hintFrom, prerequisitesOf } from "./shown-hint.js";
import { readSource, type Source } from "./source/source.js";
import type { Shown } from "./trials.js";
import { type Create, runTrials } from "./trials.js";
import { askValidators, type Learning, type Outcome } from "./validators.js";

export interface Lessons extends Omit<Outcome, "unsolved"> {
  /** The types of which no object could be created. */
  readonly hopeless: readonly string[];
}

export interface Teachers extends Omit<Learning, "workspace"> {
  /** The provider's repository. */
  readonly source?: string;
  readonly pool: WorkspacePool;
  /** Where real objects may be made, given the hints so far. */
  creating?(hints: Hints): Create;
}

/** Learns the hints of the types that have no shipped ones: from their validators, the provider's repository, and real objects. */
export async function learnHints(teachers: Teachers): Promise<Lessons> {
  const { provider, offered, file, pool, creating } = teachers;
  const target = { provider: provider.product, ...offered };
  const [shipped, given] = [await loadHints(undefined, target), await loadHints(file, target)];
  const wanted = teachers.types.filter((name) => !shipped.types.includes(name));
  const unhinted = wanted.filter((name) => !given.types.includes(name));
  const parents = creating ? withParents(unhinted, given.schemas).filter((name) => !teachers.types.includes(name)) : [];
  const types = [...wanted, ...parents];
  const source =
    teachers.source === undefined
      ? undefined
      : readSource(teachers.source, given.schemas, [...teachers.types, ...parents]);
  const validated = await pool.use((workspace) => askValidators({ ...teachers, types, workspace }));
  const choices = new Choices(offered, validated.hints, types, source);
  const trials = creating
    ? await runTrials(unhinted, parents, choices, creating(validated.hints))
    : new Map<string, Shown | string>();
  const shown = [...trials.values()].filter((one) => typeof one !== "string");
  const learnt: Learnt = {
    prerequisites: Object.assign({}, ...shown.map(prerequisitesOf)),
    resources: mapValues(validated.learnt.resources, (hint, type) => {
      if (parents.includes(type)) return undefined;
      const own = trials.get(type);
      const { fields = {} } = lookup(offered.schemas, type)?.type ?? {};
      const settable = Object.keys(fields).filter((name) => fields[name]?.presence !== "computed");
      const values =
        typeof own === "object" ? hintFrom(own, hint, choices, settable) : withExamples(type, hint, choices);
      return { ...values, ...lifeOf(type, choices, offered, source) };
    }),
  };
  const unsolved = validated.unsolved.filter((place) => {
    const [type = "", name = ""] = place.split(".");
    const own = trials.get(type);
    if (parents.includes(type) || choices.paidOnly(type).includes(name)) return false;
    return typeof own !== "object" || !(lookup(own.forms[0].values, name) || lookup(own.accepted, name)?.length);
  });
  const errors = [...trials].flatMap(([type, one]) => (typeof one === "string" ? [{ type, error: one }] : []));
  const paidOnly = shown.flatMap(({ forms: [{ type }] }) => choices.paidOnly(type).map((name) => `${type}.${name}`));
  return {
    learnt,
    hints: await loadHints(file, { ...target, learnt: JSON.stringify({ format: FORMAT, ...learnt }) }),
    // Where all that was tried has failed, so would the types that had nothing to try.
    hopeless: shown.length === 0 && errors.length > 0 ? unhinted : errors.map(({ type }) => type),
    remarks: [
      ...validated.remarks,
      ...(unsolved.length > 0
        ? [
            `No value that the provider accepts was found for ${someOf(unsolved)}. Where it is optional it is never set: give it a hint.`,
          ]
        : []),
      ...(paidOnly.length > 0
        ? [
            `These are described as only for a paid edition of the server, and so are never set: ${someOf(paidOnly)}. If yours has them, give them hints.`,
          ]
        : []),
      ...errors.map(
        ({ type, error }) =>
          `No ${type} could be created, so it is left out. Give it hints. The first try met: ${inOneLine(error)}`,
      ),
    ],
  };
}

function inOneLine(error: string): string {
  return error
    .replace(/^ +(with|on) .*$/gm, "")
    .replace(/\s+/g, " ")
    .slice(0, 240);
}

function withExamples(type: string, hint: LearntHint, choices: Choices): LearntHint {
  const said = (hint.properties ?? {}) as Dictionary<LearntHint | false>;
  const more = mapValues(choices.fields(type), (_, name) => {
    const examples = choices.written(type, name).map(jsonOf);
    return examples.length > 0 ? { ...lookup(said, name), examples } : undefined;
  });
  return Object.keys(more).length > 0 ? { ...hint, properties: { ...said, ...more } } : hint;
}

function lifeOf(type: string, choices: Choices, { schemas, deprecated }: ProviderSchema, source?: Source): LearntHint {
  const { unreadable = [], isImportedById, contests = [] } = source?.evidence(type) ?? {};
  const { fields = {} } = lookup(schemas, type)?.type ?? {};
  const described = Object.entries(fields).flatMap(([name, field]) =>
    isOnlyForProvider(name, field, choices.description(type, name)) ||
    choices.overridesSetting(name, field) ||
    deprecated?.includes(`${type}.${name}`)
      ? name
      : [],
  );
  return mapValues(
    {
      unreadable: unlessEmpty(uniqueBy([...unreadable, ...described])),
      importId: isImportedById && lookup(fields, "id") ? "{id}" : undefined,
      contests: unlessEmpty(contests),
    },
    (said) => said,
  );
}
