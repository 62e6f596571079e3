import { decide } from "../model/findings/decision.js";
import type { Defect } from "../model/findings/finding.js";
import type { Result } from "../model/findings/result.js";
import { renderAnnotations } from "../reports/ci/annotations.js";
import { renderResult } from "../reports/terminal.js";
import { renderJson } from "../reports/text.js";
import { exitCodeOf } from "./exit-code.js";
import type { OutFolder } from "./out-folder.js";
import { colors, complain, print } from "./output.js";

interface Publishing {
  readonly json?: boolean;
  /** Shows known findings and notices in full too. */
  readonly full?: boolean;
  readonly folder?: OutFolder;
  /** The corpus files of findings by id, where they are not on this machine. */
  readonly defects?: ReadonlyMap<string, Defect>;
}

/** Writes a result's reports, prints it and sets the exit code. It is printed even where nothing can be written. */
export async function publish(result: Result, { json, full, folder, defects }: Publishing): Promise<void> {
  let out: string | undefined;
  try {
    await folder?.write(result, defects);
    out = folder?.dir;
  } finally {
    print(json ? renderJson(result) : renderResult(result, { colors, full, out }));
  }
  const annotations = process.env.GITHUB_ACTIONS && !json ? renderAnnotations(result) : [];
  if (annotations.length > 0) print(annotations);
  const { errors, warnings } = decide(result);
  for (const sentence of json ? [...errors, ...warnings] : []) complain(sentence);
  process.exitCode = exitCodeOf(result);
}
