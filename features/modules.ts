import { possibleDependencies } from "../model/scenario/dependencies.js";
import { callsOf, editCalls, editSteps, resourcesOf, versionsOf } from "../model/scenario/edit.js";
import { modulesIn, moduleTree } from "../model/scenario/module-tree.js";
import { unlessBlank, unlessEmpty } from "../model/scenario/removal.js";
import { type Call, callNamed, comparesWrapped, findResource, type Step } from "../model/scenario/scenario.js";
import { isWithin } from "../model/values/path.js";
import { firstOf, uniqueBy, without } from "../support/records.js";
import type { Definitions } from "./definition.js";

/** Graphs of many plain resources in trees of modules, and the edges that only they have. */
export const MODULE_TREE_FEATURES = {
  graphs: {
    since: "0.14.0",
    graphShare: 1,
    stepFlaw: (step) =>
      step.resources.some((one, at) =>
        possibleDependencies(step, one).some(
          (name) => !step.resources.slice(0, at).some((earlier) => earlier.name === name),
        ),
      ) && "a dependency on a later resource",
  },
  "child-modules": {
    graphShare: 0.55,
    option: "module",
    traits: { resource: ({ module }) => module && ["child-module", module.length > 1 && "nested-module"] },
    shrink: (scenario) => callsOf(scenario).map((call) => editSteps((step) => withoutCall(step, call))),
    stepFlaw: ({ resources }) => {
      const paths = uniqueBy(
        resources.flatMap(({ module = [] }) => module.map((_, depth) => module.slice(0, depth + 1))),
      );
      return uniqueBy(paths, (path) => path.at(-1) ?? "").length < paths.length && "two calls with one name";
    },
  },
  "repeated-modules": {
    graphShare: 0.5,
    traits: {
      step: (step) =>
        settingsOf(step).flatMap(({ repeat, empty, doubled }) => [
          repeat && `module-${repeat.replace("_", "-")}`,
          doubled && "several-module-instances",
          empty && "empty-module",
        ]),
    },
    shrink: (scenario) => [
      ...editCalls(scenario, ({ dependsOn, aliased }) => ({ dependsOn, aliased })),
      ...editCalls(scenario, (call) => ({ ...call, doubled: undefined })),
      ...editCalls(scenario, (call) => ({ ...call, empty: undefined })),
      ...editCalls(scenario, (call) => ({ ...call, repeat: call.repeat && "count" })),
    ],
    stepFlaw: repetitionFlaw,
  },
  "depends-on": {
    graphShare: 0.6,
    option: "dependsOn",
    traits: { resource: ({ dependsOn }) => dependsOn && "depends-on" },
    lessen: (resource) => ({ ...resource, dependsOn: unlessEmpty(resource.dependsOn?.slice(1)) }),
  },
  "module-depends-on": {
    graphShare: 0.5,
    traits: { step: (step) => settingsOf(step).some(({ dependsOn }) => dependsOn) && "module-depends-on" },
    shrink: (scenario) => editCalls(scenario, (call) => ({ ...call, dependsOn: undefined })),
    flaw: ({ module = [] }, step) =>
      module.some((call, depth) =>
        callNamed(step, call).dependsOn?.some(
          (name) => !isWithin(findResource(step, name)?.module ?? [], module.slice(0, depth)),
        ),
      ) && "a call that depends on what its caller can't name",
  },
  locals: { graphShare: 0.3, mark: "local", traits: { site: ({ expression }) => expression.local && "local" } },
  "changing-repeats": {
    since: "1.1.0",
    graphShare: 0.25,
    traits: {
      scenario: (scenario) =>
        resourcesOf(scenario).some(
          ({ name }) => uniqueBy(versionsOf(scenario, name), ({ repeat }) => typeof repeat).length > 1,
        ) && "repeat-changing",
    },
  },
  twins: {
    graphShare: 0.05,
    traits: { scenario: (scenario) => comparesWrapped(scenario) && "twin" },
    shrink: () => [(scenario) => ({ ...scenario, comparesWrapped: undefined })],
  },
} as const satisfies Definitions;

export function settingsOf({ calls = {} }: Step): Call[] {
  return Object.values(calls);
}

/** What a call holds goes to its caller. */
function withoutCall(step: Step, call: string): Step {
  const resources = step.resources.map(({ module, extracted, ...resource }) => ({
    ...resource,
    module: unlessEmpty(module?.filter((name) => name !== call)),
    extracted: module?.at(-1) === call ? undefined : extracted,
  }));
  return { ...step, resources, calls: unlessBlank(without(step.calls ?? {}, call)) };
}

function repetitionFlaw(step: Step): string | undefined {
  const modules = modulesIn(moduleTree(step));
  const unused = Object.keys(step.calls ?? {}).some((name) => !modules.some(({ path }) => path.at(-1) === name));
  if (unused) return "settings for no call";
  return firstOf(modules.slice(1), ({ path, outputs }) => {
    const name = path.at(-1) ?? "";
    const { repeat, empty, doubled } = callNamed(step, name);
    if (doubled && (empty || !repeat || repeat === "enabled")) return "two instances with no keys";
    return empty && (!repeat || outputs.length > 0) && "an empty module that is used";
  });
}
