import { quote } from "../hcl/syntax.js";
import type { Action, Change } from "../model/trace/trace.js";
import { equivalent, mismatches } from "../model/values/compare.js";
import type { Path } from "../model/values/path.js";
import type { Type } from "../model/values/type.js";
import { valueAt } from "../model/values/value.js";
import { departuresFromConfig } from "../oracle/configured.js";
import { type Expectation, isSame } from "../oracle/expect.js";
import { lookup } from "../support/records.js";
import { changeShowing, jsonSign, plannedAs } from "./detection/detection.js";
import { type Breach, breachAt, type Concern, type Property } from "./property.js";
import { clause, comesOrGoes, hclHas, not } from "./shared/clauses.js";
import { CONTRACT, LIFECYCLE } from "./shared/sources.js";
import { isPlanned, leading } from "./shared/words.js";

const LOST = "a change is lost";

/** The symptom has two sides, and most defects only one. */
const sideOf = (isLost: boolean): string[] => [isLost ? LOST : "a change is not called for"];

const isAboutAction: Concern = ({ violation }) => violation?.facts?.action !== undefined;
const ignores = hclHas(/ignore_changes/);
const imports = hclHas(/^import \{/m);
const generates = hclHas(/-generate-config-out/);

/** The planned action and values are those that the documentation calls for. */
export const matchesOracle: Property = {
  name: "matches-oracle",
  severity: ({ facts, circumstances }) =>
    ["replace", "delete"].includes(facts?.action ?? "") || circumstances?.includes(LOST) ? "destroys" : "misleads",
  needsScenario: true,
  sides: leading("it is planned to be ", "it is planned to be "),
  detect(violation, { plan }) {
    const [change, action] = [changeShowing(violation, plan?.changes), violation.facts?.action];
    return (
      change &&
      jsonSign("plan", change, violation, action ? `local.action == ${quote(action)}` : plannedAs(violation.observed))
    );
  },
  kinds: {
    differs: { symptom: "the plan is not what the configuration calls for" },
  },
  rule: [
    clause(
      "By the page on the `plan` command, a plan proposes the actions that make the remote objects match the configuration.",
      isAboutAction,
    ),
    clause(
      `By ${CONTRACT}, the planned value of a configured attribute is the configured one or the prior one.`,
      not(isAboutAction),
    ),
    clause(`By ${LIFECYCLE}, \`ignore_changes\` keeps only what it names.`, ignores),
    clause(
      "Beyond that page, planfuzz expects that an ignored key of a map stays present or absent.",
      ignores,
      comesOrGoes,
    ),
    clause(
      `By ${LIFECYCLE}, \`replace_triggered_by\` replaces an object when what it names changes, and only then.`,
      hclHas(/replace_triggered_by/),
      isAboutAction,
    ),
    clause("The option `-replace` replaces each object that it names.", hclHas(/-replace=/), isAboutAction),
    clause("By the page on import, an `import` block imports an object once.", imports, not(generates)),
    clause(
      "Beyond that page, planfuzz expects that an address with only a deposed object still takes an import.",
      imports,
      not(generates),
      hclHas(/deposed/),
    ),
    clause("No page promises it, but planfuzz expects that generated configuration plans no change.", generates),
  ],
  applies: ({ index }, { expectations }) => (expectations[index] ?? []).some(({ action }) => action !== "unspecified"),
  check: ({ index, plan }, { expectations, trace }) => {
    const expected = expectations[index] ?? [];
    const changes = plan?.changes ?? [];
    const strays = changes.filter(
      (change) => expected.some(({ type }) => type === change.type) && !expected.some((one) => isSame(one, change)),
    );
    return [...expected, ...strays.map((stray): Expectation => ({ ...stray, action: "no-op" }))].flatMap((one) => {
      const change = changes.find((candidate) => isSame(candidate, one));
      return compare(one, change, lookup(trace.schemas, one.type)?.type ?? "dynamic");
    });
  },
};

function compare(expectation: Expectation, change: Change | undefined, type: Type): Breach[] {
  if (expectation.action === "unspecified") return [];
  const { resource, config } = expectation;
  const action: Action = change?.action ?? "no-op";
  const isNew = (one: Action): boolean => one === "create" || one === "replace";
  // A new object and an existing one are planned from different configurations.
  if (config && change && change.after.kind !== "null" && isNew(action) === isNew(expectation.action)) {
    const wrong = departuresFromConfig(type, config, change.after).map((path) => ({
      ...breachAt(expectation, path, "differs", config, change.after),
      circumstances: sideOf(!isNew(action) && isUnchanged(change, path)),
    }));
    if (wrong.length > 0) return wrong;
  }
  if (action === expectation.action) return [];
  const differing = change ? mismatches(change.before, change.after, { type }) : [];
  const path = change?.replacePaths[0] ?? differing.find((one) => valueAt(change?.after, one)?.kind !== "unknown");
  return [
    {
      code: "differs",
      resource,
      path: path?.length ? path : undefined,
      circumstances: sideOf(action === "no-op" || (action === "update" && expectation.action === "replace")),
      expected: isPlanned(expectation.action),
      observed: isPlanned(action),
      facts: { address: change?.printedAddress, action },
    },
  ];
}

function isUnchanged({ before, after }: Change, path: Path): boolean {
  const [was, is] = [valueAt(before, path), valueAt(after, path)];
  return was && is ? equivalent(was, is) : was === is;
}
