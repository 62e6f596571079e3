import { dropSiblings } from "../../../generators/hinted/relatives.js";
import { FUZZED } from "../../../hints/hint.js";
import type { Violation } from "../../../model/findings/violation.js";
import { type Edit, editResource, inTurn, type Pass } from "../../../model/scenario/edit.js";
import { childExpressions, type Expression, mapChildExpressions, rewrite } from "../../../model/scenario/expression.js";
import { unlessEmpty } from "../../../model/scenario/removal.js";
import type { ProviderScenario } from "../../../model/scenario/scenario.js";
import {
  findResource,
  type ResourceScenario,
  type Sequel,
  sequelsOf,
  withSteps,
} from "../../../model/scenario/scenario.js";
import { schemaOf } from "../../../model/scenario/schemas.js";
import { propertyNamed } from "../../../properties/all.js";
import { noCrash } from "../../../properties/no-crash.js";
import { updatesApply } from "../../../properties/provider/updates-apply.js";
import { lookup, mapValues } from "../../../support/records.js";

/** How many attributes are tried one by one, where a violation names none. */
const MOST_NAMES = 8;

/** Whether only a real provider's sequel can show a violation. */
export function needsSequel(scenario: ResourceScenario, { property }: Violation): boolean {
  return (
    property === updatesApply.name ||
    (propertyNamed(property)?.sequels ?? []).some((one) => sequelsOf(scenario).includes(one))
  );
}

/** The scenario without what comes after a violation, which is quicker to run again. */
export function narrowed(scenario: ResourceScenario, { property, step, path }: Violation): ResourceScenario {
  const isRead = (one: Sequel): boolean =>
    property === noCrash.name ||
    ((propertyNamed(property)?.sequels ?? []).includes(one) && !(path && one === "destroy"));
  const sequels = step === scenario.steps.length - 1 ? unlessEmpty(sequelsOf(scenario).filter(isRead)) : undefined;
  return { ...withSteps(scenario as ProviderScenario, step), sequels };
}

/**
 * Bold cuts that usually lead close to the minimum in one batch: the last step or two, written plainly and
 * without siblings, with the required attributes held still and one other beside them.
 */
export function focusOnAttribute({ property, path }: Violation): Pass {
  return (scenario) => {
    const [previous, last] = [-2, -1].map((at) => findResource(scenario.steps.at(at), FUZZED));
    if (!last) return [];
    const { fields } = schemaOf(scenario, FUZZED).type;
    const isRequired = (name: string): boolean =>
      lookup(fields, name)?.presence === "required" || Boolean(lookup(fields, name)?.minItems);
    const entryOf = (config: Expression | undefined, name: string): Expression | undefined =>
      config && childExpressions(config).find(([key]) => key === name)?.[1];
    const text = (config: Expression | undefined, name: string): string =>
      JSON.stringify(config && entryOf(plain(config), name));
    // Every candidate has the required attributes, so one of them is worth a try of its own only if it changes.
    const changed = Object.keys(fields).filter(
      (name) => (previous || !isRequired(name)) && text(previous?.config, name) !== text(last.config, name),
    );
    const own = path && lookup(fields, String(path[0])) ? [String(path[0])] : undefined;
    const named = own ?? (changed.length > 0 ? changed : Object.keys(fields)).slice(0, MOST_NAMES);

    const keeping =
      (kept: string | undefined): Edit =>
      (whole) => {
        const edit = editResource(FUZZED, ({ name, type, config }) => ({
          name,
          type,
          config: plain(
            mapChildExpressions(config, (child, key) =>
              key === kept ? child : isRequired(String(key)) ? entryOf(last.config, String(key)) : undefined,
            ),
          ),
        }));
        const schemas = mapValues(whole.schemas, (schema, type) => {
          const left = mapValues(fields, (field, name) => (name === kept || isRequired(name) ? field : undefined));
          return type === FUZZED ? { ...schema, type: { ...schema.type, fields: left } } : schema;
        });
        return edit({ ...dropSiblings(whole), schemas });
      };
    const lastSteps =
      (count: number): Edit =>
      (whole) => ({ ...whole, steps: whole.steps.slice(-count) });
    const withSequels =
      (count: number): Edit =>
      (whole) => ({ ...whole, sequels: count > 0 ? unlessEmpty(sequelsOf(whole).slice(-count)) : undefined });
    // The repair of drift is the last update backwards.
    const backwards: Edit = (whole) => ({ ...whole, steps: whole.steps.toReversed() });
    const forms =
      property === noCrash.name
        ? [inTurn(lastSteps(2), withSequels(0)), inTurn(lastSteps(2), withSequels(0), backwards)]
        : [inTurn(lastSteps(1), withSequels(1)), lastSteps(2)];
    return [
      ...(named.length > 0 ? named : [undefined]).flatMap((name) => forms.map((form) => inTurn(form, keeping(name)))),
      ...(path ? [] : [inTurn(lastSteps(1), keeping(undefined))]),
    ];
  };
}

function plain(config: Expression): Expression {
  return rewrite(config, ({ unknown: _, sensitive: __, generated: ___, ...part }) => part);
}
