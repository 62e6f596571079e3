import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { decide } from "../model/findings/decision.js";
import type { Defect } from "../model/findings/finding.js";
import type { Result } from "../model/findings/result.js";
import { isFailing } from "../model/findings/result.js";
import { writeWhole } from "../support/shared-folder.js";
import { formatDefect } from "./format.js";
import { readDefects } from "./store.js";

/**
 * Keeps a night's failing findings in a folder. A file from an earlier night goes only on this night's word: its finding
 * is gone or accepted, or a whole night has not met it. So a job that died loses nothing.
 */
export async function keepPending(dir: string, result: Result, defects: ReadonlyMap<string, Defect>): Promise<void> {
  const failing = result.findings.filter(isFailing);
  const isWhole = decide(result).errors.length === 0;
  const isSettled = (id: string): boolean =>
    !failing.some((one) => one.id === id) &&
    (isWhole || [...result.findings, ...(result.gone ?? [])].some((one) => one.id === id));
  mkdirSync(dir, { recursive: true });
  // A cache that would hold no file is not saved, and the one from the night before would come back.
  writeWhole(join(dir, ".keep"), "");
  for (const { defect, file } of await readDefects(dir)) if (isSettled(defect.id)) rmSync(file);
  for (const { id, withheld } of failing) {
    const defect = defects.get(id);
    if (defect && !withheld) writeWhole(join(dir, `${id}.json`), formatDefect(defect));
  }
}
