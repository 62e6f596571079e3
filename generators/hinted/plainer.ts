import { isDeepStrictEqual } from "node:util";
import { crc32 } from "node:zlib";
import { FUZZED } from "../../hints/hint.js";
import { editResource, versionsOf } from "../../model/scenario/edit.js";
import { childExpressions, type Expression, mapChildExpressions, rewrite } from "../../model/scenario/expression.js";
import type { ResourceScenario } from "../../model/scenario/scenario.js";
import { uniqueBy } from "../../support/records.js";
import { dropSiblings, isSibling } from "./relatives.js";

/** A scenario less one thing that may have made it fail: the odd strings of an `attribute`, or else its siblings. */
export interface Plainer {
  readonly scenario: ResourceScenario;
  readonly attribute?: string;
}

export function withoutSiblings(scenario: ResourceScenario): Plainer[] {
  return scenario.steps.some(({ resources }) => resources.some(isSibling))
    ? [{ scenario: dropSiblings(scenario) }]
    : [];
}

/** Each has only letters and digits in one attribute. An empty string stays: to refuse one is no fault of quoting. */
export function withPlainerValues(scenario: ResourceScenario): Plainer[] {
  const alone = dropSiblings(scenario);
  const lettered = (part: Expression): Expression =>
    part.kind === "string" && !/^([a-z][a-z0-9]*)?$/.test(part.value)
      ? { ...part, value: `x${crc32(part.value).toString(36)}` }
      : part;
  const plainIn = (attribute: string): ResourceScenario =>
    editResource(FUZZED, (resource) => ({
      ...resource,
      config: mapChildExpressions(resource.config, (child, name) =>
        name === attribute ? rewrite(child, lettered) : child,
      ),
    }))(alone);
  return uniqueBy(
    versionsOf(scenario, FUZZED).flatMap(({ config }) => childExpressions(config).map(([name]) => String(name))),
  )
    .map((attribute) => ({ attribute, scenario: plainIn(attribute) }))
    .filter((one) => !isDeepStrictEqual(one.scenario, alone));
}
