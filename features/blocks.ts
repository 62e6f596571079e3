import { editCalls } from "../model/scenario/edit.js";
import { givesValues } from "../model/scenario/module-tree.js";
import { CHECKS, callNamed, comparesWrapped } from "../model/scenario/scenario.js";
import type { Definitions } from "./definition.js";
import { settingsOf } from "./modules.js";

/** Blocks and meta-arguments that add nodes to a graph, or take them away. */
export const BLOCK_FEATURES = {
  "provider-aliases": {
    since: "1.1.0",
    graphShare: 0.15,
    option: "aliased",
    traits: {
      resource: ({ aliased }) => aliased && "provider-alias",
      step: (step) => settingsOf(step).some(({ aliased }) => aliased) && ["provider-alias", "module-providers"],
    },
    shrink: (scenario) => editCalls(scenario, (call) => ({ ...call, aliased: undefined })),
    flaw: ({ aliased, module = [] }, step) =>
      ((aliased && module.length > 0) || module.slice(1).some((call) => callNamed(step, call).aliased)) &&
      "an alias outside the root module",
    stepFlaw: (step, _, scenario) =>
      comparesWrapped(scenario) &&
      [...step.resources, ...settingsOf(step)].some(({ aliased }) => aliased) &&
      "an alias outside the root module",
  },
  checks: {
    since: "1.5.0",
    graphShare: 0.12,
    option: "checked",
    draw: (chance, { last, stays }) => ({
      checked: stays ? last?.checked : chance.chance(0.35) ? chance.pick(CHECKS) : undefined,
    }),
    lessen: (resource) => ({ ...resource, checked: resource.checked && "holding" }),
    // Steps with these share a batch only with each other, so none of them may fail.
    flaw: ({ checked }, { events = [] }) =>
      checked === "scoped" && events.some(({ kind }) => kind === "fail") && "a data source that waits for a failure",
    traits: { resource: ({ checked }) => checked && ["check", checked !== "holding" && `${checked}-check`] },
  },
  "ephemeral-resources": {
    since: { terraform: "1.10.0", tofu: "1.11.0" },
    graphShare: 0.15,
    option: "leased",
    draw: (chance, { last, stays }) => ({ leased: stays ? last?.leased : chance.maybe(0.4) }),
    traits: { resource: ({ leased }) => leased && "ephemeral-resource" },
  },
  enabled: {
    since: { tofu: "1.11.0" },
    graphShare: 0.2,
    option: "enabled",
    traits: { resource: ({ enabled }) => enabled !== undefined && "enabled" },
    flaw: (resource, step) => {
      const { enabled, repeat, checked, name } = resource;
      if (enabled !== undefined && repeat !== undefined) return "enabled beside count or for_each";
      return (
        enabled === false && (checked !== undefined || givesValues(step, name)) && "a value of a disabled resource"
      );
    },
  },
} as const satisfies Definitions;
