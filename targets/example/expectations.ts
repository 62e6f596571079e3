import type { PreparedCase } from "../../engine/batch/prepared-case.js";
import { traitsOfRewrite } from "../../generators/example/traits.js";
import { isAllowedAt } from "../../hcl/edit/rewrites.js";
import type { ExprSite } from "../../hcl/edit/sites.js";
import { ADDED_BY_EDIT, type EditedStep, editedSteps, wrappedAddress } from "../../hcl/edit/steps.js";
import {
  type ExampleEdit,
  type ExampleScenario,
  editsOf,
  isOneOf,
  RESTRICTED_RESPELLINGS,
  type Rewrite,
  SPOILINGS,
} from "../../model/scenario/example.js";
import type { Declared, Respelled, Restriction } from "../../model/trace/declared.js";

// What the language's pages say of an edited example.

const UNKNOWN: readonly Rewrite[] = [
  "unknown",
  "typed-unknown",
  "sensitive-unknown",
  "ephemeral-unknown",
  "unknown-null",
];
const EPHEMERAL: readonly Rewrite[] = ["ephemeral", "ephemeral-unknown"];
const NULL: readonly Rewrite[] = ["null", "typed-null", "sensitive-null"];
const SCALAR: readonly Rewrite[] = ["text", "number", "bool"];
const COLLECTION: readonly Rewrite[] = ["empty-list", "empty-map", "in-list", "in-map"];

/** What each place's page says that it does not take, as its whole value. */
const REFUSED: readonly (readonly [place: RegExp, readonly Rewrite[]])[] = [
  [/^(resource|data|module)\.count$/, [...UNKNOWN, ...EPHEMERAL, ...NULL, ...SCALAR, ...COLLECTION]],
  [/^(resource|data|module)\.for_each$/, [...UNKNOWN, ...EPHEMERAL, ...NULL, ...SCALAR, "sensitive"]],
  [
    /^(resource|data|module)\.lifecycle\.enabled$/,
    [...UNKNOWN, ...EPHEMERAL, ...NULL, ...COLLECTION, "sensitive", "text"],
  ],
  [/^import\.id$/, [...UNKNOWN, ...NULL, ...COLLECTION]],
  [/^import\.for_each$/, [...UNKNOWN, ...SCALAR]],
  [/^(resource|data|output)\..*condition\.condition$/, [...NULL, ...COLLECTION, "text"]],
];

/** These may name what is declared nowhere, or are evaluated only during an apply. */
const MAY_DANGLE = /^(moved|removed|action)\.|provisioner\./;

interface Rewritten {
  readonly as: Rewrite;
  readonly site: ExprSite;
}

function rewritesIn({ made }: EditedStep): Rewritten[] {
  return made.flatMap(({ edit, site }) => (edit.kind === "rewrite" && "place" in site ? { as: edit.as, site } : []));
}

const isSpoiling = ({ as, site }: Rewritten): boolean => isOneOf(SPOILINGS, as) || !isAllowedAt(site, as);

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
      : sofar.flatMap(rewritesIn).some(isSpoiling) || prepared.reach
        ? { isEdited: valid.isEdited }
        : { ...valid, neverFails: true };
    return { ...step, declared: { ...step.declared, ...expected } };
  });
  const end = steps.findIndex(({ declared }) => declared.expect === "refused");
  return { ...prepared, steps: end < 0 ? steps : steps.slice(0, end + 1) };
}

/** Why the last of these steps must be refused, where it has one rewrite and nothing else is unusual. */
function mistakeIn(steps: readonly EditedStep[], scenario: ExampleScenario): string | undefined {
  const [only, other] = steps.flatMap(({ made }) => made);
  const [rewrite] = steps.slice(-1).flatMap(rewritesIn);
  const isUsual = steps.every(({ plan = [], event = "exist" }) => plan.length === 0 && event === "exist");
  if (!only || other || !rewrite || !isUsual || editsOf(scenario, "wrap").length > 0) return undefined;
  const { as, site } = rewrite;
  // An `import` block is not evaluated once its object is in the state.
  if (site.block.type === "import" && steps.length > 1 && !as.startsWith("no-")) return undefined;
  const isRefused = as.startsWith("no-")
    ? !MAY_DANGLE.test(site.place) && (as !== "no-attribute" || namesAttribute(site))
    : site.at.part === 0 && REFUSED.some(([place, rewrites]) => place.test(site.place) && rewrites.includes(as));
  return isRefused ? `${traitsOfRewrite(as)[0]} in ${site.place}` : undefined;
}

/** A resource's attributes are checked against its schema wherever they are named. A module's outputs need an instance. */
function namesAttribute({ expr }: ExprSite): boolean {
  return expr.kind === "reference" && expr.root !== "module";
}

/** The kinds of value that the edits bring, or that the example keeps from the places that refuse them. */
function restrictionsIn(steps: readonly EditedStep[], { steps: written }: ExampleScenario): Restriction[] {
  const rewrites = steps.flatMap(rewritesIn).map(({ as }) => as);
  const has = (word: string): boolean => rewrites.some((as) => as.includes(word));
  // What had to be applied in stages must still be destroyed in one.
  const isStaged = written.some(({ plan = [] }) => plan.length > 0) && !steps.at(-1)?.plan?.includes("-destroy");
  // A data source that waits for a change is unknown.
  const waits = steps.some(({ made }) => made.some(({ edit }) => edit.kind === "set"));
  const passesEphemeral =
    rewrites.some((as) => as === "module-output" || as === "deprecated") &&
    written.some(({ files }) => Object.values(files).some((text) => text.includes("ephemeral")));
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
    rewritesIn(step).filter(({ as }) => isOneOf(RESTRICTED_RESPELLINGS, as)).length;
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
