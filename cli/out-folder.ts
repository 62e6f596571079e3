import { existsSync, realpathSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { dirname, join, resolve, sep } from "node:path";
import { formatDefect } from "../corpus/format.js";
import { formatResult, readResult } from "../corpus/result-format.js";
import { DEFAULT_DIR, readDefect } from "../corpus/store.js";
import type { Defect } from "../model/findings/finding.js";
import type { Result } from "../model/findings/result.js";
import { renderSarif } from "../reports/ci/sarif.js";
import { renderPage } from "../reports/html/page.js";
import { renderIssueDraft } from "../reports/issue-draft.js";
import { COPIES, copyOf, DRAFTS, draftOf, JUNIT, PAGE, RESULT, SARIF, SUMMARY } from "../reports/layout.js";
import { renderMarkdown } from "../reports/markdown.js";
import { EnvironmentError, InputError, messageOf } from "../support/errors.js";
import { probeForWriting, writeWhole } from "../support/shared-folder.js";

/** What a command needs besides, and so must not lie where the folder is cleared and written. */
interface Neighbours {
  readonly corpus?: string;
  readonly reads?: string;
}

/** The folder of `--out`. */
export class OutFolder {
  private constructor(readonly dir: string) {}

  /** Takes away an earlier result's files, and makes sure of being able to write before any work is spent. */
  static async open(dir: string, { corpus = DEFAULT_DIR, reads }: Neighbours = {}): Promise<OutFolder> {
    const copies = realPath(join(dir, COPIES));
    if ([realPath(dir), copies].includes(realPath(corpus))) {
      throw new InputError(`--out ${dir} would write into the corpus ${corpus}: give each a folder of its own`);
    }
    if (reads !== undefined && (realPath(reads) + sep).startsWith(copies + sep)) {
      throw new InputError(`--out ${dir} would replace ${reads}: name another folder`);
    }
    const earlier = await earlierFiles(dir);
    try {
      for (const folder of [dir, join(dir, COPIES), join(dir, DRAFTS)]) probeForWriting(folder);
      await mkdir(dir, { recursive: true });
      for (const name of earlier) await rm(join(dir, name), { force: true });
    } catch (error) {
      throw unwritable(dir, error);
    }
    return new OutFolder(dir);
  }

  /** The corpus files of findings are read where they lie, unless `defects` has them by id. */
  async write(result: Result, defects?: ReadonlyMap<string, Defect>): Promise<void> {
    // The XML library takes a while to load, and only `--out` needs it.
    const { renderJUnit } = await import("../reports/ci/junit.js");
    const files = new Map<string, string>();
    for (const finding of result.findings) {
      const [copy, draft] = [copyOf(finding), draftOf(finding)];
      if (copy && finding.file)
        files.set(copy, formatDefect(defects?.get(finding.id) ?? (await readDefect(finding.file))));
      if (draft) files.set(draft, renderIssueDraft(finding, result));
    }
    files.set(JUNIT, renderJUnit(result)).set(SUMMARY, renderMarkdown(result)).set(PAGE, renderPage(result));
    if (result.campaign?.module ?? result.campaign?.modules) files.set(SARIF, renderSarif(result));
    try {
      // The result goes first: it lists the others, so that none is left behind that a later run would not know.
      for (const [name, text] of [[RESULT, formatResult({ ...result, files: [...files.keys()] })] as const, ...files]) {
        await mkdir(dirname(join(this.dir, name)), { recursive: true });
        writeWhole(join(this.dir, name), text);
      }
    } catch (error) {
      throw unwritable(this.dir, error);
    }
  }
}

/** What an earlier command wrote into the folder. A file of someone else's is never replaced. */
async function earlierFiles(dir: string): Promise<string[]> {
  const refuse = (cause: string): never => {
    throw new InputError(
      `--out ${dir} holds files that planfuzz can't tell for its own: ${cause}. Name another folder`,
    );
  };
  const reports = [JUNIT, SUMMARY, PAGE, SARIF];
  if (!existsSync(join(dir, RESULT))) {
    const strangers = reports.filter((name) => existsSync(join(dir, name)));
    return strangers.length > 0 ? refuse(strangers.join(", ")) : [];
  }
  const { files } = await readResult(join(dir, RESULT)).catch((error: unknown) => refuse(messageOf(error)));
  return [...files.filter((name) => reports.includes(name) || [COPIES, DRAFTS].includes(dirname(name))), RESULT];
}

export function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : resolve(path);
}

function unwritable(dir: string, error: unknown): EnvironmentError {
  return new EnvironmentError(`can't write to ${dir}: ${messageOf(error)}. --out names another folder`);
}
