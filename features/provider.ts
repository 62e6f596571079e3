import type { Resource, ResourceScenario } from "../model/scenario/scenario.js";
import { schemaOf } from "../model/scenario/schemas.js";
import { isBlock, isComputed } from "../model/values/type.js";
import { lookup } from "../support/records.js";
import type { Definitions } from "./definition.js";

/** What providers do beside storing what they are given. */
export const PROVIDER_FEATURES = {
  "provider-behaviours": {
    share: 0.35,
    fieldFlags: ["behaviour", "derivedFrom"],
    traits: { field: ({ behaviour, derivedFrom }) => [behaviour, derivedFrom && "planning-hook"] },
  },
  "legacy-sdk": {
    share: 0.12,
    schemaFlag: "legacySdk",
    traits: { schema: ({ legacySdk }) => legacySdk && "legacy-sdk" },
  },
  "computed-blocks": {
    share: 0.5,
    traits: { field: (field) => isBlock(field) && isComputed(field) && "computed-block" },
  },
  "side-effects": {
    share: 0.2,
    schemaFlag: "alters",
    traits: { schema: ({ alters }) => alters && "side-effect" },
    flaw({ type }, { resources }, scenario) {
      const { alters, fault } = schemaOf(scenario, type);
      return (
        alters && !fault && resources.some((other) => manages(scenario, other, alters)) && "a field with two owners"
      );
    },
  },
  "contested-fields": { faulty: true, share: 0.1, traits: { schema: ({ fault }) => fault } },
} as const satisfies Definitions;

/** Whether a resource would undo a change that another makes to this field of its object. */
function manages(scenario: ResourceScenario, { type, ignore }: Resource, name: string): boolean {
  const field = lookup(schemaOf(scenario, type).type.fields, name);
  const isIgnored = ignore === "all" || ignore?.some((path) => path.length === 1 && path[0] === name);
  return field !== undefined && field.presence !== "computed" && !isIgnored;
}
