import { mergeRanges } from "../../corpus/status.js";
import { Corpus, readDefects, type Stored } from "../../corpus/store.js";
import type { Bisection, Trial } from "../../model/findings/bisection.js";
import type { StatusRange } from "../../model/findings/finding.js";
import type { Finding } from "../../model/findings/result.js";
import { InputError } from "../../support/errors.js";
import { check } from "../check.js";
import type { CorpusOptions } from "../options.js";
import { replayFiles } from "../replay.js";

/** Tells whether a release has one defect. */
export interface Probe {
  readonly statuses: readonly StatusRange[];
  defect(): Bisection["defect"];
  run(release: string): Promise<Omit<Trial, "release">>;
}

/** Looks for a corpus file's own violation. Replaying repeats a flaky one. */
export async function fileProbe(file: string, options: CorpusOptions): Promise<Probe> {
  const [{ defect }] = (await readDefects(file)) as [Stored];
  const { id, property, summary, witness } = defect;
  if (!witness) throw new InputError(`${file} holds no scenario, so there is nothing to run`);
  const inCorpus = (await Corpus.open(options.corpus)).find(id)?.defect.statuses ?? [];
  return {
    statuses: mergeRanges([...inCorpus, ...defect.statuses]),
    defect: () => ({ id, property, summary }),
    run: async (release) => {
      const { replayed = [], cases } = await replayFiles(file, { ...options, engines: [release] });
      const outcome = replayed[0]?.outcome;
      if (outcome === "violated") return { outcome: "bad" };
      if (outcome === "held") return { outcome: "good" };
      const refusal = `it refuses the scenario: ${Object.keys(cases.reasons).join(", ")}`;
      return { outcome: "skipped", reason: outcome === "rejected" ? refusal : "it fails in another way" };
    },
  };
}

/** Looks for the first violation that any release shows in a folder of HCL, and from then on for no other. */
export function folderProbe(dir: string, options: CorpusOptions): Probe {
  let first: readonly Finding[] = [];
  return {
    statuses: [],
    defect: () => (first[0] ? { id: first[0].id, property: first[0].property, summary: first[0].summary } : null),
    run: async (release) => {
      const { findings } = await check(dir, { ...options, engines: [release] });
      if (first.length === 0) first = findings;
      if (findings.some(({ id }) => id === first[0]?.id)) return { outcome: "bad" };
      // What has shown beside the violation does not hide it. Anything else may.
      const other = findings.find((finding) => !first.some(({ id }) => id === finding.id));
      if (!other) return { outcome: "good" };
      return { outcome: "skipped", reason: `it fails in another way: ${other.property}, ${other.summary}` };
    },
  };
}
