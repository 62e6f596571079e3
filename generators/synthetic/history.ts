import type { DrawContext } from "../../features/definition.js";
import { FEATURES } from "../../features/features.js";
import { type Expression, type Reference, settled } from "../../model/scenario/expression.js";
import { canReferTo } from "../../model/scenario/flaws.js";
import type { Event, Mode, Resource } from "../../model/scenario/scenario.js";
import type { Path } from "../../model/values/path.js";
import type { Schema } from "../../model/values/schema.js";
import { uniqueBy } from "../../support/records.js";
import { drawIgnore } from "../ignore.js";
import { drawKey } from "../literals.js";
import { Draft } from "../mutation.js";
import type { Random } from "../random.js";
import { drawValue } from "../value.js";
import { drawEvents } from "./events.js";

/** One resource through all the steps of a scenario. */
export interface History {
  readonly name: string;
  readonly schema: Schema;
  readonly steps: readonly { readonly resource: Resource; readonly events: readonly Event[] }[];
}

/** `earlier` are the resources that this one may refer to. */
export function drawHistory(
  random: Random,
  { name, schema }: Pick<History, "name" | "schema">,
  modes: readonly Mode[],
  earlier: readonly History[],
): History {
  const steps: History["steps"][number][] = [];
  const touched: Path[] = [];
  const repetition = random.weighted(
    [2, undefined],
    [random.has("count") && 4, "count"],
    [random.has("for-each") && 4, "keys"],
  );
  for (const [index, mode] of modes.entries()) {
    const last = steps.at(-1)?.resource;
    const draft = new Draft(random, schema.type, last ? settled(last.config) : drawValue(random, schema.type));
    let resource: Resource = { name, type: name, ...last, config: draft.config, replace: undefined };
    if (mode === "normal" || mode === "no-refresh") {
      edit(random, draft, { last, isRepeated: repetition !== undefined, earlier });
      const repeat = last && random.chance(0.4) ? last.repeat : repetition && drawRepeat(random, repetition);
      const lifecycle = schema.dataSource ? {} : drawLifecycle(random, last, earlier, index);
      resource = { ...resource, config: draft.config, repeat, ...lifecycle };
    }
    const occasion = { resource: name, schema, mode, isFirstStep: !last, config: (last ?? resource).config };
    const befalling = schema.dataSource ? { events: [], touched: [] } : drawEvents(random, occasion);
    touched.push(...draft.touched, ...befalling.touched);
    steps.push({ resource, events: befalling.events });
  }
  return { name, schema, steps: schema.dataSource ? steps : withIgnores(random, schema, steps, touched) };
}

interface Editing {
  readonly last?: Resource;
  readonly isRepeated: boolean;
  readonly earlier: readonly History[];
}

function edit(random: Random, draft: Draft, { last, isRepeated, earlier }: Editing): void {
  if (last && random.chance(0.9)) random.several(1, 3, () => draft.mutate());
  if (isRepeated && random.chance(last ? 0.1 : 0.5)) draft.insert({ kind: "instance-key" });
  if (earlier.length > 0 && random.chance(last ? 0.3 : 0.9)) draft.insert(drawReference(random, random.pick(earlier)));
  if (random.uses("sensitive-values", last ? 0.5 : 0.7)) random.several(1, 2, () => draft.toggleSensitive());
  draft.conceal(last?.config);
  if (random.uses("unknowns", last ? 0.85 : 0.25)) random.several(1, 2, () => draft.markUnknown());
}

function drawReference(random: Random, { name, schema }: History): Reference {
  const attributes = Object.entries(schema.type.fields).filter(([, field]) => canReferTo(field));
  const via = random.weighted([3, "first"], [1, "join"], [3, "element"], [random.has("modules") && 6, "module"]);
  return { kind: "reference", resource: name, attribute: random.pick(attributes)[0], via };
}

function drawRepeat(random: Random, repetition: "count" | "keys"): Resource["repeat"] {
  const size = random.weighted([1, 0], [3, 1], [4, 2], [1, 3]);
  return repetition === "count" ? size : uniqueBy(random.several(size, size, () => drawKey(random)));
}

function drawLifecycle(
  random: Random,
  last: Resource | undefined,
  earlier: readonly History[],
  index: number,
): Partial<Resource> {
  const context: DrawContext = {
    last,
    stays: last !== undefined && random.chance(0.85),
    earlier: earlier.map(({ steps, ...history }) => ({
      ...history,
      versions: steps.slice(index).map(({ resource }) => resource),
    })),
  };
  return Object.assign({}, ...random.features.map((feature) => FEATURES[feature].draw?.(random, context)));
}

function withIgnores(
  random: Random,
  { type }: Schema,
  steps: History["steps"],
  touched: readonly Path[],
): History["steps"] {
  const versions = steps.flatMap(({ resource, events }): Expression[] => [
    resource.config,
    ...events.flatMap((event) => ("values" in event ? [event.values] : [])),
  ]);
  const lasting = drawIgnore(random, { type, versions, touched });
  return steps.map(({ resource, events }) => {
    const changes = random.uses("changing-ignores", 0.5);
    const ignore = !changes
      ? lasting
      : random.chance(0.3)
        ? undefined
        : drawIgnore(random, { type, versions, touched });
    return { resource: { ...resource, ignore }, events };
  });
}
