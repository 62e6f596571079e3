import { setMaxListeners } from "node:events";
import type { Corpus } from "../corpus/store.js";
import type { Engine } from "../engine/locate.js";
import { providerTitle } from "../engine/providers.js";
import { selectFeatures } from "../model/features.js";
import { VERSION } from "../model/package.js";
import { releaseName } from "../model/release.js";
import { Dealer } from "./dealer.js";
import { providersFor } from "./engines.js";
import { Lanes } from "./lanes.js";
import { Ledger } from "./ledger.js";
import { openTarget } from "./open-target.js";
import type { GeneratingOptions } from "./options.js";
import { violationOf } from "./signature.js";
import type { Tally } from "./tally.js";
import { judgeAlone, type Target } from "./target.js";
import { traitsOf } from "./traits.js";
import { Triage } from "./triage.js";
import { unlessAborted } from "./unless-aborted.js";

const DEFAULT_BATCH_SIZE = 100;
/** A hit that is not shrunk can't be told from a known defect's variant, so shrinking may outlast the time. */
const GRACE = { share: 0.1, leastMs: 30_000 };
const PROGRESS_MS = 500;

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
    const fuzzing = Lanes.with(engine, { ...options, jobs: assignment.jobs }, async (lanes) =>
      fuzz(lanes, await openTarget(lanes, providers, options), assignment, options, tally),
    );
    await unlessAborted(fuzzing, options.signal);
  }
}

async function fuzz(
  lanes: Lanes,
  target: Target,
  assignment: Assignment,
  options: GeneratingOptions,
  tally: Tally,
): Promise<void> {
  const features = selectFeatures(options.features ?? ["all"], lanes.engine.release);
  const ledger = ledgerFor(lanes, target, assignment, options);
  const [fuzzing, everything] = [new AbortController(), new AbortController()];
  setMaxListeners(0, fuzzing.signal, everything.signal);
  const errors: unknown[] = [];
  const end = (): void => {
    fuzzing.abort();
    everything.abort();
  };
  const onError = (error: unknown): void => {
    errors.push(error);
    end();
  };
  const triage = new Triage(target, ledger, tally, {
    shrinks: options.shrink ?? true,
    signal: everything.signal,
    onError,
  });
  const report = (): void => reportProgress(lanes, ledger, triage, tally, options);

  const { timeMs } = assignment;
  const timers = [setInterval(report, PROGRESS_MS)];
  if (timeMs !== undefined) {
    timers.push(setTimeout(() => fuzzing.abort(), timeMs));
    timers.push(setTimeout(end, timeMs + Math.max(timeMs * GRACE.share, GRACE.leastMs)));
  }
  if (options.signal?.aborted) end();
  options.signal?.addEventListener("abort", end);

  const dealer = new Dealer(
    assignment,
    options.batchSize ?? target.batchSize ?? DEFAULT_BATCH_SIZE,
    (judged, number) => {
      tally.count(judged, traitsOf(judged.scenario));
      triage.submit(judged, number);
    },
  );
  const work = async (): Promise<void> => {
    for (let numbers = dealer.take(); numbers.length > 0; numbers = dealer.take()) {
      const scenarios = numbers.map((number) => target.generate(assignment.seed, number, features));
      dealer.hand(numbers, await target.judge(scenarios, { signal: fuzzing.signal }));
    }
  };
  const jobs = Array.from({ length: assignment.jobs }, () => unlessAborted(work(), fuzzing.signal));
  const pending = assignment.replaysPending
    ? unlessAborted(replayPending(target, ledger, everything.signal), everything.signal)
    : undefined;
  await Promise.all([...jobs, pending].map((job) => job?.catch(onError)));
  dealer.flush();
  await triage.finish();

  for (const timer of timers) clearTimeout(timer);
  options.signal?.removeEventListener("abort", end);
  tally.findings.push(...ledger.findings());
  if (errors.length > 0) throw errors[0];
}

function ledgerFor(
  { engine: { release, spec } }: Lanes,
  { provider, flags }: Target,
  { seed, corpus }: Assignment,
  options: GeneratingOptions,
): Ledger {
  const { features = ["all"], fresh = false, failOn = [] } = options;
  const engine = releaseName(release);
  return new Ledger({
    release,
    provider,
    flags: ["--engine", spec, ...flags],
    corpus,
    fresh,
    originOf: (number) => ({
      seed,
      case: number,
      engine,
      provider: provider && providerTitle(provider),
      features,
      version: VERSION,
    }),
    replayOf: (number) => [
      ...[
        "replay",
        "--seed",
        seed,
        "--case",
        String(number),
        "--engine",
        spec,
        ...flags,
        "--features",
        features.join(","),
      ],
      ...(options.corpus ? ["--corpus", options.corpus] : []),
      ...failOn.flatMap((notice) => ["--fail-on", notice]),
    ],
  });
}

async function replayPending(target: Target, ledger: Ledger, signal: AbortSignal): Promise<void> {
  for (const defect of ledger.pending()) {
    if (defect.witness && target.objection(defect.witness.scenario)) continue;
    // One run of a flaky defect's scenario can't show that it is gone.
    const judged = defect.witness && !defect.flaky && (await judgeAlone(target, defect.witness.scenario, { signal }));
    if (!judged || violationOf(defect, judged.violations)) ledger.stillShows(defect);
  }
}

function reportProgress(
  lanes: Lanes,
  ledger: Ledger,
  { busy }: Triage,
  tally: Tally,
  options: GeneratingOptions,
): void {
  const findings = [...tally.findings, ...ledger.findings()].filter((finding) => !tally.isNotice(finding));
  options.onProgress?.({
    engine: releaseName(lanes.engine.release),
    seconds: tally.seconds,
    checked: tally.checked,
    rejected: tally.rejected,
    findings: findings.length,
    failing: findings.filter(({ status }) => status !== "known").length,
    activity: busy > 0 ? `triaging ${busy}` : undefined,
  });
}
