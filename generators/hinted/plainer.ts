import { isDeepStrictEqual } from "node:util";
import { crc32 } from "node:zlib";
import { FUZZED } from "../../hints/hint.js";
import { editResource, editSteps, versionsOf } from "../../model/scenario/edit.js";
import { childExpressions, type Expression, mapChildExpressions, rewrite } from "../../model/scenario/expression.js";
import type { ResourceScenario } from "../../model/scenario/scenario.js";
import { uniqueBy } from "../../support/records.js";
import { isSibling } from "./relatives.js";

/** The same scenario with no sibling and only letters in its strings, and the same with each attribute's own strings back. */
export interface Plainer {
  readonly plain: ResourceScenario;
  readonly oddOnlyIn: ReadonlyMap<string, ResourceScenario>;
}

/** An empty string stays: to refuse one is no fault of quoting. Gives nothing where nothing can be plainer. */
export function plainerValues(
  scenario: ResourceScenario,
  isValid: (one: ResourceScenario) => boolean,
): Plainer | undefined {
  const alone = editSteps((step) => ({ ...step, resources: step.resources.filter((one) => !isSibling(one)) }))(
    scenario,
  );
  const lettered = (part: Expression): Expression =>
    part.kind === "string" && !/^([a-z][a-z0-9]*)?$/.test(part.value)
      ? { ...part, value: `x${crc32(part.value).toString(36)}` }
      : part;
  const plainIn = (names: readonly string[]): ResourceScenario =>
    editResource(FUZZED, (resource) => ({
      ...resource,
      config: mapChildExpressions(resource.config, (child, name) =>
        names.includes(String(name)) ? rewrite(child, lettered) : child,
      ),
    }))(alone);
  const names = uniqueBy(
    versionsOf(scenario, FUZZED).flatMap(({ config }) => childExpressions(config).map(([name]) => String(name))),
  );
  const odd = names.filter((name) => !isDeepStrictEqual(plainIn([name]), alone) && isValid(plainIn([name])));
  if (odd.length === 0 && !scenario.steps.some(({ resources }) => resources.some(isSibling))) return undefined;
  return {
    plain: plainIn(odd),
    oddOnlyIn: new Map(odd.map((name) => [name, plainIn(odd.filter((other) => other !== name))])),
  };
}
