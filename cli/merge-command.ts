import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Command } from "commander";
import type { Part } from "../campaign/merge/checks.js";
import { readResult } from "../corpus/result-format.js";
import { readDefect } from "../corpus/store.js";
import type { Finding } from "../model/findings/result.js";
import { copyOf, RESULT } from "../reports/layout.js";
import { renderResult } from "../reports/terminal.js";
import { printable, renderJson } from "../reports/text.js";
import { withhold } from "../reports/withhold.js";
import { InputError } from "../support/errors.js";
import { uniqueBy } from "../support/records.js";
import { exitCodeOf } from "./exit-code.js";
import { shared } from "./flags.js";
import { OutFolder, realPath } from "./out-folder.js";
import { colors, print } from "./output.js";
import type { ReportFlags } from "./perform.js";

export function addMergeCommand(program: Command): void {
  program
    .command("merge")
    .description("unite the results of a run's shards, and of replays beside them, into one set of reports")
    .argument("<out-dir...>", "the --out folder of each")
    .addOption(shared.out().makeOptionMandatory())
    .addOption(shared.includeSensitive())
    .addOption(shared.json())
    .action(action);
}

async function action(dirs: readonly string[], flags: ReportFlags & { readonly out: string }): Promise<void> {
  const { out, json, includeSensitive } = flags;
  const { merge } = await import("../campaign/merge/merge.js");
  const { parts, absent } = await readParts(dirs, out);
  const { result: united, defects } = merge(parts);
  const gaps = [...(united.gaps ?? []), ...absent.map((dir) => `${dir} is missing: it has no ${RESULT}.`)];
  const findings = united.findings.map((finding) => movedTo(out, finding));
  const whole = { ...united, findings, gaps: gaps.length > 0 ? gaps : undefined };
  const result = includeSensitive ? whole : withhold(whole);

  await (await OutFolder.open(out, { corpus: result.corpus })).write(result, defects);
  print(json ? renderJson(result) : renderResult(result, { colors, out }));
  for (const gap of json ? gaps : []) process.stderr.write(`planfuzz: ${printable(gap)}\n`);
  process.exitCode = exitCodeOf(result, "new");
}

/** A job that died left no result, which must not cost the others their report. */
async function readParts(dirs: readonly string[], out: string): Promise<{ parts: Part[]; absent: string[] }> {
  const paths = dirs.map(realPath);
  const twice = dirs.find((_, index) => paths.indexOf(paths[index] as string) < index);
  if (twice !== undefined) throw new InputError(`duplicate folder: ${twice} is given twice`);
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
