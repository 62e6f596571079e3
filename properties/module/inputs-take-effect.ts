import type { ModuleStep, Sink } from "../../model/trace/module.js";
import type { Change, Plan } from "../../model/trace/trace.js";
import { isManaged } from "../../model/trace/trace.js";
import type { Value } from "../../model/values/value.js";
import { isWhollyKnown, valueAt } from "../../model/values/value.js";
import { lookup } from "../../support/records.js";
import type { Breach, Exemption, Property } from "../property.js";

const ownSwitch: Exemption<Change> = {
  name: "own-switch",
  rule: "A switch such as `create_vpc` speaks of one thing, and need not turn off a resource that has a switch of its own.",
  covers: ({ resource }, { module }) => module?.offSwitch?.separate.includes(resource) === true,
};

/** A module's off switch leaves no managed object, and a variable has an effect where the module uses it. */
export const inputsTakeEffect: Property = {
  name: "inputs-take-effect",
  severity: "misleads",
  isOfModules: true,
  standsAlone: true,
  kinds: {
    "stays-on": {
      symptom: "an object is planned though the module is switched off",
      rule: "Callers turn a module off with such a variable as `create` or `enabled`, and then expect it to make nothing.",
    },
    "no-effect": {
      symptom: "a variable has no effect",
      rule: "By the page on references, whatever depends on an unknown value is unknown too. So what stays known does not depend on it.",
    },
  },
  exemptions: [ownSwitch],
  applies: ({ module, plan }) =>
    plan !== undefined && (module?.offSwitch !== undefined || Object.keys(module?.unknowns ?? {}).length > 0),
  check: ({ module, plan }, { isExempt }) => [
    ...staysOn(module as ModuleStep, (plan as Plan).changes, (change) => isExempt(change, ownSwitch)),
    ...Object.entries(module?.unknowns ?? {}).flatMap(([name, sinks]) => noEffect(name, sinks, plan as Plan)),
  ],
};

function staysOn(
  { offSwitch: off, sources = {} }: ModuleStep,
  changes: readonly Change[],
  isExempt: (change: Change) => boolean,
): Breach[] {
  if (!off) return [];
  return changes
    .filter((change) => isManaged(change) && change.after.kind !== "null" && !isExempt(change))
    .map(({ resource, address, key }) => ({
      code: "stays-on",
      resource,
      expected: `no object, since var.${off.variable} is false`,
      observed: `${address} is planned`,
      facts: {
        source: lookup(sources, resource),
        condition: resource.startsWith("module.")
          ? undefined
          : key === undefined
            ? `!can(${resource}.id)`
            : `length(${resource}) == 0`,
      },
    }));
}

function noEffect(name: string, sinks: readonly Sink[], { changes, outputs }: Plan): Breach[] {
  const valuesAt = ({ place, argument }: Sink): (Value | undefined)[] =>
    argument === undefined
      ? [lookup(outputs, place.replace("output.", ""))]
      : changes.filter(({ resource }) => resource === place).map(({ after }) => valueAt(after, [argument]));
  const isKnown = (values: readonly (Value | undefined)[]): boolean =>
    values.length > 0 && values.every((value) => value && isWhollyKnown(value));
  if (!sinks.map(valuesAt).every(isKnown)) return [];
  const places = sinks.map(
    ({ place, argument, source }) =>
      `${source.file}:${source.line}: ${[place, argument ?? []].flat().join(".")} is known`,
  );
  return [
    {
      code: "no-effect",
      resource: `var.${name}`,
      expected: `what reads var.${name} is unknown while the variable is`,
      observed: places.join("\n"),
      facts: { source: sinks[0]?.source },
    },
  ];
}
