import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
import PQueue from "p-queue";
import { predatesRecord, releaseFor, statusOn } from "../corpus/status.js";
import { Corpus, readDefects, requireCorpus, requireWritableCorpus, type Stored } from "../corpus/store.js";
import type { WorkspacePool } from "../engine/batch/workspace-pool.js";
import type { Engine } from "../engine/install/locate.js";
import { type Provider, providerTitle } from "../engine/install/providers.js";
import type { Defect, Signature, Status } from "../model/findings/finding.js";
import type { Finding, Replayed, Result } from "../model/findings/result.js";
import { releaseName, type Versioned } from "../model/release.js";
import { noticeNames } from "../properties/all.js";
import { inBrief } from "../reports/in-words.js";
import { InputError } from "../support/errors.js";
import { FileTargets } from "../targets/file-targets.js";
import { checkTarget } from "../targets/flags.js";
import { blameOf, describeScenario, traitsOf } from "../targets/pick.js";
import type { Target } from "../targets/target.js";
import { evidenceOf } from "../triage/known/defect-record.js";
import { bestFit, viewsOf } from "../triage/signatures/signature.js";
import { tallyFor } from "./check-options.js";
import { enginesFor, providersFor, withPool } from "./engines.js";
import { fuzzEach } from "./fuzz.js";
import type { CorpusOptions, ReplayCaseOptions } from "./options.js";
import { orPartial } from "./or-partial.js";
import { runStored, TRIES } from "./run-stored.js";
import { shortfallsOfFile } from "./shortfalls.js";
import type { Tally } from "./tally.js";

/** Generates one case of a seed, and treats it as a run would. */
export async function replayCase(options: ReplayCaseOptions): Promise<Result> {
  const tally = tallyFor(options);
  const { seed, case: from } = options;
  if (seed === undefined || from === undefined) throw new InputError("the options seed and case are both needed");
  checkTarget(options);
  requireCorpus(options.corpus);
  const corpus = await Corpus.open(options.corpus);
  if (options.shrink !== false) requireWritableCorpus(options.corpus);
  const assignment = { seed, from, to: from + 1, jobs: 1, corpus, replaysPending: false };
  const engines = await enginesFor(options, tally);
  const result = (): Result => ({ ...tally.result(seed), failsOn: "any" });
  return orPartial(options, result, () => fuzzEach(engines, assignment, options, tally));
}

/** Runs the scenario of a corpus file, of each one in a folder, or of the whole corpus. Nothing is written. */
export async function replayFiles(fileOrDir: string | undefined, options: CorpusOptions = {}): Promise<Result> {
  const tally = tallyFor(options);
  requireCorpus(options.corpus);
  const named = fileOrDir === undefined ? undefined : await readDefects(fileOrDir);
  const isOneFile = fileOrDir !== undefined && !statSync(fileOrDir).isDirectory();
  const corpus = await Corpus.open(options.corpus);
  const engines = await enginesFor(options, tally);
  const providers = await providersFor(options.providers, options, tally);
  const replayed: Replayed[] = [];
  const replayAll = async (pool: WorkspacePool): Promise<void> => {
    const { engine } = pool;
    const install = (spec: string): Promise<Provider[]> => providersFor([spec], options, tally);
    const targets = new FileTargets(pool, options, providers, install, named?.length !== 1);
    const replayStored = async (stored: Stored): Promise<void> => {
      const { id, witness } = stored.defect;
      const place = { id, file: stored.file, engine: releaseName(engine.release) };
      const target = witness && (await targets.find(stored.defect, witness.scenario));
      if (typeof target === "string" && named?.length === 1)
        throw new InputError(`${stored.file} can't run: ${target}`);
      const { defect } = corpus.find(id) ?? stored;
      const provider = typeof target === "object" ? target.provider : undefined;
      const release = releaseFor(defect, engine.release, provider);
      const status = options.fresh ? undefined : statusOn(defect, release);
      const { isUnexplained, ...ending }: Ending =
        typeof target === "string"
          ? { outcome: "no-target", reason: target }
          : await replayOne({ engine, target, tally, corpus, signal: options.signal }, stored, status);
      // A duplicate is one form of its defect, and need not show wherever the defect does.
      const record = stored.defect.duplicateOf ? stored.defect : defect;
      const recorded = predatesRecord(record, release) ? undefined : status;
      const entry = { ...place, provider: provider && providerTitle(provider), ...ending, recorded };
      replayed.push(entry);
      const hasRelapsed = isUnexplained === true && statusOn(defect, release) === "fixed";
      tally.shortfalls.push(
        ...shortfallsOfFile(
          entry,
          isOneFile || hasRelapsed || (isUnaccepted(defect, release) && !targets.disowned.has(stored.defect)),
        ),
      );
    };
    const queue = new PQueue({ concurrency: pool.jobs });
    await queue.addAll((named ?? corpus.files()).map((stored) => () => replayStored(stored))).finally(() => {
      queue.clear();
      return queue.onIdle();
    });
  };
  // Files end in any order.
  const byFile = <T extends Pick<Finding, "engine" | "file">>(all: readonly T[]): T[] =>
    all.toSorted(
      (a, b) =>
        tally.engines.indexOf(a.engine) - tally.engines.indexOf(b.engine) || (String(a.file) < String(b.file) ? -1 : 1),
    );
  const result = (): Result => {
    const found = tally.result(null);
    return {
      ...found,
      findings: byFile(found.findings),
      replayed: byFile(replayed),
      failsOn: isOneFile ? "violated" : undefined,
    };
  };
  return orPartial(options, result, async () => {
    for (const engine of engines)
      await withPool(engine, { ...options, jobs: options.jobs ?? availableParallelism() }, tally, replayAll);
  });
}

