import { runBatch } from "../engine/batch.js";
import type { Provider } from "../engine/providers.js";
import type { Workspace } from "../engine/workspace.js";
import { InputError } from "../model/errors.js";
import { uniqueBy } from "../model/records.js";
import { releaseName } from "../model/release.js";
import type { Finding, Result } from "../model/result.js";
import type { Trace } from "../model/trace.js";
import type { Violation } from "../model/violation.js";
import { blameInModule } from "./blame.js";
import { enginesFor, providersFor } from "./engines.js";
import { checkable } from "./exported.js";
import { Lanes } from "./lanes.js";
import type { CheckOptions } from "./options.js";
import { orPartial } from "./or-partial.js";
import { reportable } from "./reportable.js";
import { idOf } from "./signature.js";
import { Tally } from "./tally.js";
import { targetFlags } from "./target.js";
import { unlessAborted } from "./unless-aborted.js";

const ON_A_COPY =
  'planfuzz works on a copy. A file outside the module is in it only if one string names it, such as "../files/a.txt".';

/** Holds hand-written steps, or one plain module, against every property that needs no oracle. */
export async function check(dir: string, options: CheckOptions = {}): Promise<Result> {
  const tally = new Tally(options.failOn);
  const engines = await enginesFor(options, tally);
  const providers = await providersFor(options.providers, options, tally);
  const result = (): Result => tally.result(null);
  return orPartial(options, result, async () => {
    for (const engine of engines) {
      const checking = Lanes.with(engine, options, (lanes) =>
        lanes.use((workspace) => checkIn(workspace, dir, providers, options, tally)),
      );
      await unlessAborted(checking, options.signal);
    }
  });
}

async function checkIn(
  workspace: Workspace,
  dir: string,
  providers: readonly Provider[],
  options: CheckOptions,
  tally: Tally,
): Promise<void> {
  // Loading the HCL parser takes a while, and no other command needs it.
  const { folderSubject } = await import("../engine/folder-subject.js");
  const { subject: written, hcl } = await folderSubject(dir, workspace, { ...options, providers });
  const { subject, judge } = await checkable(dir, written);
  const [trace] = (await runBatch(workspace, [subject], { signal: options.signal })) as [Trace];
  const hasSecrets = written.reach !== undefined || options.varFiles !== undefined;
  const verdict = reportable(judge(trace), trace, { ...workspace.settings.env, ...written.secrets }, hasSecrets);
  const engine = releaseName(workspace.engine.release);
  if (verdict.rejection && verdict.violations.length === 0) {
    const { detail } = verdict.rejection;
    const advice = /no\s+file\s+exists/.test(detail) ? `\n\n${ON_A_COPY}` : "";
    throw new InputError(`${engine} refuses step ${trace.steps.length} of ${dir}:\n${detail}${advice}`);
  }
  tally.count(verdict);
  const findingOf = (violation: Violation): Finding => ({
    id: idOf({ ...violation, trigger: [violation.resource ?? "", String(violation.path?.[0] ?? "")] }),
    property: violation.property,
    status: "new",
    engine,
    blame: written.providers?.length ? blameInModule(violation) : undefined,
    summary: violation.symptom,
    hits: 1,
    case: null,
    file: null,
    violation,
    hcl,
    output: verdict.outputs[violation.step],
    reproduce: ["check", dir, "--engine", workspace.engine.spec, ...targetFlags(options, providers)],
  });
  tally.findings.push(...uniqueBy(verdict.violations.map(findingOf), ({ id }) => id));
}
