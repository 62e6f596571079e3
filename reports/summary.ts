import type { ModuleCoverage } from "../model/findings/module-coverage.js";
import type { Coverage, ExpressionCoverage, Result } from "../model/findings/result.js";
import { lookup } from "../support/records.js";
import { counted, duration, labelled, percent, type Row, someOf, tally } from "./text.js";

const MAX_REASONS = 3;
const WIDTH = 100;

/** How much a run checked, and of what. */
export function renderSummary(result: Result): string[] {
  return labelled([...runRows(result), ...coverageRows(result.coverage)]);
}

export function runRows(result: Result): Row[] {
  const { cases, seconds, engines, seed, shard, merged, unconfirmed = [], untriaged = [] } = result;
  const { checked, rejected, reasons } = cases;
  const rate = seconds > 0 ? `, ${((checked + rejected) / seconds).toFixed(1)} cases a second` : "";
  return [
    ["engines", engines.join(", ")],
    ["date", result.date && `${result.date.slice(0, 16).replace("T", " ")} UTC`],
    ["flags", flagsOf(result)],
    ["seed", seed],
    ["shard", shard && `${shard.index}/${shard.count}`],
    ["merged", merged ? counted(merged, "result") : undefined],
    ["checked", `${counted(checked, "case")} in ${duration(seconds)}${rate}`],
    ["rejected", [`${rejected} (${percent(rejected, checked + rejected)})`, ...commonest(tally(reasons))].join("\n")],
    ["reached", result.coverage.module && describeReach(result.coverage.module).join("\n")],
    ["unclassified", commonest(tally(result.coverage.unclassified ?? {})).join("\n")],
    ["not alone", unconfirmed.length > 0 ? `failed only in a batch: case ${unconfirmed.join(", ")}` : undefined],
    [
      "cut short",
      untriaged.length > 0 ? `failed, and not confirmed or shrunk in time: case ${untriaged.join(", ")}` : undefined,
    ],
  ];
}

/** What was fuzzed. */
export function targetName({ campaign }: Result): string | undefined {
  if (!campaign) return undefined;
  if (campaign.checkedModules) return `${counted(campaign.checkedModules.length, "module")} in ${campaign.modules}`;
  return campaign.module === null ? campaign.providers.join(", ") || "the engine" : `the module ${campaign.module}`;
}

/** Those that decide which cases run, and what counts as a finding. */
function flagsOf({ campaign, fresh }: Result): string {
  const { cases, features, providers, resources, module, hints, varFiles, failOn, from, against, baseline } =
    campaign ?? {};
  const { modules, changed, source, upgradeFrom, simulate } = campaign ?? {};
  const given = {
    module,
    modules,
    changed,
    source,
    "upgrade-from": upgradeFrom,
    provider: providers,
    resource: resources,
    hints,
    "var-file": varFiles,
    from,
    against,
    baseline,
    "fail-on": failOn,
    cases,
    features: String(features) === "all" ? null : features,
  };
  const flags = Object.entries(given).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => `--${name} ${value}`),
  );
  return [...flags, ...(simulate ? ["--simulate"] : []), ...(fresh ? ["--fresh"] : [])].join(" ");
}

function coverageRows({ features, properties, exemptions = {}, oracle, expressions, pairs = {} }: Coverage): Row[] {
  const tried = Object.keys(pairs).length;
  const share = `${percent(oracle.unspecified, oracle.steps)} of ${counted(oracle.steps, "step")} unspecified`;
  const judging = Object.fromEntries(Object.entries(properties).filter(([, count]) => count > 0));
  return [
    ["traits", fill(tally(features))],
    ["properties", fill(tally(judging))],
    ["exemptions", fill(tally(exemptions))],
    ["oracle", oracle.steps > 0 ? [share, ...commonest(tally(oracle.reasons))].join("\n") : undefined],
    [
      "examples",
      tried > 0 ? `${counted(tried, "pair")} of a rewrite and a place, or of a construct and a mode` : undefined,
    ],
    ["expressions", expressions && describeExpressions(expressions).join("\n")],
  ];
}

export function describeExpressions({ judged, failed, known, unknown, sensitive }: ExpressionCoverage): string[] {
  const all = Object.keys(known).sort();
  const lacking = all.filter((name) => ![known, unknown, sensitive].every((calls) => lookup(calls, name)));
  return [
    `${judged} judged, of which ${percent(failed, judged)} end in an ordinary error`,
    `${all.length - lacking.length} of ${counted(all.length, "function")} called with known, unknown and sensitive arguments${lacking.length > 0 ? `, but not ${someOf(lacking)}` : ""}`,
  ];
}

function commonest(reasons: readonly string[]): string[] {
  const others = reasons.length - MAX_REASONS;
  return [...reasons.slice(0, MAX_REASONS), ...(others > 0 ? [`and ${counted(others, "other reason")}`] : [])];
}

/** As many items to a line as fit. */
export function fill(items: readonly string[]): string {
  return items.reduce((text, item) => {
    const used = text.length - text.lastIndexOf("\n");
    return text === "" ? item : `${text},${used + item.length > WIDTH ? "\n" : " "}${item}`;
  }, "");
}

function describeReach({ blocks, variables }: ModuleCoverage): string[] {
  return Object.entries({ block: blocks, variable: variables }).map(([noun, all]) => {
    const missed = all.filter(({ reached }) => !reached).map(({ address }) => address);
    return `${all.length - missed.length} of ${counted(all.length, noun)}${missed.length > 0 ? `, but not ${someOf(missed)}` : ""}`;
  });
}