/** A file that can't run may have no release to go by. It then counts if it is new on any. */
function isUnaccepted(defect: Defect, release: Versioned): boolean {
  const status = statusOn(defect, release);
  return status === undefined ? defect.statuses.some((range) => range.status === "new") : status === "new";
}

interface Ending extends Pick<Replayed, "outcome" | "reason"> {
  /** It failed in a way that no known defect explains. */
  readonly isUnexplained?: boolean;
}

interface Replaying {
  readonly engine: Engine;
  /** A file with no scenario has none. */
  readonly target: Target | undefined;
  readonly tally: Tally;
  readonly corpus: Corpus;
  readonly signal?: AbortSignal;
}

async function replayOne(
  { engine, target, tally, corpus, signal }: Replaying,
  { defect, file }: Stored,
  recorded: Status | undefined,
): Promise<Ending> {
  const { id, property, summary, note, severity, upstream, flaky } = defect;
  const tries = flaky ? TRIES.flaky : recorded === "known" || recorded === "new" ? TRIES.expected : 1;
  const known = corpus
    .all()
    .map((stored) => stored.defect)
    .filter((one) => statusOn(one, releaseFor(one, engine.release, target?.provider)) === "known");
  const isKnown = (view: Signature): boolean => bestFit(known, view) !== undefined;
  const judged = target && (await runStored(target, defect, { tries, isKnown, signal }));
  if (!target || !judged) return { outcome: "no-scenario" };
  const { scenario, violation } = judged;
  tally.count(judged, traitsOf(scenario));
  if (!violation) {
    const other =
      judged.other ?? judged.violations.find((one) => noticeNames.includes(one.property) && !tally.isNotice(one));
    if (other)
      return {
        outcome: "fails-differently",
        reason: inBrief(other),
        isUnexplained: !viewsOf(scenario, other).some(isKnown),
      };
    return judged.rejection ? { outcome: "rejected", reason: judged.rejection.summary } : { outcome: "held" };
  }

  const unaccepted = judged.inherited?.includes(violation) ? "inherited" : recorded === "fixed" ? "regression" : "new";
  const status = recorded === "known" ? recorded : unaccepted;
  const named = { id, property, engine: releaseName(engine.release), ...blameOf(defect, target.provider), summary };
  const witness = {
    scenario,
    violation,
    others: defect.witness?.others,
    hcl: describeScenario(scenario),
    output: judged.outputs[violation.step],
  };
  const reproduce = ["replay", file, "--engine", engine.spec, ...target.flags];
  tally.findings.push({
    ...named,
    status,
    hits: 1,
    case: null,
    file,
    flaky,
    note,
    upstream,
    ...evidenceOf({ severity, witness }),
    reproduce,
  });
  return { outcome: "violated" };
}
