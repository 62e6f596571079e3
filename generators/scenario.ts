import fc from "fast-check";
import seedrandom from "seedrandom";
import { unlessEmpty, withoutResource } from "../model/edits.js";
import type { Expression } from "../model/expression.js";
import { FEATURES, type Feature } from "../model/features.js";
import type { Mode, Output, Resource, Scenario, Step } from "../model/scenario.js";
import type { Schema } from "../model/schema.js";
import type { Field } from "../model/type.js";
import { Dice } from "./dice.js";
import { drawHistory, type History } from "./history.js";
import { drawAttachments, drawSchema } from "./schema.js";

const NAMES = ["alpha", "beta", "gamma"];

/** Plan options hold for a whole engine process, so this many cases in a row have the same. */
const RUN_OF_MODES = 100;

/** Case `number` of a seed. It depends on nothing but the arguments. */
export function generateScenario(seed: string, number: number, features: readonly Feature[]): Scenario {
  const modes = sample(`${seed}/modes/${Math.floor(number / RUN_OF_MODES)}`, (draw) =>
    drawModes(new Dice(draw, features)),
  );
  return drawCase(seed, number, features, (dice) => drawScenario(dice, modes));
}

/** Draws with the dice of one case, which have a share of the features switched on. */
export function drawCase<T>(seed: string, number: number, features: readonly Feature[], make: (dice: Dice) => T): T {
  return sample(`${seed}/case/${number}`, (draw) => {
    const chosen = features.filter((feature) => new Dice(draw).chance(FEATURES[feature].share));
    return make(new Dice(draw, chosen));
  });
}

function sample<T>(stream: string, make: (draw: fc.GeneratorValue) => T): T {
  return fc.sample(fc.noBias(fc.gen().map(make)), { seed: seedrandom(stream).int32(), numRuns: 1 })[0] as T;
}

function drawModes(dice: Dice): Mode[] {
  return dice.weighted<Mode[]>(
    [7, ["normal", "normal"]],
    [dice.has("destroy") && 1, ["normal", "normal", "destroy"]],
    [dice.has("no-refresh") && 1, ["normal", "no-refresh"]],
    [dice.has("refresh-only") && 1, ["normal", "refresh-only", "normal"]],
  );
}

function drawScenario(dice: Dice, shared: readonly Mode[]): Scenario {
  const modes: readonly Mode[] = shared.length < 3 && dice.has("third-step") ? [...shared, "normal"] : shared;
  let histories: History[] = [];
  for (const name of NAMES.slice(0, dice.has("references") ? dice.between(2, 3) : 1)) {
    const schema = drawSchema(dice, dice.has("references") ? dice.uses("data-sources", 0.35) : undefined);
    histories.push(drawHistory(dice, { name, schema }, modes, histories));
  }
  if (dice.uses("side-effects", 0.3) || dice.has("contested-fields")) histories = withSideEffect(dice, histories);

  const outputs = histories.flatMap(({ name, schema }): Output[] => {
    const fields = Object.entries(schema.type.fields).filter(([, field]) => !field.writeOnly);
    return dice.uses("outputs", 0.7) ? [{ resource: name, field: dice.pick(fields)[0] }] : [];
  });
  const steps = modes.map((mode, index): Step => {
    const moments = histories.flatMap((history) => history.steps[index] ?? []);
    const events = unlessEmpty(moments.flatMap((moment) => moment.events));
    const step = { mode, resources: moments.map(({ resource }) => resource), outputs: unlessEmpty(outputs), events };
    const canDrop = mode === "normal" && modes[index + 1] !== "refresh-only" && histories.length > 1;
    return canDrop && dice.chance(0.12) ? withoutResource(step, dice.pick(histories).name) : step;
  });
  return { schemas: Object.fromEntries(histories.map(({ name, schema }) => [name, schema])), steps };
}

/** Adds a resource whose apply adds to a field of the first one's remote object, which as a rule ignores it. */
function withSideEffect(dice: Dice, [host, ...others]: readonly History[]): History[] {
  if (!host) return [];
  if (host.schema.dataSource) return [host, ...others];
  const attached = drawAttachments(dice);
  const fault = dice.has("contested-fields") ? "contests-field" : undefined;
  const withField = (schema: Schema, name: string, field: Field): Schema => ({
    ...schema,
    type: { kind: "object", fields: { ...schema.type.fields, [name]: field } },
  });
  const ignoring = ({ ignore = [], ...resource }: Resource): Resource => ({
    ...resource,
    ignore: ignore === "all" ? ignore : [...ignore, ["attached"]],
  });
  const name = "attachment";
  const target: Expression = { kind: "reference", resource: host.name, attribute: "id", via: "first" };
  const attachment: Resource = { name, type: name, config: { kind: "mapping", entries: { target } } };
  const fields = { id: { type: "string", presence: "computed" }, target: { type: "string" } } as const;
  return [
    {
      name: host.name,
      schema: withField(host.schema, "attached", attached),
      steps: host.steps.map(({ resource, events }) => ({ resource: fault ? resource : ignoring(resource), events })),
    },
    ...others,
    {
      name,
      schema: { type: { kind: "object", fields }, alters: "attached", fault },
      steps: host.steps.map(() => ({ resource: attachment, events: [] })),
    },
  ];
}
