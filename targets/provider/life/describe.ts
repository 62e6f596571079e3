import { writeScenario } from "../../../hcl/write/scenario.js";
import { childExpressions, partsOfExpression } from "../../../model/scenario/expression.js";
import type { ResourceScenario, Sequel } from "../../../model/scenario/scenario.js";
import { sequelsOf } from "../../../model/scenario/scenario.js";
import { uniqueBy } from "../../../support/records.js";

const THEN: Readonly<Record<Sequel, string>> = {
  import: "then the object is imported into an empty state",
  "data-source": "then the data source of the same name reads the object",
  drift: "then the step before is planned and applied again from its own state, to which this update is drift",
  destroy: "then the object is destroyed, and a copy of the state from before that is planned",
  upgrade: "the earlier build applies this, and then the new build plans it",
};

/** A real provider's scenario for people. */
export function describeWithSequels(scenario: ResourceScenario): string[][] {
  const steps = writeScenario(scenario);
  const suffixed = scenario.steps
    .flatMap(({ resources }) => resources.flatMap(({ config }) => childExpressions(config)))
    .flatMap(([name, value]) => (partsOfExpression(value).some(({ unique }) => unique) ? String(name) : []));
  const comments = [
    ...(suffixed.length > 0 ? [`a random suffix is added to ${uniqueBy(suffixed).join(" and ")}`] : []),
    ...sequelsOf(scenario).map((sequel) => THEN[sequel]),
  ].map((comment) => `# ${comment}`);
  return comments.length > 0 ? steps.with(-1, [...(steps.at(-1) ?? []), "", ...comments]) : steps;
}
