import type { Failure, StepTrace, Trace } from "../../model/trace/trace.js";
import { keyOf } from "../../model/values/path.js";
import { fieldsAlong } from "../../model/values/type.js";
import { lookup } from "../../support/records.js";
import { breachBy, type Exemption, type Property } from "../property.js";

type Place = Pick<Failure, "resource" | "attribute">;

export const ignoredComputedOnly: Exemption<Place> = {
  name: "ignored-computed-only",
  rule:
    "With a computed-only attribute in `ignore_changes`, the engine plans its old value, though the provider changes it. " +
    "Both engines warn that the entry is redundant, so this is left to the notice `redundant-ignore`.",
  covers: (place, step, { trace }) => isIgnoredComputedOnly(place, step, trace),
};

/** An apply that fails because the configuration ignores what only the provider sets. */
export const redundantIgnore: Property = {
  name: "redundant-ignore",
  severity: "blocks",
  kinds: {
    fails: { symptom: "ignoring a computed-only attribute fails the apply" },
  },
  rule: "`ignore_changes` is for arguments of the configuration. Both engines warn of an entry that only the provider sets.",
  isNotice: true,
  applies: (step, { trace }) => errorsOf(step, trace).length > 0,
  check: (step, { trace }) =>
    errorsOf(step, trace).map((error) => ({
      ...breachBy(
        error,
        `the apply succeeds. Take ${error.attribute} out of ignore_changes, as the engine's warning "Redundant ignore_changes element" says`,
        "fails",
      ),
      about: undefined,
    })),
};

function errorsOf(step: StepTrace, trace: Trace): Failure[] {
  return step.failures.filter((error) => error.kind === "contradiction" && isIgnoredComputedOnly(error, step, trace));
}

function isIgnoredComputedOnly({ resource = "", attribute }: Place, step: StepTrace, { schemas }: Trace): boolean {
  const change = step.plan?.changes.find((one) => one.resource === resource && one.action === "update");
  const [schema, ignore = []] = [lookup(schemas, change?.type ?? ""), lookup(step.ignores, resource)];
  // The synthetic provider is there to test the engine, which is the one that plans the old value.
  if (!schema?.real || ignore === "all") return false;
  return ignore
    .map((path) => path.map(keyOf))
    .some(
      (path) => path[0] === attribute && fieldsAlong(schema.type, path).some((one) => one?.presence === "computed"),
    );
}
