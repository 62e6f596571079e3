import { InvalidArgumentError, Option } from "commander";
import parseDuration from "parse-duration";
import { MAX_SHARDS } from "../corpus/result-format.js";
import { requireCorpus } from "../corpus/store.js";
import type { Shard } from "../model/findings/result.js";
import type { PropertyName } from "../model/findings/violation.js";
import { noticeNames } from "../properties/all.js";
import { targetFlags } from "./target-flags.js";

/** Node's timers fire at once when set for longer than 2^31 ms. */
const MAX_DAYS = 24;

/** The flags that several commands share. Each call gives a new one, as commander needs. */
export const shared = {
  engine: (): Option =>
    new Option("--engine <engine>", "a path, a name on PATH, or a release such as tofu@1.11.5 (repeatable)").argParser(
      (text: string, earlier: readonly string[] = []) => [...earlier, text],
    ),
  features: (): Option =>
    new Option("--features <names>", "feature names with commas between, core or all (default: all)").argParser(list),
  failOn: (): Option =>
    new Option("--fail-on <notice>", `count as a finding: ${noticeNames.join(", ")}`).argParser(notices),
  noShrink: (): Option => new Option("--no-shrink", "report findings as generated, and don't store them"),
  fresh: (): Option => new Option("--fresh", "treat no defect as known"),
  timeout: (): Option =>
    new Option(
      "--timeout <duration>",
      "the limit for one engine command (default: 2m, or 1h with --allow-real)",
    ).argParser(milliseconds),
  corpus: (): Option => shared.corpusToStart().argParser(existingCorpus),
  /** For `run`, which makes the folder if it is not there. */
  corpusToStart: (): Option =>
    new Option("--corpus <dir>", "the folder that keeps findings (default: corpus/cases)").argParser(nonEmpty),
  out: (): Option =>
    new Option("--out <dir>", "write reports, new corpus files and issue drafts there").argParser(nonEmpty),
  includeSensitive: (): Option =>
    new Option("--include-sensitive", "keep the details of sensitive-hidden findings in reports and CI logs"),
  json: (): Option => new Option("--json", "print JSON, and nothing else, on standard output"),
};

/** The flags of the commands that generate cases. */
export function generating(corpus: Option): Option[] {
  const { engine, features, failOn, noShrink, fresh, timeout } = shared;
  return [
    engine(),
    ...targetFlags(),
    new Option("--jobs <count>", "engine processes at once (default: the number of cores)").argParser(
      wholeNumberFrom(1),
    ),
    new Option("--batch-size <count>", "the most cases that share an engine process (default: 20 to 200)").argParser(
      wholeNumberFrom(1),
    ),
    features(),
    failOn(),
    noShrink(),
    fresh(),
    timeout(),
    corpus,
    ...reporting(),
  ];
}

/** The flags of the commands that give a result. */
export function reporting(): Option[] {
  return [shared.out(), shared.includeSensitive(), shared.json()];
}

export const oneEngine = (purpose: string): Option =>
  new Option("--engine <engine>", `a path, a name on PATH, or a release such as tofu@1.11.5 (${purpose})`).argParser(
    nonEmpty,
  );

export function nonEmpty(text: string): string {
  if (text === "") throw new InvalidArgumentError("It can't be empty.");
  return text;
}

function existingCorpus(text: string): string {
  requireCorpus(nonEmpty(text));
  return text;
}

export function wholeNumberFrom(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
  };
}

export function shardOf(text: string): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count && count <= MAX_SHARDS) return { index, count };
  throw new InvalidArgumentError(`Give a shard from 1/N to N/N, such as 2/4. The most shards is ${MAX_SHARDS}.`);
}

export function milliseconds(text: string): number {
  // The library takes a bare number for milliseconds and skips what it can't read, so each part is checked.
  const parts = text.split(/(?<=[a-z])\s*(?=\d)/i);
  const isWellFormed = parts.every((part) => /^\d+(\.\d+)? ?[a-z]+$/i.test(part) && parseDuration(part) !== null);
  const total = isWellFormed ? Math.ceil(parseDuration(text) ?? 0) : 0;
  if (total <= 0) throw new InvalidArgumentError("Give a positive duration with a unit, such as 30s, 10m or 1h30m.");
  if (total > MAX_DAYS * 86_400_000) throw new InvalidArgumentError(`The most is ${MAX_DAYS} days.`);
  return total;
}

function list(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(",").map((name) => nonEmpty(name.trim()))];
}

function notices(text: string, earlier: readonly PropertyName[] = []): PropertyName[] {
  const named = list(text).map((name) => {
    const notice = noticeNames.find((each) => each === name);
    if (!notice) throw new InvalidArgumentError(`Only a notice can be named: ${noticeNames.join(", ")}.`);
    return notice;
  });
  return [...earlier, ...named];
}
