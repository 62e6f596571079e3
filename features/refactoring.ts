import { movesOf } from "../model/scenario/address.js";
import { callsOf, editCalls, editSteps, renameCall } from "../model/scenario/edit.js";
import { unlessEmpty } from "../model/scenario/removal.js";
import {
  callKeys,
  callNamed,
  type Event,
  findResource,
  type ImportForm,
  instanceKeys,
  isChoosing,
  MOVED,
  type Resource,
  type ResourceScenario,
  type Step,
  withoutMoved,
} from "../model/scenario/scenario.js";
import { schemaOf } from "../model/scenario/schemas.js";
import { forgottenIn } from "../model/scenario/structure.js";
import type { Key } from "../model/values/path.js";
import { firstOf } from "../support/records.js";
import type { Definitions, FeatureDefinition } from "./definition.js";
import { settingsOf } from "./modules.js";

/** The forms of `moved` and `import` that only graphs have. */
export const REFACTORING_FEATURES = {
  "moved-to-module": {
    since: "1.1.0",
    graphShare: 0.15,
    traits: { resource: ({ extracted }) => extracted && "moved-to-module" },
    lessen: (resource) =>
      resource.extracted
        ? { ...resource, extracted: undefined, module: unlessEmpty(resource.module?.slice(0, -1)) }
        : resource,
    flaw: ({ extracted, module }) => extracted && !module && "a move into no module",
    stepFlaw: moveFlaw,
  },
  "moved-instances": {
    since: "1.1.0",
    graphShare: 0.5,
    option: "formerKey",
    traits: {
      resource: ({ formerKey }) => formerKey !== undefined && "moved-instance",
      step: (step) => settingsOf(step).some(({ formerKey }) => formerKey !== undefined) && "moved-module-instance",
    },
    shrink: (scenario) => editCalls(scenario, (call) => ({ ...call, formerKey: undefined })),
    flaw: (resource, step) =>
      resource.formerKey !== undefined &&
      (isChoosing(step) ||
        movesOf(resource).length > 1 ||
        !leadsElsewhere(resource.formerKey, instanceKeys(resource))) &&
      "a move of an instance that is declared, or with other moves",
    stepFlaw: rekeyedCallFlaw,
  },
  "moved-modules": {
    since: "1.1.0",
    graphShare: 0.25,
    traits: { resource: ({ module }) => module?.some((call) => call.endsWith(MOVED)) && "moved-module" },
    shrink: (scenario) => callsOf(scenario).map((name) => renameCall(name, withoutMoved(name))),
    stepFlaw: (step, index, scenario) =>
      forgottenIn(scenario, index).some(({ module = [] }) =>
        step.resources.some((one) => module.some((call) => one.module?.includes(call + MOVED))),
      ) && "a removed block for an address that moves",
  },
  "moved-across-types": {
    since: { terraform: "1.8.0", tofu: "1.10.0" },
    graphShare: 0.12,
    option: "retyped",
    traits: { resource: ({ retyped }) => retyped && "moved-across-types" },
  },
  "import-for-each": { since: "1.7.0", graphShare: 0.5, ...importedBy("for_each") },
  identity: {
    since: "1.12.0",
    graphShare: 0.3,
    schemaFlag: "identified",
    traits: { ...importedBy("identity").traits, schema: ({ identified }) => identified && "identity" },
    stepFlaw: (step, _, scenario) =>
      step.events?.some(
        (event) =>
          event.kind === "plant" &&
          event.by === "identity" &&
          !schemaOf(scenario, findResource(step, event.resource)?.type ?? "").identified,
      ) && "an import by an identity that the type lacks",
  },
} as const satisfies Definitions;

function importedBy(form: ImportForm): Pick<FeatureDefinition, "traits" | "shrink"> {
  const plainly = (event: Event): Event => (event.kind === "plant" ? { ...event, by: undefined } : event);
  return {
    traits: { event: (event) => event.kind === "plant" && event.by === form && `import-by-${form.replace("_", "-")}` },
    shrink: () => [editSteps((step) => ({ ...step, events: step.events?.map(plainly) }))],
  };
}

function leadsElsewhere(formerKey: Key | null, keys: readonly (Key | undefined)[]): boolean {
  return keys.length > 0 && !keys.includes(formerKey ?? undefined);
}

/** The engines differ in whether a call that gains or loses its keys implies a move. */
function rekeyedCallFlaw(step: Step, index: number, { steps }: ResourceScenario): string | undefined {
  return firstOf(callsOf({ steps: [step] }), (name) => {
    const call = callNamed(step, name);
    const [key] = callKeys(call);
    if (call.formerKey !== undefined) {
      const isAlone = !name.endsWith(MOVED) && !isChoosing(step) && !call.empty;
      if (!isAlone || !leadsElsewhere(call.formerKey, callKeys(call)))
        return "a move of a call that is declared, or with other moves";
    }
    const earlier = steps
      .slice(0, index)
      .flatMap((one) =>
        [name, withoutMoved(name)]
          .filter((was) => callsOf({ steps: [one] }).includes(was))
          .map((was) => callNamed(one, was)),
      );
    const [former = key] = earlier.slice(-1).map((was) => callKeys(was)[0] ?? null);
    const isExtraction = step.resources.some(({ extracted, module }) => extracted && module?.at(-1) === name);
    if (isExtraction && (key !== undefined || name.endsWith(MOVED))) return "a move into a call that moves or has keys";
    return (former ?? undefined) !== key && former !== call.formerKey && "a call with other keys";
  });
}

/** An engine refuses a move that `-target` leaves out, and one whose two ends are both taken. */
function moveFlaw(step: Step, index: number, { steps }: ResourceScenario): string | undefined {
  const formOf = ({ repeat }: Resource): string => typeof repeat;
  const placesOf = (resource: Resource): string =>
    movesOf(resource)
      .map((one) => [one.module?.map(withoutMoved), one.renamed, one.retyped].join("/"))
      .join(" ");
  return (
    firstOf(step.resources, (is) =>
      firstOf(
        steps.slice(0, index).flatMap((earlier) => findResource(earlier, is.name) ?? []),
        (was) => {
          if (!`${placesOf(is)} `.startsWith(`${placesOf(was)} `) && movesOf(is).length + movesOf(was).length > 2)
            return "a move that is undone";
          if (formOf(is) !== formOf(was) && movesOf(is).length > 1) return "a moved resource with other keys";
          const moves = placesOf(is) !== placesOf(was) || formOf(is) !== formOf(was);
          return isChoosing(step) && moves && "a move in a targeted plan";
        },
      ),
    ) ?? (isChoosing(step) && movesModule(step, steps.slice(0, index)) ? "a move in a targeted plan" : undefined)
  );
}

function movesModule(step: Step, earlier: readonly Step[]): boolean {
  const before = callsOf({ steps: earlier });
  return callsOf({ steps: [step] }).some((name) => name.endsWith(MOVED) && before.includes(withoutMoved(name)));
}
