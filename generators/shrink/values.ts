import { DEFINITIONS } from "../../features/features.js";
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
import type { Scenario } from "../../model/scenario/scenario.js";
import { schemaOf } from "../../model/scenario/schemas.js";
import { type Key, keyOf, type Selector } from "../../model/values/path.js";
import { uniqueBy } from "../../support/records.js";

// Passes that leave the schema as it is, and simplify what is written.

type Change = (part: Expression) => Expression | undefined;

/** Tries each change at each site, in all steps at once and then in the site's own. Later sites come first. */
export function atEachSite(changesAt: (site: Site) => Change[]): Pass {
  return (scenario) => {
    const sites = sitesIn(scenario).toSorted(
      (a, b) => a.site.path.length - b.site.path.length || later(a.site, b.site),
    );
    const edits = (only: boolean): Edit[] =>
      sites.flatMap(({ name, step, site }) =>
        changesAt(site).map((change) =>
          editValues(name, (values) => rewriteAt(values, site.path, change), only ? step : undefined),
        ),
      );
    return [...edits(false), ...edits(true)];
  };
}

function later(a: Site, b: Site): number {
  return (Number(b.path.at(-1)) || 0) - (Number(a.path.at(-1)) || 0);
}

function sitesIn(scenario: Scenario): { name: string; step: number; site: Site }[] {
  return resourcesOf(scenario).flatMap(({ name, type }) =>
    valuesOf(scenario, name).flatMap(({ step, values }) =>
      sitesOf(schemaOf(scenario, type).type, values).map((site) => ({ name, step, site })),
    ),
  );
}

const MARKS = DEFINITIONS.flatMap(({ mark }) => mark ?? []);

export const dropAllMarks: Pass = (scenario) =>
  resourcesOf(scenario).flatMap(({ name }) =>
    MARKS.map((mark) => editValues(name, (values) => rewrite(values, (part) => ({ ...part, [mark]: undefined })))),
  );

export const dropValues: Pass = atEachSite(() => [() => undefined]);

export const simplifyValues: Pass = atEachSite(({ expression, type }) => {
  const literal =
    (value: string): Change =>
    (part) => ({ kind: "string", value, sensitive: part.sensitive });
  const changes: (Change | false | undefined)[] = [
    ...MARKS.map((mark) => expression[mark] && ((part: Expression) => ({ ...part, [mark]: undefined }))),
    expression.unknown && ((part) => (part.unknown ? { ...part, unknown: "typed" } : part)),
    (expression.kind === "reference" || expression.kind === "instance-key") && literal("c"),
    expression.kind === "reference" && ((part) => (part.kind === "reference" ? { ...part, via: "first" } : part)),
    expression.kind === "reference" && ((part) => (part.kind === "reference" ? { ...part, attribute: "id" } : part)),
    expression.kind === "null" &&
      (type === "string" || type === "dynamic") &&
      ((part) => (part.kind === "null" ? { ...part, kind: "string", value: "c" } : part)),
    expression.kind === "null" && ((part) => (part.kind === "null" ? { ...part, kind: "mapping", entries: {} } : part)),
    expression.kind === "null" && ((part) => (part.kind === "null" ? { ...part, kind: "sequence", items: [] } : part)),
  ];
  return changes.filter((change) => typeof change === "function");
});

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
