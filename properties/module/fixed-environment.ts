import { partsOf } from "../../model/values/value.js";
import type { Property } from "../property.js";

/** A module works in any account, region and partition. */
export const fixedEnvironment: Property = {
  name: "fixed-environment",
  severity: "misleads",
  isOfModules: true,
  isNotice: true,
  kinds: { fixed: { symptom: "a planned value has a fixed {}" } },
  rule: "The provider says which account, region and partition a module is used in. A value that is written out stays as it is in any other.",
  applies: ({ module, plan }) => Boolean(plan && module?.fixedTexts?.length),
  check({ module, plan }) {
    const planned = [
      ...(plan?.changes ?? []).map(({ after }) => after),
      ...(plan?.reads ?? []).map(({ value }) => value),
    ];
    const texts = planned
      .flatMap((value) => partsOf(value))
      .flatMap(({ value }) => (value.kind === "string" ? value.value : []));
    return (module?.fixedTexts ?? [])
      .filter(({ text }) => texts.some((whole) => whole.includes(text)))
      .map(({ text, kind, owner, source }) => ({
        code: "fixed",
        about: kind,
        resource: owner,
        expected: `it follows the ${kind} that the provider is in`,
        observed: `${source.file}:${source.line}: ${text} stays as it is`,
        facts: { source },
      }));
  },
};
