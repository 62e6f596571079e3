import type { Property } from "../property.js";
import { breachOf } from "./errors.js";

/** A module sets no argument that its provider has deprecated. */
export const deprecatedArgument: Property = {
  name: "deprecated-argument",
  severity: "cosmetic",
  isOfModules: true,
  kinds: { deprecated: { symptom: "the provider warns of what the module sets" } },
  rule: "Each of the module's users sees the provider's warning, and a later release may drop what it has deprecated.",
  isNotice: true,
  applies: ({ module, declared }) => module !== undefined && declared?.isSimulated === true,
  check: ({ module }) =>
    (module?.errors ?? [])
      .filter(({ kind }) => kind === "deprecation")
      .map((warning) => breachOf(warning, "deprecated", "no warning")),
};
