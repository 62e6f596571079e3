import type { Leftover } from "../../model/findings/result.js";
import { partsOfExpression } from "../../model/scenario/expression.js";
import type { ResourceScenario } from "../../model/scenario/scenario.js";
import { says } from "../../model/trace/message.js";
import type { Failure, Trace } from "../../model/trace/trace.js";
import { textOf } from "../../model/values/value.js";
import { judge, type Verdict } from "../../properties/judge.js";
import { noCrash } from "../../properties/no-crash.js";
import { objectsTracked } from "../../properties/objects-tracked.js";
import { planTextTrue } from "../../properties/plan-text-true.js";
import { foundAfterDelete } from "../../properties/provider/gone.js";
import { fetchedAfter } from "../../properties/provider/imported.js";
import { updatesApply } from "../../properties/provider/updates-apply.js";
import { upgradeIsQuiet } from "../../properties/upgrade/upgrade-is-quiet.js";
import { explained } from "./explain.js";

/** `isUpgrade` says that the scenario's own steps ran on an earlier build, whose defects are not under test. */
export function verdictOn(trace: Trace, scenario: ResourceScenario, isUpgrade: boolean): Verdict {
  const verdict = judge(trace);
  const hasCrashed = (trace.sequel ?? []).some(({ failures }) => failures.some(({ kind }) => kind === "crash"));
  // How a plan is printed is up to the engine alone.
  const counts = (name: string): boolean =>
    isUpgrade ? name === upgradeIsQuiet.name || (name === noCrash.name && hasCrashed) : name !== planTextTrue.name;
  const violations = verdict.violations.filter(({ property }) => counts(property));
  return {
    ...verdict,
    rejection: violations.some(
      ({ property, step }) =>
        [updatesApply.name, objectsTracked.name].includes(property) && step === trace.steps.length - 1,
    )
      ? undefined
      : verdict.rejection && withReason(verdict.rejection, scenario),
    violations: violations.map((violation) => explained(violation, trace, scenario)),
    applied: verdict.applied.filter(counts),
  };
}

/** The object that an import still finds after it was destroyed. Less evidence will do than for a finding. */
export function leftByDelete(trace: Trace): Leftover[] {
  const last = trace.steps.at(-1);
  const found = last && foundAfterDelete(last, trace, fetchedAfter(last, trace));
  if (!found) return [];
  const id = textOf(found.before, "id");
  return [
    {
      type: found.type,
      name: textOf(found.before, "name") ?? id ?? found.address,
      id,
      why: "the provider's Delete left it",
    },
  ];
}

/** Rejections are counted by summary. A server's errors may all start alike, and differ only after a colon, or in their last line. */
function withReason(rejection: Failure, { steps }: ResourceScenario): Failure {
  if (!says(rejection, "passed-on")) return rejection;
  const written = steps.flatMap(({ resources }) => resources.flatMap(({ config }) => partsOfExpression(config)));
  const texts = written.flatMap((part) => (part.kind === "string" ? part.value : []));
  const [own = ""] = rejection.detail.replace(/^Error: /, "").split(/^ +with \S.*,$/m);
  const [heading = "", ...more] = own.trim().split(/\n+/);
  const summary = texts
    .filter((text) => /\W/.test(text) && text.length > 2)
    .reduce((sofar, text) => sofar.replaceAll(text, "…"), [heading, ...more.slice(-1)].join(" "))
    .replace(/\(\{.*\}\)/, "(…)")
    .replace(/"[^"]*"|'[^']*'/g, "…")
    .replace(/[^\s:,()]+/g, (word) => (/\d/.test(word) || (word.length > 1 && texts.includes(word)) ? "…" : word))
    .replace(/\s+/g, " ");
  return { ...rejection, summary };
}
