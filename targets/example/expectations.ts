import type { PreparedCase } from "../../engine/batch/prepared-case.js";
import { traitsOfMade } from "../../generators/example/traits.js";
import { blocksOfStep, placeOf } from "../../hcl/edit/sites.js";
import { ADDED_BY_EDIT, type EditedStep, editedSteps, wrappedAddress } from "../../hcl/edit/steps.js";
import { isEvaluated, validityOf } from "../../hcl/edit/validity.js";
import { itemsIn } from "../../hcl/tree/block.js";
import {
  type ExampleEdit,
  type ExampleScenario,
  type ExampleStep,
  editsOf,
  isOneOf,
  RESTRICTED_RESPELLINGS,
  type Rewrite,
} from "../../model/scenario/example.js";
import type { Declared, Respelled, Restriction } from "../../model/trace/declared.js";

// What the language's pages say of an edited example.

function rewritesIn({ made }: EditedStep): Rewrite[] {
  return made.flatMap(({ edit }) => (edit.kind === "rewrite" ? edit.as : []));
}

/** A case with all that follows from its example being valid. It ends at a step that must be refused. */
export function withExpectations(prepared: PreparedCase, scenario: ExampleScenario): PreparedCase {
  // With nothing to vouch for it, and no edit that it could be held against, it may simply be invalid.
  if (!scenario.isWhole && scenario.edits.length === 0) return prepared;
  const edited = editedSteps(scenario);
  const respelled = comparison(scenario, prepared);
  const steps = prepared.steps.map((step, index) => {
    const sofar = edited.slice(0, index + 1);
    const mistake = mistakeIn(sofar, scenario);
    const valid: Declared = { isValid: true, isEdited: { restricted: restrictionsIn(sofar, scenario) }, respelled };
    // A real provider or command may fail for its own reasons.
    const expected: Declared = mistake
      ? { expect: "refused", mistake }
      : sofar.some(({ made }) => made.some((one) => validityOf(one) !== "valid")) || prepared.reach
        ? { isEdited: valid.isEdited }
        : { ...valid, neverFails: true };
    return { ...step, declared: { ...step.declared, ...expected } };
  });
  const end = steps.findIndex(({ declared }) => declared.expect === "refused");
  return { ...prepared, steps: end < 0 ? steps : steps.slice(0, end + 1) };
}

/** Why the last of these steps must be refused, where it has one edit and nothing else is unusual. */
function mistakeIn(steps: readonly EditedStep[], scenario: ExampleScenario): string | undefined {
  const [wrap] = editsOf(scenario, "wrap");
  if (wrap && wrap.by !== "call" && steps.slice(-1).some(configuresProvider))
    return `${wrap.by} on a module that configures a provider`;
  const [only, other] = steps.flatMap(({ made }) => made);
  const isUsual = steps.every(({ plan = [], event = "exist" }) => plan.length === 0 && event === "exist");
  if (!only || other || !isUsual || wrap || validityOf(only) !== "invalid") return undefined;
  const { edit, site } = only;
  // An `import` block is not evaluated once its object is in the state.
  const isOfValue = edit.kind === "rewrite" && !edit.as.startsWith("no-");
  if (site.block.type === "import" && steps.length > 1 && isOfValue) return undefined;
  const written = scenario.steps[Math.min(steps.length, scenario.steps.length) - 1] as ExampleStep;
  if (!isEvaluated(written, site)) return undefined;
  return `${traitsOfMade(only)[0]} in ${placeOf(site)}`;
}

/** An empty `provider` block, or one with only an alias, stands for one that the caller passes. */
function configuresProvider(step: EditedStep): boolean {
  return blocksOfStep(step).some(
    ({ block }) => block.type === "provider" && itemsIn(block).some(({ name }) => name !== "alias"),
  );
}

/** The kinds of value that the edits bring, or that the example keeps from the places that refuse them. */
function restrictionsIn(steps: readonly EditedStep[], { steps: written, edits }: ExampleScenario): Restriction[] {
  const rewrites = steps.flatMap(rewritesIn);
  const has = (word: string): boolean => rewrites.some((as) => as.includes(word));
  // What had to be applied in stages must still be destroyed in one.
  const isDestroyed = steps.at(-1)?.plan?.includes("-destroy") && !edits.some(({ kind }) => kind === "postpone");
  const isStaged = written.some(({ plan = [] }) => plan.length > 0) && !isDestroyed;
  // A data source that waits for a change is unknown.
  const waits = steps.some(({ made }) => made.some(({ edit }) => edit.kind === "set"));
  const passesEphemeral =
    rewrites.some((as) => as === "module-output" || as === "deprecated") &&
    written.some(({ files }) => Object.values(files).some((text) => /ephemeral|terraform\.applying/.test(text)));
  const kinds = {
    unknown: has("unknown") || isStaged || waits,
    sensitive: has("sensitive"),
    ephemeral: has("ephemeral") || passesEphemeral,
  };
  return (["unknown", "sensitive", "ephemeral"] as const).filter((kind) => kinds[kind]);
}

const isRespelling = (edit: ExampleEdit): boolean =>
  edit.kind === "json" ||
  (edit.kind === "wrap" && edit.instances === 1 && edit.by !== "depends_on") ||
  edit.kind === "rewrite";

/** The same example without the edits that only write it otherwise. */
export function originalOf(scenario: ExampleScenario): ExampleScenario {
  return { ...scenario, edits: scenario.edits.filter((edit) => !isRespelling(edit)) };
}

/** How an example is to be compared with its original, if it must end as that does. */
function comparison(scenario: ExampleScenario, prepared: PreparedCase): Respelled | undefined {
  const steps = editedSteps(scenario);
  const restricted = (step: EditedStep): number =>
    rewritesIn(step).filter((as) => isOneOf(RESTRICTED_RESPELLINGS, as)).length;
  const isPlain = steps.every((step) => restricted(step) === 0);
  // A value that turns unknown or sensitive later rightly updates or replaces its object.
  const [first] = steps;
  const isFromStart =
    first !== undefined && !first.plan?.length && steps.every((step) => restricted(step) <= restricted(first));
  const isRepeatable = prepared.steps.every(
    ({ declared, isInterrupted }) => !isInterrupted && !declared?.volatile?.length,
  );
  const [wrap] = editsOf(scenario, "wrap").filter(isRespelling);
  if (!scenario.edits.some(isRespelling) || !isRepeatable || !(isPlain || isFromStart)) return undefined;
  if (editsOf(scenario, "wrap").length > 0 && !wrap) return undefined;
  return {
    prefix: wrap ? wrappedAddress(wrap) : "",
    added: ADDED_BY_EDIT.source,
    actions: isPlain,
    outputs: !wrap && steps.every(({ plan = [] }) => plan.length === 0),
  };
}
