import semver from "semver";
import type { Release } from "../../model/release.js";
import { EnvironmentError } from "../../support/errors.js";
import type { Dictionary } from "../../support/records.js";
import { mapValues } from "../../support/records.js";
import { redact } from "../../support/redact.js";
import type { Launch } from "../process/process.js";
import { runProcess } from "../process/process.js";
import { Scratch } from "../process/scratch.js";

const TIMEOUT_MS = 30_000;
/** The first thing that an engine logs. */
const OWN_PATH = /CLI args: \[\]string\{"(\/[^"]+)"/;

/** What a program's `version` command tells. */
export interface Answer {
  readonly release?: Release;
  /** The binary that answered, where it has logged that. */
  readonly program?: string;
  /** What it did, for a message. */
  readonly behaviour: string;
}

/** Asks in the bare surroundings that the engine's other commands have. */
export async function askVersion(path: string, passed: Dictionary<string> = {}, signal?: AbortSignal): Promise<Answer> {
  const empty = new Scratch();
  // PATH is for wrapper scripts, which need it to find their interpreter.
  const env = { HOME: empty.path, PATH: process.env.PATH ?? "", ...passed };
  const answer = await ask(path, { cwd: empty.path, env, signal, watch: (group) => empty.watch(group) }).finally(() =>
    empty.remove(),
  );
  return { ...answer, behaviour: redact(answer.behaviour, passed) };
}

/** Asks as the user's own shell would, but for the engine's own settings. */
export function askAsUser(path: string, signal?: AbortSignal): Promise<Answer> {
  const env = mapValues(process.env, (value, name) => (name.startsWith("TF_") ? undefined : value));
  return ask(path, { cwd: process.cwd(), env: { ...env, TF_LOG: "info" }, signal });
}

export function required(path: string, { release, behaviour }: Answer): Release {
  if (release) return release;
  throw new EnvironmentError(`${path} is neither OpenTofu nor Terraform: its \`version\` command ${behaviour}`);
}

async function ask(path: string, launch: Omit<Launch, "timeoutMs">): Promise<Answer> {
  const env = { CHECKPOINT_DISABLE: "1", ...launch.env };
  const { stdout, stderr, how } = await runProcess(path, ["version"], { ...launch, env, timeoutMs: TIMEOUT_MS });
  if (launch.signal?.aborted) throw new EnvironmentError(`interrupted while asking ${path} its version`);
  const [, name, printed] = /^(OpenTofu|Terraform) v(\S+)/m.exec(stdout) ?? [];
  const version = semver.valid(printed);
  const [line] = (stdout || stderr).trim().split("\n", 1);
  const said = line ? `printed ${JSON.stringify(line.slice(0, 200))}` : "printed nothing";
  return {
    release: version ? { product: name === "OpenTofu" ? "tofu" : "terraform", version } : undefined,
    program: OWN_PATH.exec(stderr)?.[1],
    behaviour: how === "stopped" ? "timed out" : how === "overflowed" ? "prints without end" : said,
  };
}
