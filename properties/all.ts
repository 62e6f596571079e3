import type { Severity } from "../model/findings/finding.js";
import type { Finding } from "../model/findings/result.js";
import type { Symptom, Violation } from "../model/findings/violation.js";
import { sameSymptom } from "../model/findings/violation.js";
import { lookup } from "../support/records.js";
import { acceptsValid } from "./accepts-valid.js";
import { actionsInvoked } from "./actions-invoked.js";
import { emptyForNull } from "./empty-for-null.js";
import { enginesAgree } from "./engines-agree.js";
import { equivalentsAgree } from "./equivalents-agree.js";
import { idempotent } from "./idempotent.js";
import { ignoredDrift } from "./ignore/ignored-drift.js";
import { ignoredHiddenFromProvider } from "./ignore/ignored-hidden-from-provider.js";
import { ignoredNeverDiffed } from "./ignore/ignored-never-diffed.js";
import { matchesOracle } from "./matches-oracle.js";
import { assertionsHold } from "./module/assertions-hold.js";
import { changesEveryApply } from "./module/changes-every-apply.js";
import { deprecatedArgument } from "./module/deprecated-argument.js";
import { editsStayLocal } from "./module/edits-stay-local.js";
import { fixedEnvironment } from "./module/fixed-environment.js";
import { inputsTakeEffect } from "./module/inputs-take-effect.js";
import { missingValidation } from "./module/missing-validation.js";
import { simulatedValue } from "./module/simulated-value.js";
import { isCrash, noCrash } from "./no-crash.js";
import { objectsTracked } from "./objects-tracked.js";
import { operationsOrdered } from "./operations-ordered.js";
import { planEqualsApply } from "./plan-equals-apply.js";
import { planTextTrue } from "./plan-text-true.js";
import type { Kind, Property } from "./property.js";
import { protocolKept } from "./protocol-kept.js";
import { dataSourceAgrees } from "./provider/data-source-agrees.js";
import { driftIsRepaired } from "./provider/drift-is-repaired.js";
import { importRoundTrips, importUnchecked } from "./provider/import-round-trips.js";
import { redundantIgnore } from "./provider/redundant-ignore.js";
import { updatesApply } from "./provider/updates-apply.js";
import { provisionersRun } from "./provisioners-run.js";
import { rejectsInvalid } from "./rejects-invalid.js";
import { safeguardsHold } from "./safeguards-hold.js";
import { sensitiveHidden } from "./sensitive-hidden.js";
import { upgradeIsQuiet, upgradeUpdates } from "./upgrade/upgrade-is-quiet.js";

/** Most telling first: where several properties fail at one place, the first names the finding. */
export const PROPERTIES: readonly Property[] = [
  noCrash,
  sensitiveHidden,
  acceptsValid,
  assertionsHold,
  upgradeIsQuiet,
  editsStayLocal,
  inputsTakeEffect,
  ignoredNeverDiffed,
  rejectsInvalid,
  safeguardsHold,
  // What is about a whole object would hide these, which are about one attribute.
  importRoundTrips,
  dataSourceAgrees,
  driftIsRepaired,
  objectsTracked,
  updatesApply,
  planEqualsApply,
  operationsOrdered,
  provisionersRun,
  actionsInvoked,
  idempotent,
  ignoredHiddenFromProvider,
  matchesOracle,
  equivalentsAgree,
  planTextTrue,
  protocolKept,
  ignoredDrift,
  emptyForNull,
  missingValidation,
  simulatedValue,
  deprecatedArgument,
  fixedEnvironment,
  changesEveryApply,
  upgradeUpdates,
  importUnchecked,
  redundantIgnore,
  enginesAgree,
];

export const propertyNames: readonly string[] = PROPERTIES.map(({ name }) => name);

export const noticeNames: readonly string[] = PROPERTIES.filter(({ isNotice }) => isNotice).map(({ name }) => name);

export function propertyNamed(name: string): Property | undefined {
  return PROPERTIES.find((property) => property.name === name);
}

/** A code that is no longer known, as in a stored file, stands for itself. */
export function kindOfSymptom({ property: name, code }: Symptom): Kind {
  const { rule: _, kinds = {}, ...property } = propertyNamed(name) ?? ({} as Partial<Property>);
  return { ...property, symptom: code === "error" ? "{}" : code, ...lookup(kinds, code) };
}

export function symptomInWords(symptom: Symptom): string {
  return kindOfSymptom(symptom).symptom.replace(/(: )?\{\}/, (_, lead = "") =>
    symptom.about ? lead + symptom.about : "",
  );
}

export function isPrivate({ property }: Pick<Symptom, "property">): boolean {
  return propertyNamed(property)?.isPrivate === true;
}

export function isNotice({ property }: Pick<Symptom, "property">): boolean {
  return noticeNames.includes(property);
}

/** Nothing tells of hand-written HCL what the engine does without the provider, so this goes by the kind of violation. */
export function blameInModule(violation: Violation): Finding["blame"] {
  if (propertyNamed(violation.property)?.isOfModules) return "module";
  const { blame = violation.facts?.message?.includes("provider-breach") ? "provider" : "engine" } =
    kindOfSymptom(violation);
  return blame === "nobody" ? undefined : blame;
}

/** What a violation does to a user, by its evidence. */
export function severityOf(violation: Violation): Severity | undefined {
  const { severity } = kindOfSymptom(violation);
  return typeof severity === "function" ? severity(violation) : severity;
}

/** Whether one cause may show in both ways. A crash or a leak is never put down to anything else. */
export function mayShareCause(a: Symptom, b: Symptom): boolean {
  if ([a, b].some((one) => isCrash(one) || isPrivate(one) || isNotice(one))) return sameSymptom(a, b);
  return a.property === b.property || ![a, b].some(({ property }) => propertyNamed(property)?.standsAlone);
}
