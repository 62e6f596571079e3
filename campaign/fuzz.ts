import type { Corpus } from "../corpus/store.js";
import type { Engine } from "../engine/locate.js";
import { providerTitle } from "../engine/providers.js";
import { FEATURES, selectFeatures } from "../model/features.js";
import { VERSION } from "../model/package.js";
import { releaseName } from "../model/release.js";
import { isFailing } from "../model/result.js";
import { Clock } from "./clock.js";
import { Dealer } from "./dealer.js";
import { providersFor } from "./engines.js";
import { Lanes } from "./lanes.js";
import { Ledger } from "./ledger.js";
import { openTarget } from "./open-target.js";
import type { GeneratingOptions } from "./options.js";
import { judgeSettingApart } from "./set-apart.js";
import { violationOf } from "./signature.js";
import type { Tally } from "./tally.js";
import { judgeAlone, type Target } from "./target.js";
import { traitsOf } from "./traits.js";
import { Triage } from "./triage.js";
import { unlessAborted } from "./unless-aborted.js";

/** A larger batch saves processes, but loses more to each panic. The core's cases are small, and panic less. */
const BATCH_SIZE = { core: 200, usual: 100 };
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
  const clock = new Clock(assignment.timeMs, options.signal);
  const { signal, fail } = clock;
  const triage = new Triage(target, ledger, tally, { shrinks: options.shrink ?? true, signal, onError: fail });
  const reporter = setInterval(() => reportProgress(lanes, ledger, triage, tally, options), PROGRESS_MS);

  const isCore = !target.provider && features.every((feature) => FEATURES[feature].core);
  const size = options.batchSize ?? target.batchSize ?? BATCH_SIZE[isCore ? "core" : "usual"];
  const dealer = new Dealer(assignment, size, (judged, number) => {
    tally.count(judged, traitsOf(judged.scenario));
    triage.submit(judged, number);
  });
  const work = async (): Promise<void> => {
    while (clock.isOpen) {
      const numbers = dealer.take();
      if (numbers.length === 0) return;
      const scenarios = numbers.map((number) => target.generate(assignment.seed, number, features));
      dealer.hand(numbers, await judgeSettingApart(target, scenarios, ledger.signatures(), { signal }));
    }
  };
  const jobs = Array.from({ length: assignment.jobs }, work);
  if (assignment.replaysPending) jobs.push(replayPending(target, ledger, signal));
  await Promise.all(jobs.map((job) => unlessAborted(job, signal).catch(fail)));
  dealer.flush();
  await triage.finish();

  clock.end();
  clearInterval(reporter);
  tally.findings.push(...ledger.findings());
  if (clock.errors.length > 0) throw clock.errors[0];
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
    failing: findings.filter(isFailing).length,
    activity: busy > 0 ? `triaging ${busy}` : undefined,
  });
}
