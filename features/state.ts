import type { Planted } from "../model/scenario/scenario.js";
import type { Definitions, Detectors } from "./definition.js";

/** What is in the state, or happens to an apply, without the configuration's doing. */
export const STATE_FEATURES = {
  "planted-state": { share: 0.15, traits: planted("current") },
  tainted: { share: 0.08, graphShare: 0.12, traits: { event: ({ kind }) => kind === "taint" && kind } },
  deposed: { share: 0.08, traits: planted("deposed") },
  "schema-upgrade": {
    share: 0.08,
    schemaFlag: "upgraded",
    traits: { ...planted("outdated"), schema: ({ upgraded }) => upgraded && "schema-upgrade" },
  },
  "failed-apply": { share: 0.1, graphShare: 0.25, traits: { event: ({ kind }) => kind === "fail" && kind } },
} as const satisfies Definitions;

export function planted(as: Planted): Detectors {
  return { event: (event) => event.kind === "plant" && event.as === as && `${as}-object` };
}
