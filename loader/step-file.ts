import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { PreparedStep } from "../engine/batch/prepared-case.js";
import { parseFile } from "../hcl/tree/parse.js";
import type { Release } from "../model/release.js";
import type { StepSettings } from "../model/scenario/example.js";
import { STEP_EVENTS } from "../model/scenario/example.js";
import { InputError } from "../support/errors.js";
import { refuseRepeatedKeys } from "../support/repeated-keys.js";
import { readText } from "../support/text-file.js";
import { FOLDER_FILE } from "./copy.js";
import { enactOnAll } from "./events.js";
import { readPlanFlags } from "./plan-flags.js";

export const STEP_FILE = "step.json";

const stepFile = z.strictObject({
  plan: z.array(z.string()).optional(),
  expect: z.enum(["accepted", "refused"]).optional(),
  event: z.enum(STEP_EVENTS).optional(),
  environment: z.record(z.string().regex(/^[\w-]+$/), z.string().regex(/^[^\0]*$/)).optional(),
});

/** The `step.json` in a step's folder, if there is one. */
export function readStepFile(folder: string): StepSettings | undefined {
  const path = join(folder, STEP_FILE);
  if (!existsSync(path)) return undefined;
  const text = readText(path, FOLDER_FILE);
  parseFile({ path, text }, true);
  refuseRepeatedKeys(text, path);
  const parsed = stepFile.safeParse(JSON.parse(text));
  if (!parsed.success) {
    const problems = parsed.error.issues.map(({ path, message }) => [...path.slice(0, 1), message].join(": "));
    throw new InputError(
      `${path}: ${problems.join("; ")}. Its form is {"plan": ["-target=…"], "expect": "accepted" or "refused"}`,
    );
  }
  return parsed.data;
}

/** The steps as the `step.json` in each one's folder has it planned, if there is one. Only then does a step have `flags`. */
export function withStepFiles(
  steps: readonly PreparedStep[],
  folders: readonly string[],
  release: Release,
): PreparedStep[] {
  const settings = folders.map(readStepFile);
  const hasEvents = settings.some((one) => one?.event);
  return steps.map((step, at) => {
    const { plan = [], expect, event, environment } = settings[at] ?? {};
    const { mode, flags, targets, excludes } = readPlanFlags(plan, release, join(folders[at] ?? "", STEP_FILE));
    const isUnchanged =
      (event ?? "outdate") === "outdate" &&
      mode !== "destroy" &&
      !flags.some((flag) => flag.startsWith("-replace=")) &&
      isDeepStrictEqual([step.files(""), environment], [steps[at - 1]?.files(""), settings[at - 1]?.environment]);
    return {
      ...step,
      mode,
      flags: settings[at] && (() => [...flags]),
      environment: environment && (() => environment),
      isInterrupted: event === "interrupt",
      prepare: hasEvents ? (world) => enactOnAll(event, world) : undefined,
      declared: { ...step.declared, targets, excludes, expect, isUnchanged: isUnchanged || undefined },
    };
  });
}

const CANDIDATE = /(?<!\.(tf|tofu|tfvars))\.json\w?(\.\w+)?$|^\W*step\w*(\.(jsn|jso|josn|js|ya?ml|hcl|txt))?$/i;
const SETTING =
  /\bplan["']?\s*[:=][\s["'-]*-(target|exclude|replace|destroy|refresh)|\bexpect["']?\s*[:=][\s"']*(accept|refus)/i;
const MAX_BYTES = 2 ** 16;

/** A file that has a step's settings under another name, or in another folder, is told from a module's own by its text. */
export function refuseStrayStepFiles(folders: readonly string[], stepFolders: readonly string[]): void {
  const steps = stepFolders.map((folder) => realpathSync(folder));
  for (const folder of new Set(folders)) {
    const isRead = (name: string): boolean => name === STEP_FILE && steps.includes(realpathSync(folder));
    const stray = readdirSync(folder)
      .filter((name) => CANDIDATE.test(name) && !isRead(name))
      .map((name) => join(folder, name))
      .find(hasSettings);
    if (stray) {
      throw new InputError(
        `${stray} has a step's settings and would not be read. They go in step1/${STEP_FILE}, step2/${STEP_FILE}, …`,
      );
    }
  }
}

function hasSettings(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() === true && stats.size <= MAX_BYTES && SETTING.test(readFileSync(path, "utf8"));
}
