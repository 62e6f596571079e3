import {
  type Edit,
  editIgnores,
  editValues,
  inTurn,
  type Pass,
  resourcesOf,
  valuesOf,
} from "../../model/scenario/edit.js";
import {
  type Expression,
  mapChildExpressions,
  rewrite,
  rewriteAt,
  type Site,
  sitesOf,
} from "../../model/scenario/expression.js";
import type { ResourceScenario } from "../../model/scenario/scenario.js";
import { schemaOf } from "../../model/scenario/schemas.js";
import { type Key, keyOf, type Selector } from "../../model/values/path.js";
import { uniqueBy } from "../../support/records.js";
import type { Change } from "./changes.js";
import { inOrderOfChange, MARKS, simplerValues } from "./changes.js";

// Passes that leave the schema as it is, and simplify what is written.

/** Tries each change at each site, in all steps at once and then in the site's own. Later sites come first. */
export function atEachSite(changesAt: (site: Site) => Change[]): Pass {
  return (scenario) => {
    const sites = sitesIn(scenario).toSorted((a, b) => inOrderOfChange(a.site, b.site));
    const edits = (only: boolean): Edit[] =>
      sites.flatMap(({ name, step, site }) =>
        changesAt(site).map((change) =>
          editValues(name, (values) => rewriteAt(values, site.path, change), only ? step : undefined),
        ),
      );
    return [...edits(false), ...edits(true)];
  };
}

function sitesIn(scenario: ResourceScenario): { name: string; step: number; site: Site }[] {
  return resourcesOf(scenario).flatMap(({ name, type }) =>
    valuesOf(scenario, name).flatMap(({ step, values }) =>
      sitesOf(schemaOf(scenario, type).type, values).map((site) => ({ name, step, site })),
    ),
  );
}

export const dropAllMarks: Pass = (scenario) =>
  resourcesOf(scenario).flatMap(({ name }) =>
    MARKS.map((mark) => editValues(name, (values) => rewrite(values, (part) => ({ ...part, [mark]: undefined })))),
  );

export const dropValues: Pass = atEachSite(() => [() => undefined]);

export const simplifyValues: Pass = atEachSite(simplerValues);

/** Gives a string or a number a plainer value, wherever it stands. */
export const simplifyLiterals: Pass = (scenario) => {
  const literals = sitesIn(scenario).flatMap(({ site: { expression } }) =>
    expression.kind === "string" || expression.kind === "number"
      ? [{ kind: expression.kind, value: expression.value }]
      : [],
  );
  const odd = uniqueBy(literals).filter(({ kind, value }) => !(kind === "string" ? /^[a-z]$/ : /^\d$/).test(value));
  const unused = (kind: string): string[] =>
    [...(kind === "string" ? "abcdefgh" : "1234567")].filter((one) => !literals.some(({ value }) => value === one));
  return odd.map(({ kind, value }, index) => {
    const plainer = unused(kind)[index] ?? (kind === "string" ? "z" : "9");
    const change = (part: Expression): Expression =>
      part.kind === kind && part.value === value ? { ...part, value: plainer } : part;
    return inTurn(...resourcesOf(scenario).map(({ name }) => editValues(name, (values) => rewrite(values, change))));
  });
};

export const simplifyKeys: Pass = (scenario) => {
  const keys = sitesIn(scenario).flatMap(({ name, site: { path, field } }) =>
    field ? [] : [{ name, key: path.at(-1) }],
  );
  const odd = uniqueBy(keys).filter(({ key }) => typeof key === "string" && !/^[a-z]$/.test(key));
  return odd.map(({ name, key }, index) => {
    const plainer = "pqrstuvw"[index % 8] ?? "p";
    const rename = (at: Key): string => (at === key ? plainer : String(at));
    const inPart = (part: Expression): Expression =>
      part.kind === "mapping"
        ? {
            ...part,
            entries: Object.fromEntries(Object.entries(part.entries).map(([at, entry]) => [rename(at), entry])),
          }
        : part;
    const inSelector = (selector: Selector, depth: number): Selector =>
      depth === 0 || keyOf(selector) !== key ? selector : typeof selector === "string" ? plainer : { key: plainer };
    return inTurn(
      editValues(name, (values) => mapChildExpressions(values, (child) => rewrite(child, inPart))),
      editIgnores(name, (path) => path.map(inSelector)),
    );
  });
};

/** Takes the first element off every list at a place, and moves the ignored indexes down with the rest. */
export const shiftLists: Pass = (scenario) =>
  uniqueBy(
    sitesIn(scenario).flatMap(({ name, site: { path } }) =>
      path.at(-1) === 1 ? [{ name, list: path.slice(0, -1) }] : [],
    ),
  ).map(({ name, list }) => {
    const shift = (selector: Selector, depth: number): Selector => {
      const index = Number(keyOf(selector));
      if (depth !== list.length || !(index > 0)) return selector;
      return typeof selector === "number" ? index - 1 : { key: String(index - 1) };
    };
    return inTurn(
      editValues(name, (values) => rewriteAt(values, [...list, 0], () => undefined)),
      editIgnores(name, (path) => (path[0] === list[0] ? path.map(shift) : path)),
    );
  });
