import { FEATURES } from "../../features/features.js";
import { inSameModule, movesOf } from "../../model/scenario/address.js";
import type { Expression } from "../../model/scenario/expression.js";
import { dependingOnlyOn, unlessBlank, unlessEmpty } from "../../model/scenario/removal.js";
import {
  type Call,
  callNamed,
  type Event,
  findResource,
  instanceKeys,
  isChoosing,
  type Mode,
  type Resource,
  type Step,
} from "../../model/scenario/scenario.js";
import { isWithin } from "../../model/values/path.js";
import type { Schema } from "../../model/values/schema.js";
import { type Dictionary, lookup, mapValues, uniqueBy } from "../../support/records.js";
import type { Random } from "../random.js";

/** What all the steps of a graph start from. */
export interface Layout {
  readonly schemas: Dictionary<Schema>;
  /** Each with no edge and no setting. */
  readonly resources: readonly Resource[];
  readonly repeats: Dictionary<Call["repeat"]>;
}

/** The next step of a graph. It may have a flaw. */
export function drawStep(random: Random, layout: Layout, earlier: readonly Step[], mode: Mode): Step {
  const last = earlier.at(-1);
  if (mode === "destroy") return { ...unchanged(last, layout), mode };
  // What follows a targeted or a failed apply is often the same again, which must finish the work.
  const isUnfinished = last && (isChoosing(last) || last.events?.some(({ kind }) => kind === "fail"));
  if (isUnfinished && random.chance(0.6)) return unchanged(last, layout);

  const cast = drawCast(random, layout, earlier);
  let step: Step = { mode, resources: cast, calls: drawCalls(random, layout, cast, last) };
  for (const at of cast.keys())
    step = { ...step, resources: step.resources.with(at, drawResource(random, layout, step, at, last)) };
  const managed = step.resources.filter(({ type }) => !layout.schemas[type]?.dataSource);
  const gone = (last?.resources ?? []).filter(
    ({ name, type }) => !findResource(step, name) && !layout.schemas[type]?.dataSource,
  );
  const chosen = isChoosing(step) && managed.length > 0 ? random.several(1, 2, () => random.pick(managed)) : [];
  const shown = step.resources.filter((one) => isReachable(step, one, []) && random.uses("outputs", 0.3));
  return {
    ...step,
    resources: step.resources.map((one) => (chosen.includes(one) ? { ...one, chosen: true } : one)),
    outputs: unlessEmpty(shown.map(({ name }) => ({ resource: name, field: random.pick(["id", "a"]) }))),
    events: unlessEmpty(managed.flatMap((one) => drawEvents(random, one, last))),
    forgotten: unlessEmpty(gone.filter(() => mode === "normal" && random.uses("removed", 0.7)).map(({ name }) => name)),
  };
}

/** A normal step with the configuration of `last`, or else with the plainest. */
export function unchanged(last: Step | undefined, layout: Layout): Step {
  const resources = (last ?? layout).resources.map((one) => ({ ...one, replace: undefined, chosen: undefined }));
  return {
    mode: "normal",
    resources,
    outputs: last?.outputs,
    calls: last ? last.calls : plainCalls(layout, resources),
  };
}

/** The resources of a step, each as it last was. Some come, some go, and two neighbours may change places. */
function drawCast(random: Random, layout: Layout, earlier: readonly Step[]): Resource[] {
  const last = earlier.at(-1);
  const versions = earlier.flatMap(({ resources }) => resources);
  const cast = layout.resources
    .filter(({ name }) => random.chance(!last || findResource(last, name) ? (random.has("removed") ? 0.82 : 0.9) : 0.6))
    .map(
      (plain): Resource => ({
        ...(versions.findLast(({ name }) => name === plain.name) ?? plain),
        replace: undefined,
        chosen: undefined,
      }),
    );
  const at = random.between(0, Math.max(0, cast.length - 2));
  const [first, second] = cast.slice(at);
  return last && first && second && inSameModule(first, second) && random.chance(0.25)
    ? cast.toSpliced(at, 2, second, first)
    : cast;
}

function plainCalls({ repeats }: Layout, resources: readonly Resource[]): Step["calls"] {
  return unlessBlank(
    mapValues(repeats, (repeat, call) =>
      resources.some(({ module }) => module?.includes(call)) ? { repeat } : undefined,
    ),
  );
}

function drawCalls(
  random: Random,
  { repeats }: Layout,
  cast: readonly Resource[],
  last: Step | undefined,
): Step["calls"] {
  const calls = uniqueBy(cast.flatMap(({ module = [] }) => module)).map((name): [string, Call] => {
    const start = cast.findIndex(({ module }) => module?.includes(name));
    const { module = [] } = cast[start] as Resource;
    const sources = cast
      .slice(0, start)
      .filter((one) => isWithin(one.module ?? [], module.slice(0, module.indexOf(name))))
      .map((one) => one.name);
    const drawn = sources.length > 0 && random.uses("module-depends-on", 0.6) ? [random.pick(sources)] : [];
    const dependsOn =
      last && random.chance(0.8) ? callNamed(last, name).dependsOn?.filter((one) => sources.includes(one)) : drawn;
    const repeat = lookup(repeats, name);
    const instances = repeat ? random.weighted<Call>([1, { empty: true }], [2, {}], [2, { doubled: true }]) : {};
    return [name, { repeat, ...instances, dependsOn: unlessEmpty(dependsOn) }];
  });
  return unlessBlank(Object.fromEntries(calls));
}

