import type { Property } from "../property.js";
import { breachOf } from "./errors.js";

/** A module can go on with the values that a simulation makes up. */
export const simulatedValue: Property = {
  name: "simulated-value",
  severity: "limit",
  blame: "nobody",
  kinds: {
    "made-up": { symptom: "an error may be due to a value that the simulation made up" },
  },
  rule: "Only a real provider knows what it computes, so an error that may be due to a made-up value blames nobody.",
  isNotice: true,
  applies: ({ module, declared }) => module !== undefined && declared?.isSimulated === true,
  check: ({ module }) =>
    (module?.errors ?? []).flatMap((error) => {
      if (error.excuse?.cause !== "simulated") return [];
      const advice = `no error. If a real ${error.excuse.value} would avoid it, give one under "simulated" in the hints`;
      return [breachOf(error, "made-up", advice)];
    }),
};
