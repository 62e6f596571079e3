import { moduleTraits } from "../../features/named-traits.js";
import type { Violation } from "../../model/findings/violation.js";
import type { Edit, Pass } from "../../model/scenario/edit.js";
import type { Site } from "../../model/scenario/expression.js";
import {
  childExpressions,
  type Expression,
  mapChildExpressions,
  partsOfExpression,
  rewrite,
  rewriteAt,
  sitesOf,
} from "../../model/scenario/expression.js";
import { configFlaw } from "../../model/scenario/flaws.js";
import type { ModuleScenario } from "../../model/scenario/scenario.js";
import { withSteps } from "../../model/scenario/scenario.js";
import { asMapping, editInputs } from "../../model/scenario/variables.js";
import { isCollection } from "../../model/values/type.js";
import type { Dictionary } from "../../support/records.js";
import { firstOf, lookup, mapValues, uniqueBy } from "../../support/records.js";
import { formOfText } from "../module/forms.js";
import type { Change } from "./changes.js";
import { heldAsIn, inOrderOfChange, ordinaryValues, simplerValues } from "./changes.js";
import type { Shrinking } from "./shrinking.js";
import { dropSteps } from "./structure.js";

type ModulePass = Pass<ModuleScenario>;

/** Most of a module's faults need only the step that shows them, or that and the one before. */
export function focusOnStep({ step }: Violation): ModulePass {
  return () => [step, step - 1].map((from) => (whole) => withSteps(whole, step, from));
}

/** Tries each change at each site, in all steps at once and then in the site's own. */
function atEachSite(changesAt: (site: Site) => Change[]): ModulePass {
  return ({ variables, steps }) => {
    const sites = steps
      .flatMap((inputs, step) => sitesOf(variables, asMapping(inputs)).map((site) => ({ step, site })))
      .sort((a, b) => inOrderOfChange(a.site, b.site));
    return [false, true].flatMap((isAlone) =>
      sites.flatMap(({ step, site }) =>
        changesAt(site).map((change) =>
          editInputs((all) => rewriteAt(all, site.path, change), isAlone ? step : undefined),
        ),
      ),
    );
  };
}

const dropVariables: ModulePass = ({ variables }) => {
  const keeping =
    (isKept: (name: string) => boolean): Edit<ModuleScenario> =>
    (scenario) => {
      const kept = <T>(all: Dictionary<T>): Dictionary<T> =>
        mapValues(all, (one, name) => (isKept(name) ? one : undefined));
      return {
        ...scenario,
        variables: { kind: "object", fields: kept(scenario.variables.fields) },
        steps: scenario.steps.map(kept),
      };
    };
  const optional = Object.keys(variables.fields).filter(
    (name) => lookup(variables.fields, name)?.presence !== "required",
  );
  return [
    // Of many, most can go, and half at a time is quickest.
    ...(optional.length > SHORT
      ? [0, 1].map((half) =>
          keeping((name) => !optional.includes(name) || optional.indexOf(name) < optional.length / 2 === (half === 0)),
        )
      : optional.map((one) => keeping((name) => name === one || !optional.includes(name)))),
    ...optional.map((one) => keeping((name) => name !== one)),
  ];
};

/** Up to this many elements, to take them out one by one is as quick. */
const SHORT = 8;

/** Cuts a long list or map down to a part of it, in every step. */
const cutCollections = atEachSite(({ expression, type }) => {
  const keys = childExpressions(expression).map(([key]) => key);
  if (keys.length <= SHORT || !(isCollection(type) || type === "dynamic")) return [];
  const half = Math.ceil(keys.length / 2);
  const parts = [keys.slice(0, 2), keys.slice(-2), keys.slice(0, half), keys.slice(half)];
  return parts.map((part) => (whole) => {
    const kept = new Set(part);
    return mapChildExpressions(whole, (child, key) => (kept.has(key) ? child : undefined));
  });
});

function partsIn({ steps }: ModuleScenario): Expression[] {
  return steps.map(asMapping).flatMap(partsOfExpression);
}

function everywhere(change: (part: Expression) => Expression): Edit<ModuleScenario> {
  return editInputs((all) => rewrite(all, change));
}

/** Takes an element out of its list in every step, wherever it stands there. */
const dropElements: ModulePass = (scenario) =>
  uniqueBy(partsIn(scenario).flatMap((part) => (part.kind === "sequence" ? part.items : []))).map((element) => {
    const isOther = (item: Expression): boolean => JSON.stringify(item) !== JSON.stringify(element);
    return everywhere((part) => (part.kind === "sequence" ? { ...part, items: part.items.filter(isOther) } : part));
  });

/** Gives awkward text a plain value. Words and such forms as a CIDR block stay, so that a real provider would take the input. */
const plainerText: ModulePass = (scenario) => {
  const texts = uniqueBy(partsIn(scenario).flatMap((part) => (part.kind === "string" ? [part.value] : [])));
  const unused = [..."abcdefgh"].filter((letter) => !texts.includes(letter));
  return texts
    .filter((text) => !/^[a-z][a-z\d]{0,11}$/.test(text) && !formOfText(text))
    .map((text, index) =>
      everywhere((part) =>
        part.kind === "string" && part.value === text ? { ...part, value: unused[index] ?? "z" } : part,
      ),
    );
};

export const leaveBoundaries: ModulePass = atEachSite(ordinaryValues);

const REDUCTIONS: readonly ModulePass[] = [
  dropSteps,
  dropVariables,
  cutCollections,
  dropElements,
  ({ steps }) =>
    steps
      .map(asMapping)
      .flatMap(heldAsIn)
      .map((change) => editInputs(change)),
  atEachSite(() => [() => undefined]),
  atEachSite(simplerValues),
  leaveBoundaries,
  plainerText,
];

export const MODULE_SHRINKING: Shrinking<ModuleScenario> = {
  reductions: REDUCTIONS,
  variants: [],
  removals: REDUCTIONS.toReversed(),
  traits: moduleTraits,
  flaw: ({ variables, steps }) =>
    steps.length === 0 ? "no steps" : firstOf(steps, (inputs) => configFlaw(variables, asMapping(inputs))),
};
