import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Command } from "commander";
import type { Part } from "../campaign/merge/checks.js";
import { keepPending } from "../corpus/pending.js";
import { readResult } from "../corpus/result-format.js";
import { readDefect } from "../corpus/store.js";
import { concluded, type Shortfall } from "../model/findings/decision.js";
import type { Finding } from "../model/findings/result.js";
import { copyOf, RESULT } from "../reports/layout.js";
import { withhold } from "../reports/withhold.js";
import { InputError } from "../support/errors.js";
import { uniqueBy } from "../support/records.js";
import { nonEmpty, shared } from "./flags.js";
import { OutFolder, realPath } from "./out-folder.js";
import type { ReportFlags } from "./perform.js";
import { publish } from "./publish.js";

export function addMergeCommand(program: Command): void {
  program
    .command("merge")
    .description("unite the results of a run's shards, and of replays beside them, into one set of reports")
    .argument("<out-dir...>", "the --out folder of each")
    .addOption(shared.out().makeOptionMandatory())
    .option(
      "--pending <dir>",
      "keep there the corpus files of the findings that nobody has accepted, for the next night",
      nonEmpty,
    )
    .addOption(shared.includeSensitive())
    .addOption(shared.json())
    .action(action);
}

async function action(
  dirs: readonly string[],
  flags: ReportFlags & { readonly out: string; readonly pending?: string },
): Promise<void> {
  const { out, json, includeSensitive } = flags;
  const { merge } = await import("../campaign/merge/merge.js");
  const { parts, absent } = await readParts(dirs, out);
  const { result: united, defects } = merge(parts);
  const findings = united.findings.map((finding) => movedTo(out, finding));
  const missing = absent.map(
    (dir): Shortfall => ({ level: "error", sentence: `${dir} is missing: it has no ${RESULT}.` }),
  );
  const whole = concluded({ ...united, findings }, missing);
  const folder = await OutFolder.open(out, { corpus: whole.corpus });
  const shown = includeSensitive ? whole : withhold(whole);
  await publish(shown, { json, folder, defects });
  if (flags.pending !== undefined) await keepPending(flags.pending, shown, defects);
}

/** A job that died left no result, which must not cost the others their report. */
async function readParts(dirs: readonly string[], out: string): Promise<{ parts: Part[]; absent: string[] }> {
  const paths = dirs.map(realPath);
  for (const [index, path] of paths.entries()) {
    const first = paths.indexOf(path);
    if (first < index) throw new InputError(`duplicate folder: ${dirs[index]} is given twice, first as ${dirs[first]}`);
  }
  if (paths.includes(realPath(out))) throw new InputError(`--out ${out} is among the folders to merge: name another`);
  const file = dirs.find((dir) => basename(dir) === RESULT);
  if (file) throw new InputError(`give the folder that holds ${file}, not the file`);
  const absent = dirs.filter((dir) => !existsSync(join(dir, RESULT)));
  if (absent.length === dirs.length)
    throw new InputError(`nothing to merge: there is no ${RESULT} in ${dirs.join(", ")}`);

  const parts: Part[] = [];
  for (const dir of dirs.filter((each) => !absent.includes(each))) {
    const result = await readResult(join(dir, RESULT));
    const copies = uniqueBy(result.findings.flatMap((finding) => copyOf(finding) ?? []));
    parts.push({ dir, result, defects: await Promise.all(copies.map((copy) => readDefect(join(dir, copy)))) });
  }
  return { parts, absent };
}

/** A shard's corpus went with its machine, so a finding's file is now the copy in the merged folder. */
function movedTo(out: string, finding: Finding): Finding {
  const copy = copyOf(finding);
  if (!copy) return finding;
  const file = join(out, copy);
  return { ...finding, file, reproduce: finding.reproduce.map((word) => (word === finding.file ? file : word)) };
}
