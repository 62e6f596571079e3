import type { Corpus } from "../corpus/store.js";
import type { WorkspacePool } from "../engine/batch/workspace-pool.js";
import type { Engine } from "../engine/install/locate.js";
import { providerTitle } from "../engine/install/providers.js";
import { type Feature, selectFeatures } from "../features/features.js";
import type { Shortfall } from "../model/findings/decision.js";
import type { Signature } from "../model/findings/finding.js";
import { isFailing } from "../model/findings/result.js";
import type { Violation } from "../model/findings/violation.js";
import { releaseName } from "../model/release.js";
import type { Scenario } from "../model/scenario/scenario.js";
import { VERSION } from "../support/package.js";
import { unlessAborted } from "../support/unless-aborted.js";
import { openTarget } from "../targets/pick.js";
import type { CaseResult } from "../targets/run-cases.js";
import type { Target } from "../targets/target.js";
import { KnownDefects } from "../triage/known/known-defects.js";
import { isSampled } from "../triage/known/verifier.js";
import { Triage } from "../triage/triage.js";
import { EngineTally } from "./engine-tally.js";
import { providersFor, withPool } from "./engines.js";
import type { GeneratingOptions } from "./options.js";
import { runStored, TRIES } from "./run-stored.js";
import { CaseQueue } from "./scheduling/case-queue.js";
import { Clock } from "./scheduling/clock.js";
import { judgeSettingApart } from "./scheduling/set-apart.js";
import type { Tally } from "./tally.js";

const PROGRESS_MS = 500;
/** A batch costs its commands however few cases it has, so a smaller one is not begun for lack of time. */
const SMALLEST_BATCH = 10;
const LONGEST_CASE_MS = 3000;

/** What one engine is to do. */
export interface Assignment {
  readonly seed: string;
  /** The first case, and the one after the last. */
  readonly from: number;
  readonly to: number;
  readonly timeMs?: number;
  readonly jobs: number;
  readonly corpus: Corpus;
  /** Whether findings that are not accepted yet are replayed, so that they fail this run too. */
  readonly replaysPending: boolean;
  /** Set for a run, which should reach all of its target, as opposed to the replay of a case. */
  readonly isRun?: true;
  /** How many cases the run should reach, where `--cases` says. */
  readonly asked?: number;
}

/** Generates, runs and triages cases on each engine in turn, and adds what it finds to the tally. */
export async function fuzzEach(
  engines: readonly Engine[],
  assignment: Assignment,
  options: GeneratingOptions,
  tally: Tally,
): Promise<void> {
  const providers = await providersFor(options.providers, options, tally);
  for (const engine of engines) {
    await withPool(engine, { ...options, jobs: assignment.jobs }, tally, async (pool) => {
      const started = performance.now();
      const target = await openTarget(pool, providers, { ...options, generates: true });
      // Reading and learning count, unless they would leave no time to fuzz.
      const { timeMs } = assignment;
      const left = timeMs && Math.max(timeMs / 2, timeMs - (performance.now() - started));
      return fuzz(pool, target, { ...assignment, timeMs: left }, options, tally);
    });
    const unreached = options.signal?.aborted ? engines.slice(engines.indexOf(engine) + 1) : [];
    tally.shortfalls.push(
      ...unreached.map(
        ({ release }): Shortfall => ({
          level: "error",
          sentence: `The run ended before it came to ${releaseName(release)}.`,
        }),
      ),
    );
    if (unreached.length > 0) return;
  }
}

