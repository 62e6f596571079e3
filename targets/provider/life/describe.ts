import { writeScenario } from "../../../hcl/write/scenario.js";
import type { Scenario, Sequel } from "../../../model/scenario/scenario.js";

const THEN: Readonly<Record<Sequel, string>> = {
  import: "then the object is imported into an empty state",
  "data-source": "then the data source of the same name reads the object",
  drift: "then the step before is planned and applied again from its own state, to which this update is drift",
  destroy: "then the object is destroyed, and a copy of the state from before that is planned",
  upgrade: "the earlier build applies this, and then the new build plans it",
};

/** A real provider's scenario for people. */
export function describeWithSequels(scenario: Scenario): string[][] {
  const steps = writeScenario(scenario);
  const comments = (scenario.sequels ?? []).map((sequel) => `# ${THEN[sequel]}`);
  return comments.length > 0 ? steps.with(-1, [...(steps.at(-1) ?? []), "", ...comments]) : steps;
}