/** Whether a module can take values from a resource: nothing comes out of a module that has no instance. */
function isReachable(step: Step, source: Resource, from: readonly string[]): boolean {
  return (source.module ?? []).every((call) => from.includes(call) || !callNamed(step, call).empty);
}

/** The resources before `at` in `step` are finished, and the others as they last were. */
function drawResource(random: Random, { schemas }: Layout, step: Step, at: number, last: Step | undefined): Resource {
  const was = step.resources[at] as Resource;
  const previous = findResource(last, was.name);
  const sources = step.resources.slice(0, at).filter((one) => isReachable(step, one, was.module ?? []));
  const linked = !previous || random.chance(0.15) ? drawEdges(random, was, sources) : was;
  const edited = {
    ...linked,
    config: previous ? drawEdits(random, linked.config) : linked.config,
    repeat: drawRepeat(random, was, previous, step),
  };
  const resource = dependingOnlyOn(edited, (name) => sources.some((one) => one.name === name));
  if (schemas[was.type]?.dataSource) return resource;

  const neighbours = sources.filter((one) => inSameModule(one, was));
  const earlier = neighbours.map((one) => ({ name: one.name, schema: schemas[one.type] as Schema, versions: [one] }));
  const context = { last: previous && resource, stays: previous !== undefined && random.chance(0.85), earlier };
  const settings: Partial<Resource>[] = random.features.map(
    (feature) => FEATURES[feature].draw?.(random, context) ?? {},
  );
  const drawn: Resource = Object.assign({}, resource, ...settings);
  // A move can't be targeted, taken back, or made together with a change of keys.
  const mayMove = previous !== undefined && !isChoosing(step) && typeof resource.repeat === typeof was.repeat;
  const isExtracted = mayMove && !was.extracted && random.uses("moved-to-module", 0.3);
  const isWatchable = neighbours.some(
    (one) => one.name === drawn.replaceTriggeredBy?.resource && instanceKeys(one).length > 0,
  );
  return {
    ...drawn,
    renamed: mayMove && random.chance(0.5) ? drawn.renamed : was.renamed,
    replace: isChoosing(step) || random.chance(0.5) ? undefined : drawn.replace,
    replaceTriggeredBy: isWatchable && !isExtracted ? drawn.replaceTriggeredBy : undefined,
    ...(isExtracted && { extracted: true, module: [...(was.module ?? []), `of_${was.name}`] }),
  };
}

function drawEdges(random: Random, resource: Resource, sources: readonly Resource[]): Resource {
  // Chains show more than stars do.
  const source = (): string => random.pick(random.chance(0.5) ? sources.slice(-1) : sources).name;
  const value = (share: number): Expression | undefined => {
    if (sources.length === 0 || !random.chance(share)) return undefined;
    const via = random.weighted([4, "first"], [1, "join"], [1, "element"]);
    return {
      kind: "reference",
      resource: source(),
      attribute: random.weighted([3, "id"], [1, "a"]),
      via,
      local: random.uses("locals", 0.5),
    };
  };
  const entries = mapValues({ a: value(0.2) ?? letter(random), b: value(0.2), c: value(0.45) }, (entry) => entry);
  const dependsOn =
    sources.length > 0 && random.uses("depends-on", 0.5) ? uniqueBy(random.several(1, 2, source)) : undefined;
  return { ...resource, config: { kind: "mapping", entries }, dependsOn };
}

/** A change of `a` is an update, and one of `b` a replacement. */
function drawEdits(random: Random, config: Expression): Expression {
  if (config.kind !== "mapping") return config;
  const changed = ["a", "b"].filter((name) => lookup(config.entries, name)?.kind !== "reference" && random.chance(0.4));
  return {
    ...config,
    entries: { ...config.entries, ...Object.fromEntries(changed.map((name) => [name, letter(random)])) },
  };
}

function letter(random: Random): Expression {
  return { kind: "string", value: random.pick([..."abcdefgh"]) };
}

function drawRepeat(random: Random, was: Resource, previous: Resource | undefined, step: Step): Resource["repeat"] {
  const isNew = !previous && was.repeat === undefined;
  const mayChange =
    movesOf(was).length === 1 && (previous ? !isChoosing(step) && random.uses("changing-repeats", 0.3) : isNew);
  const form = mayChange
    ? random.weighted([5, "undefined"], [random.has("count") && 3, "number"], [random.has("for-each") && 3, "object"])
    : typeof was.repeat;
  if (form === typeof was.repeat && random.chance(0.6)) return was.repeat;
  if (form === "number") return random.weighted([2, 0], [3, 1], [3, 2]);
  return form === "object" ? ["k", "m"].filter(() => random.chance(0.65)) : undefined;
}

function drawEvents(random: Random, { name: resource }: Resource, last: Step | undefined): Event[] {
  const values: Expression = { kind: "mapping", entries: { a: letter(random) } };
  const isThere = findResource(last, resource) !== undefined;
  const failure = random.weighted<object>([2, {}], [1, { partial: true }], [last && 2, { only: "delete" }]);
  const by = random.weighted(
    [1, undefined],
    [random.has("import-for-each") && 2, "for_each"],
    [random.has("identity") && 2, "identity"],
  );
  const events: (Event | false | undefined)[] = [
    !last && random.uses("import", 0.4) && { resource, kind: "plant", as: "imported", values, by },
    isThere && random.chance(0.04) && { resource, kind: "vanish" },
    isThere && random.uses("tainted", 0.3) && { resource, kind: "taint" },
    random.uses("failed-apply", last ? 0.25 : 0.08) && { resource, kind: "fail", ...failure },
  ];
  return events.filter((event) => typeof event === "object");
}
