import type fc from "fast-check";
import type { Feature } from "../../features/features.js";
import { strayInputs } from "../../hints/fit.js";
import { type Expression, type Mapping, rewrite } from "../../model/scenario/expression.js";
import type { ModuleScenario } from "../../model/scenario/scenario.js";
import { asMapping } from "../../model/scenario/variables.js";
import { lookup, mapValues } from "../../support/records.js";
import { ScenarioArbitrary, sharesOf } from "../arbitrary.js";
import type { Random } from "../random.js";
import { MODULE_SHRINKING } from "../shrink/module.js";
import { Aim } from "./aim.js";
import type { ModuleTarget } from "./drawable.js";
import type { Goal, Goals } from "./goals.js";
import { type Guide, NO_GUIDE } from "./guide.js";
import { InputDrawer } from "./input-drawer.js";
import { isIdOrArn } from "./stand-ins.js";
import { put } from "./value.js";

/** How many goals of each kind a case takes on. It tries more pairs, since most can't be met. */
const GOALS = { blocks: 3, branches: 4, pairs: 8 };

/** An example as it is written is slow to plan, and seldom fails. */
const EXAMPLE_EVERY = 8;

/** Of the cases that are only planned, the share with an unknown id or ARN, and with other unknown variables. */
const UNKNOWN_SHARE = { ids: 0.15, traced: 0.15 };

/**
 * Values for a module's variables, for the case with this number. The examples are among the first, as they are written. Any other
 * case changes one of them or the defaults, aims at its own share of the module's goals, and may go on with an edit or two.
 */
export function moduleScenarios(
  features: readonly Feature[],
  target: ModuleTarget,
  number: number = Number.NaN,
): fc.Arbitrary<ModuleScenario> {
  const { variables, hints, guide = NO_GUIDE } = target;
  const make = (random: Random): ModuleScenario => {
    const inputs = new InputDrawer(random, target);
    const scenarioOf = (configs: readonly Mapping[]): ModuleScenario => {
      // A large module has hundreds of variables, and each would be stored and shrunk.
      const fields = mapValues(variables.type.fields, (field, name) =>
        configs.some(({ entries }) => lookup(entries, name)) ? field : undefined,
      );
      return { kind: "module", variables: { kind: "object", fields }, steps: configs.map(({ entries }) => entries) };
    };
    const { appliedShare = 1 } = guide;
    const example = appliedShare < 1 ? guide.starts[number / EXAMPLE_EVERY] : undefined;
    if (example) return { ...scenarioOf([inputs.asWritten(example)]), isOnlyPlanned: true };
    const first = aimed(random, inputs, guide, number);
    if (!random.chance(appliedShare))
      return { ...scenarioOf([withUnknowns(random, first, target, inputs)]), isOnlyPlanned: true };
    const second = inputs.after(first);
    const configs = [first, second, ...(random.has("third-step") ? [inputs.after(second)] : [])];
    // Backwards, an element that goes is one that is added.
    return scenarioOf(random.chance(0.2) ? configs.toReversed() : configs);
  };
  return new ScenarioArbitrary(sharesOf(features), make, MODULE_SHRINKING, (scenario) => strayInputs(scenario, hints));
}

/** Cases take the goals in turn, so that a short run has been through them all. */
function aimed(random: Random, inputs: InputDrawer, { aims, carefulShare = 0 }: Guide, number: number): Mapping {
  const drawn = inputs.first();
  if (!aims || !random.chance(carefulShare + (1 - carefulShare) / 2)) return drawn;
  const aim = new Aim(random, aims, (...move) => inputs.moved(...move), drawn, random.chance(carefulShare));
  const due = (kind: keyof Goals): Goal[] => {
    const [all, count] = [aims.goals[kind], GOALS[kind]];
    return Array.from(
      { length: Math.min(count, all.length) },
      (_, at) => all[(number * count + at) % all.length] ?? random.pick(all),
    );
  };
  // One pair is enough: a second error could hide behind the first.
  if (random.chance(0.6)) due("pairs").some((goal) => aim.at(goal));
  for (const goal of [...due("blocks"), ...due("branches")]) if (random.chance(0.8)) aim.at(goal);
  return inputs.isValid(aim.input) ? aim.input : drawn;
}

function withUnknowns(
  random: Random,
  input: Mapping,
  { guide, variables }: ModuleTarget,
  inputs: InputDrawer,
): Mapping {
  const late = (value: Expression): Expression => (value.kind === "null" ? value : { ...value, unknown: "untyped" });
  const { traceable = [] } = guide ?? {};
  if (traceable.length > 0 && random.chance(UNKNOWN_SHARE.traced)) {
    const names = traceable.filter((name) => inputs.canSet(name) && random.chance(0.6));
    const unknown = names.map((name) => [name, late(lookup(input.entries, name) ?? inputs.valueOf(name, undefined))]);
    return asMapping({ ...input.entries, ...Object.fromEntries(unknown) });
  }
  const ids = Object.keys(variables.type.fields).filter((name) => isIdOrArn(name) && inputs.canSet(name));
  if (ids.length === 0 || !random.chance(UNKNOWN_SHARE.ids)) return input;
  const set = ids.filter((name) => lookup(input.entries, name));
  const name = random.pick(set.length > 0 && random.chance(0.7) ? set : ids);
  const value = lookup(input.entries, name) ?? inputs.valueOf(name, undefined);
  // A caller's list of new objects has a known length.
  return put(
    input,
    name,
    rewrite(value, (part) => (part.kind === "string" ? late(part) : part)),
  ) as Mapping;
}
