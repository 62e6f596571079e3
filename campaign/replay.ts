import { predatesRecord, statusOn } from "../corpus/status.js";
import { Corpus, readDefects, type Stored } from "../corpus/store.js";
import { writeScenario } from "../hcl/write-scenario.js";
import type { Status } from "../model/finding.js";
import { releaseName } from "../model/release.js";
import type { Replayed, Result } from "../model/result.js";
import { enginesFor } from "./engines.js";
import { fuzz } from "./fuzz.js";
import { type Judged, Lanes } from "./lanes.js";
import type { CorpusOptions, ReplayCaseOptions } from "./options.js";
import { violationOf } from "./signature.js";
import { Tally } from "./tally.js";
import { traitsOf } from "./traits.js";
import { unlessAborted } from "./unless-aborted.js";

/** How often a flaky defect's scenario runs before it counts as holding. */
export const FLAKY_TRIES = 8;

/** Generates one case of a seed, and treats it as a run would. */
export async function replayCase(options: ReplayCaseOptions): Promise<Result> {
  const { seed, case: from, timeoutMs } = options;
  const tally = new Tally(options.failOn);
  const corpus = await Corpus.open(options.corpus);
  const assignment = { seed, from, to: from + 1, jobs: 1, corpus, replaysPending: false };
  for (const engine of await enginesFor(options, tally)) {
    await Lanes.with(engine, { timeoutMs }, (lanes) => fuzz(lanes, assignment, options, tally));
  }
  return tally.result(seed);
}

/** Runs the scenario of a corpus file, of each one in a folder, or of the whole corpus. Nothing is written. */
export async function replayFiles(fileOrDir: string | undefined, options: CorpusOptions = {}): Promise<Result> {
  const tally = new Tally(options.failOn);
  const named = fileOrDir === undefined ? undefined : await readDefects(fileOrDir);
  const corpus = await Corpus.open(options.corpus);
  const replayed: Replayed[] = [];
  for (const engine of await enginesFor(options, tally)) {
    const replayAll = async (lanes: Lanes): Promise<void> => {
      for (const stored of named ?? corpus.all()) {
        const { id } = stored.defect;
        const { defect } = corpus.find(id) ?? stored;
        const status = options.fresh ? undefined : statusOn(defect, engine.release);
        const outcome = await replayOne(lanes, stored, status, tally, options.signal);
        const recorded = predatesRecord(defect, engine.release) ? undefined : status;
        replayed.push({ id, file: stored.file, engine: releaseName(engine.release), outcome, recorded });
      }
    };
    await unlessAborted(Lanes.with(engine, { timeoutMs: options.timeoutMs }, replayAll), options.signal);
  }
  return { ...tally.result(null), replayed };
}

async function replayOne(
  lanes: Lanes,
  { defect, file }: Stored,
  recorded: Status | undefined,
  tally: Tally,
  signal: AbortSignal | undefined,
): Promise<Replayed["outcome"]> {
  const { id, property, summary, note, flaky, witness } = defect;
  if (!witness) return "no-scenario";
  const { scenario } = witness;
  let judged: Judged = await lanes.judgeAlone(scenario, { signal });
  for (let tries = 1; flaky && tries < FLAKY_TRIES && !violationOf(defect, judged.violations); tries++) {
    judged = await lanes.judgeAlone(scenario, { signal });
  }
  tally.count(judged, traitsOf(scenario));
  const violation = violationOf(defect, judged.violations);
  if (!violation && judged.violations.some((other) => !tally.isNotice(other))) return "fails-differently";
  if (!violation) return judged.rejection ? "rejected" : "held";

  const engine = releaseName(lanes.engine.release);
  const status = recorded === "fixed" ? "regression" : (recorded ?? "new");
  const shown = { violation, hcl: writeScenario(scenario), reproduce: ["replay", file, "--engine", lanes.engine.spec] };
  tally.findings.push({ id, property, status, engine, summary, hits: 1, case: null, file, flaky, note, ...shown });
  return "violated";
}
