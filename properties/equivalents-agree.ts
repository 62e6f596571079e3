import { quote } from "../hcl/syntax.js";
import type { Violation } from "../model/findings/violation.js";
import { PLAIN } from "../model/language/formula.js";
import { unwrapped } from "../model/scenario/structure.js";
import { type Action, outcomeOf, type Plan, withoutKeys } from "../model/trace/trace.js";
import { uniqueBy } from "../support/records.js";
import type { Detection } from "./detection/detection.js";
import { jsonFile, outputSign } from "./detection/detection.js";
import type { Property } from "./property.js";
import { differences } from "./shared/same-result.js";
import { comparableTwins, disagreement, markAware } from "./shared/twin-expressions.js";
import { isPlanned, leading } from "./shared/words.js";

const OF_MODULES =
  "By the pages on modules and on local values, a child module's resources behave as the root module's do, and a local " +
  "value stands for its expression. So the same configuration inside one more module is planned with the same actions.";
const OF_EXPRESSIONS =
  "By the pages on types, on variables and on sensitive values, an expression has the same value when a part of it is " +
  "unknown until apply, is marked, or comes from a variable of its type.";

const OF_SPELLINGS =
  "By the pages on JSON syntax, override files, modules, variables and local values, each is another way to write the same configuration.";

/** A configuration is planned in the same way in a child module as in the root, however it is spelled. */
export const equivalentsAgree: Property = {
  name: "equivalents-agree",
  severity: "misleads",
  needsScenario: true,
  sides: leading("it has the value of output.plain, ", "it is "),
  kinds: {
    "end-differently": { symptom: "equivalent configurations end differently", rule: OF_MODULES, severity: "blocks" },
    "actions-differ": {
      symptom: "equivalent configurations are planned differently",
      rule: OF_MODULES,
      detect: detectOtherActions,
    },
    "respelled-actions": {
      symptom: "a configuration that is written otherwise is planned otherwise",
      rule: OF_SPELLINGS,
    },
    "respelled-values": {
      symptom: "a configuration that is written otherwise gives other values",
      rule: `${OF_SPELLINGS} ${OF_EXPRESSIONS}`,
      sides: leading("it is as without the edits, ", "it is "),
    },
    "one-fails": { symptom: "an expression fails, and an equivalent one does not", rule: OF_EXPRESSIONS },
    "values-differ": {
      symptom: "equivalent expressions have different values",
      rule: OF_EXPRESSIONS,
      detect: detectOtherOutput,
    },
    "types-differ": {
      symptom: "equivalent expressions have different types",
      rule: OF_EXPRESSIONS,
      detect: detectOtherOutput,
    },
  },
  exemptions: [markAware],
  applies: (step, whole) =>
    whole.counterpart?.steps[step.index] !== undefined || comparableTwins(step, whole).length > 0,
  check(step, whole) {
    const other = whole.counterpart?.steps[step.index];
    if (!other) return comparableTwins(step, whole).flatMap((twin) => disagreement(twin, step));
    const { respelled } = step.declared ?? {};
    if (!whole.scenario) {
      // A failure is for other properties to judge, and leaves the two with different states.
      const sofar = [whole.trace, whole.counterpart].flatMap((trace) => trace?.steps.slice(0, step.index + 1) ?? []);
      return respelled && sofar.every(({ failures }) => failures.length === 0)
        ? differences(step, other, respelled)
        : [];
    }
    const [own, inModule] = [actionsIn(step.plan), actionsIn(other.plan)];
    const differing = uniqueBy([...own.keys(), ...inModule.keys()]).filter(
      (address) => own.get(address) !== inModule.get(address),
    );
    // A read that waits makes what depends on it unknown, so it goes first.
    const deferred = step.plan && differing.find((address) => inModule.get(address) === "read");
    const [here, there] = [outcomeOf(step), outcomeOf(other)];
    if (here !== there && !deferred) {
      return [
        {
          code: "end-differently",
          expected: `${here}, as in the root`,
          observed: `${there}, in a module`,
        },
      ];
    }
    return (deferred ? [deferred] : differing.slice(0, 1)).map((address) => ({
      code: "actions-differ",
      resource: withoutKeys(address),
      circumstances: deferred ? ["a read is put off"] : undefined,
      expected: `${isPlanned(own.get(address))}, as in the root`,
      observed: `${isPlanned(inModule.get(address))}, in a module`,
    }));
  },
};

type Actions = ReadonlyMap<string, Action>;

function actionsIn(plan: Plan | undefined): Actions {
  const changes = (plan?.changes ?? []).filter(({ action, deposed }) => action !== "no-op" && !deposed);
  return new Map(changes.map(({ address, action }) => [unwrapped(address), action]));
}

/** The actions on a resource's instances, in the root module and inside one more. */
function detectOtherActions({ resource = "" }: Violation): Detection {
  const unkeyed = 'replace(r.address, "/\\\\[.*?\\\\]/", "")';
  const actionsIn = (file: string, address: string): string =>
    `coalesce(join(", ", [for r in try(${jsonFile(file)}.resource_changes, []) : join("+", r.change.actions) if ${address} == ${quote(resource)} && r.change.actions[0] != "no-op"]), "no-op")`;
  const locals = [
    ["root", actionsIn("root-plan", unkeyed)],
    ["wrapped", actionsIn("plan", `replace(${unkeyed}, "/^module\\\\.[^.]+\\\\./", "")`)],
  ] as const;
  return { kind: "json", phase: "plan", sequel: "wrapped", locals, condition: "local.root != local.wrapped" };
}

function detectOtherOutput({ resource = "" }: Violation): Detection {
  const locals = [
    ["plain", outputSign("stored", PLAIN)],
    ["twin", outputSign("stored", resource.replace("output.", ""))],
  ] as const;
  return { kind: "json", phase: "apply", locals, condition: "local.plain != local.twin" };
}
