import { conversionOf, holdsUnknown } from "../model/scenario/expression.js";
import { canIgnore } from "../model/scenario/flaws.js";
import { changesNothing } from "../model/scenario/scenario.js";
import { schemaOf } from "../model/scenario/schemas.js";
import { isBlock } from "../model/values/type.js";
import type { Definitions } from "./definition.js";
import { ignoreTraits } from "./ignore-traits.js";

/** One resource over two steps: its schema, its values and what it ignores. */
export const CORE_FEATURES = {
  ignore: {
    core: true,
    share: 0.8,
    option: "ignore",
    traits: { resource: ({ ignore }) => ignore === "all" && "ignore-all", history: ignoreTraits },
    flaw: ({ ignore, type }, _, scenario) =>
      ignore !== "all" &&
      ignore?.some((path) => !canIgnore(schemaOf(scenario, type).type, path)) &&
      "an invalid ignored path",
  },
  unknowns: {
    core: true,
    share: 0.5,
    mark: "unknown",
    traits: { site: ({ expression }) => expression.unknown && "unknown" },
    flaw: ({ config }, step) =>
      changesNothing(step) && holdsUnknown(config) && "an unknown value that no apply would resolve",
  },
  drift: { core: true, share: 0.3, traits: { event: ({ kind }) => (kind === "drift" || kind === "vanish") && kind } },
  blocks: {
    core: true,
    share: 0.4,
    traits: { field: (field) => [isBlock(field) && "block", field.syntax === "group" && "group-block"] },
  },
  "nested-attributes": {
    core: true,
    since: "1.1.0",
    share: 0.4,
    traits: { field: ({ syntax }) => syntax === "nested" && "nested-attribute" },
  },
  "dynamic-types": {
    core: true,
    share: 0.4,
    traits: {
      site: ({ type, expression }) =>
        type === "dynamic" && (conversionOf(expression) ?? (expression.kind === "sequence" && "tuple")),
    },
  },
  computed: { core: true, share: 0.5 },
  "forces-replace": {
    core: true,
    share: 0.3,
    fieldFlags: ["forcesReplace"],
    traits: { field: ({ forcesReplace }) => forcesReplace && "forces-replace" },
  },
  "sensitive-attributes": {
    core: true,
    share: 0.25,
    fieldFlags: ["sensitive"],
    traits: { field: ({ sensitive }) => sensitive && "sensitive-attribute" },
  },
  // The 0.12 and 0.13 builds on conda-forge call a correct plan invalid when a set holds numbers.
  "numbers-in-sets": { core: true, since: "0.14.0", share: 1 },
  "protocol-5": {
    core: true,
    share: 0.15,
    schemaFlag: "protocol5",
    traits: { schema: ({ protocol5 }) => protocol5 && "protocol-5" },
  },
} as const satisfies Definitions;
