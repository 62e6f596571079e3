import type { Dictionary } from "../../support/records.js";
import { unlessBlank, unlessEmpty } from "./removal.js";
import type { Scenario, Step, SyntheticScenario } from "./scenario.js";

/** The keys under which a step has the names of its resources, types and calls. */
const NAMING = ["name", "type", "resource", "beside", "module", "dependsOn", "forgotten"];

/** Whether `other` shares each of a scenario's commands in a batch, so that the two can be one scenario. */
export function canJoin(scenario: SyntheticScenario, other: Scenario): other is SyntheticScenario {
  return (
    other.kind === "synthetic" &&
    scenario.steps.every(
      ({ mode }, index) => mode !== "generating" && other.steps[index]?.mode === mode && !other.steps[index].mistake,
    )
  );
}

/** One scenario with the resources of all, for as many steps as the first has. Those of the first keep their names. */
export function joinScenarios(first: SyntheticScenario, others: readonly SyntheticScenario[]): SyntheticScenario {
  const all = [first, ...others.map((other, at) => withPrefix(other, `mate${at + 1}_`))];
  const steps = first.steps.map((step, index): Step => {
    const alike = all.map((one) => one.steps[index] as Step);
    return {
      ...step,
      resources: alike.flatMap(({ resources }) => resources),
      outputs: unlessEmpty(alike.flatMap(({ outputs = [] }) => outputs)),
      events: unlessEmpty(alike.flatMap(({ events = [] }) => events)),
      forgotten: unlessEmpty(alike.flatMap(({ forgotten = [] }) => forgotten)),
      calls: unlessBlank(Object.assign({}, ...alike.map(({ calls }) => calls))),
    };
  });
  return { kind: "synthetic", schemas: Object.assign({}, ...all.map(({ schemas }) => schemas)), steps };
}

function withPrefix({ schemas, steps }: SyntheticScenario, prefix: string): SyntheticScenario {
  const inKeys = <T>(named: Dictionary<T>): Dictionary<T> =>
    Object.fromEntries(Object.entries(named).map(([name, one]) => [prefix + name, one]));
  // Under such a key, a written value has an object.
  const renamed = (key: string, held: unknown): unknown => {
    if (!NAMING.includes(key)) return held;
    return Array.isArray(held) ? held.map((name) => prefix + name) : typeof held === "string" ? prefix + held : held;
  };
  const own: Step[] = JSON.parse(JSON.stringify(steps), renamed);
  return {
    kind: "synthetic",
    schemas: inKeys(schemas),
    steps: own.map((step) => ({ ...step, calls: inKeys(step.calls ?? {}) })),
  };
}
