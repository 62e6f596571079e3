import { PLAIN } from "../../model/language/formula.js";
import type { DeclaredTwin } from "../../model/trace/declared.js";
import type { StepTrace } from "../../model/trace/trace.js";
import { equivalent } from "../../model/values/compare.js";
import { sameType } from "../../model/values/type.js";
import { nullOf, typeOf, type Value } from "../../model/values/value.js";
import { typeToJson } from "../../provider/type-json.js";
import { lookup } from "../../support/records.js";
import type { Breach, Case, Exemption } from "../property.js";
import { failsIn, hasFailingExpression } from "./expressions.js";
import { circumstancesOfDifference } from "./unification.js";

// The part of `equivalents-agree` that is about expressions.

export const markAware: Exemption<DeclaredTwin> = {
  name: "function-reads-marks",
  rule: "By their pages, `issensitive`, `nonsensitive` and `ephemeralasnull` tell a marked value from another.",
  covers: ({ showsMarks }) => showsMarks,
};

/** The twins whose outcome can be set beside that of the plain expression. */
export function comparableTwins(step: StepTrace, { isExempt }: Case): DeclaredTwin[] {
  const twins = (step.declared?.twins ?? []).filter((twin) => !isExempt(twin, markAware));
  if (hasFailingExpression(step)) return twins.filter(({ isDirect }) => isDirect);
  return step.apply && step.failures.length === 0 ? twins : [];
}

export function disagreement({ output }: DeclaredTwin, step: StepTrace): Breach[] {
  const resource = `output.${output}`;
  if (!step.apply) {
    const code = "one-fails";
    return failsIn(output, step)
      ? []
      : [{ code, resource, expected: "an error, as in output.plain", observed: "none" }];
  }
  const { outputs } = step.apply.after;
  const [expected, observed] = [PLAIN, output].map((name) => lookup(outputs, name) ?? nullOf("dynamic")) as [
    Value,
    Value,
  ];
  if (!equivalent(expected, observed))
    return [
      {
        code: "values-differ",
        resource,
        circumstances: circumstancesOfDifference(expected, observed),
        expected,
        observed,
      },
    ];
  if (expected.kind === "null" || sameType(typeOf(expected), typeOf(observed))) return [];
  const typeIn = (value: Value): string => JSON.stringify(typeToJson(typeOf(value)));
  return [
    {
      code: "types-differ",
      resource,
      expected: typeIn(expected),
      observed: typeIn(observed),
    },
  ];
}