async function fuzz(
  pool: WorkspacePool,
  target: Target,
  assignment: Assignment,
  options: GeneratingOptions,
  tally: Tally,
): Promise<void> {
  const featuresOf = ({ engine }: WorkspacePool): Feature[] =>
    selectFeatures(options.features ?? ["all"], engine.release);
  const features = featuresOf(pool).filter((feature) => featuresOf(pool.against ?? pool).includes(feature));
  const defects = knownDefectsFor(pool, target, assignment, options);
  const counts = new EngineTally(tally, target, pool.engine.release, replayerOf(pool, target, assignment, options));
  counts.noteFeatures(options.features ?? [], features);
  const clock = new Clock(assignment.timeMs, options.signal);
  const { signal, fail } = clock;
  const shrinks = (violation: Violation): boolean => (options.shrink ?? true) && !tally.isNotice(violation);
  const size = options.batchSize ?? target.batchSize(features);
  const verifies = (number: number): boolean => !assignment.isRun || isSampled(number, target.batchSize());
  const triage = new Triage(target, defects, { shrinks, verifies, batchSize: size, signal, onError: fail });
  const reporter = setInterval(() => reportProgress(pool, defects, triage, tally, options), PROGRESS_MS);

  const queue = new CaseQueue<{ judged: CaseResult[]; batch: Scenario[] }>(
    assignment,
    size,
    ({ judged, batch }, number) => {
      counts.count(judged, number);
      for (const part of judged) triage.submit(part, number, batch);
    },
  );
  const work = async (): Promise<void> => {
    // A batch that is cut off is lost, so each is only as large as the time allows at the pace of the last.
    for (let msPerCase = 1; clock.fuzzingMs / msPerCase >= Math.min(size, SMALLEST_BATCH); ) {
      const numbers = queue.take(Math.floor(clock.fuzzingMs / msPerCase));
      if (numbers.length === 0) return;
      const started = performance.now();
      const scenarios = await Promise.all(numbers.map((number) => target.generate(assignment.seed, number, features)));
      // A run must check something, so its first batch may go on into the reserve.
      const own = numbers[0] === assignment.from ? signal : clock.fuzzingSignal;
      const batch = scenarios.flat();
      const results = await unlessAborted(judgeSettingApart(target, batch, defects.signatures(), { signal: own }), own);
      if (!results) return;
      // A single case loses little if it is cut off, and may have spent its time waiting for triage.
      msPerCase = Math.min(
        (performance.now() - started) / numbers.length,
        size === 1 ? LONGEST_CASE_MS : Number.POSITIVE_INFINITY,
      );
      queue.finish(
        numbers,
        scenarios.map(({ length }) => ({ judged: results.splice(0, length), batch })),
      );
      // Triage goes first among single cases anyway.
      if (clock.isClosing && size > 1) await triage.finish();
    }
  };
  const replaying = assignment.replaysPending ? replayPending(target, defects, signal).catch(fail) : undefined;
  // A hit is matched with a pending defect only once it is known whether the baseline has that.
  if (target.hasBaseline) await replaying;
  await Promise.all([replaying, ...Array.from({ length: assignment.jobs }, () => work().catch(fail))]);
  queue.flush();
  await triage.finish();

  clock.end();
  clearInterval(reporter);
  counts.close(triage);
  tally.findings.push(...defects.findings());
  tally.gone.push(...defects.gone());
  if (clock.errors.length > 0) throw clock.errors[0];
  tally.expressions.expect((await target.functions?.(features)) ?? []);
  if (assignment.isRun && !options.signal?.aborted) counts.noteUnreached(queue.unfinished, assignment.asked);
}

function knownDefectsFor(
  pool: WorkspacePool,
  target: Target,
  assignment: Assignment,
  options: GeneratingOptions,
): KnownDefects {
  const { release, spec } = pool.engine;
  const { provider, flags } = target;
  const { seed, corpus } = assignment;
  const { features = ["all"], fresh = false } = options;
  const engine = releaseName(release);
  return new KnownDefects({
    release,
    provider,
    flags: ["--engine", spec, ...flags],
    corpus,
    fresh,
    module: target.module,
    isOwn: (defect) => target.disowns?.(defect) === undefined,
    originOf: (number) => ({
      seed,
      case: number,
      engine,
      provider: provider && providerTitle(provider),
      features,
      version: VERSION,
    }),
    replayOf: replayerOf(pool, target, assignment, options),
  });
}

/** Gives the arguments that run a case again. */
function replayerOf(
  { engine }: WorkspacePool,
  { flags }: Target,
  { seed }: Assignment,
  { features = ["all"], corpus, failOn = [] }: GeneratingOptions,
): (number: number) => string[] {
  return (number) => [
    ...["replay", "--seed", seed, "--case", String(number), "--engine", engine.spec, ...flags],
    ...["--features", features.join(",")],
    ...(corpus ? ["--corpus", corpus] : []),
    ...failOn.flatMap((notice) => ["--fail-on", notice]),
  ];
}

async function replayPending(target: Target, defects: KnownDefects, signal: AbortSignal): Promise<void> {
  for (const defect of defects.pending()) {
    if (defect.witness && target.objection(defect.witness.scenario)) continue;
    // No run of a flaky defect's scenario can show that it is gone, and nor can one that is cut off.
    const options = { tries: TRIES.expected, isKnown: (view: Signature): boolean => defects.knows(view), signal };
    const ran = defect.flaky ? undefined : await unlessAborted(runStored(target, defect, options), signal);
    const { violation, outputs = [], inherited = [] } = ran ?? {};
    if (violation)
      defects.stillShows(defect, { violation, output: outputs[violation.step] }, inherited.includes(violation));
    else if (!ran || ran.other || ran.rejection)
      defects.stillShows(defect, undefined, ran?.other && inherited.includes(ran.other));
    else defects.noLongerShows(defect);
  }
}

function reportProgress(
  pool: WorkspacePool,
  defects: KnownDefects,
  { busy }: Triage,
  tally: Tally,
  options: GeneratingOptions,
): void {
  const findings = [...tally.findings, ...defects.findings()].filter((finding) => !tally.isNotice(finding));
  options.onProgress?.({
    engine: releaseName(pool.engine.release),
    seconds: tally.seconds,
    checked: tally.checked,
    rejected: tally.rejected,
    findings: findings.length,
    failing: findings.filter(isFailing).length,
    activity: busy > 0 ? `triaging ${busy}` : undefined,
  });
}
