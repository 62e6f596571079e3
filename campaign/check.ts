import { runBatch } from "../engine/batch/batch.js";
import { WorkspacePool } from "../engine/batch/workspace-pool.js";
import type { Provider } from "../engine/install/providers.js";
import type { Workspace } from "../engine/process/workspace.js";
import type { Finding, Result } from "../model/findings/result.js";
import type { Violation } from "../model/findings/violation.js";
import { releaseName } from "../model/release.js";
import { says } from "../model/trace/message.js";
import type { Trace } from "../model/trace/trace.js";
import { blameInModule, severityOf } from "../properties/all.js";
import { InputError } from "../support/errors.js";
import { uniqueBy } from "../support/records.js";
import { unlessAborted } from "../support/unless-aborted.js";
import { checkable } from "../targets/exported/folder.js";
import { targetFlags } from "../targets/flags.js";
import { reportable } from "../targets/reportable.js";
import { idAtPlace } from "../triage/signatures/signature.js";
import { tallyFor } from "./check-options.js";
import { enginesFor, providersFor } from "./engines.js";
import type { CheckOptions } from "./options.js";
import { orPartial } from "./or-partial.js";
import type { Tally } from "./tally.js";

const ON_A_COPY =
  'planfuzz works on a copy. A file outside the module is in it only if one string names it, such as "../files/a.txt".';

/** Holds hand-written steps, or one plain module, against every property that needs no oracle. */
export async function check(dir: string, options: CheckOptions = {}): Promise<Result> {
  const tally = tallyFor(options);
  const engines = await enginesFor(options, tally);
  const providers = await providersFor(options.providers, options, tally);
  const result = (): Result => ({ ...tally.result(null), failsOn: "any" });
  return orPartial(options, result, async () => {
    const { strayFolders } = await import("../loader/step-folders.js");
    for (const name of strayFolders(dir)) {
      tally.shortfalls.push({
        level: "warning",
        sentence: `${name}/ holds configuration, but is no step and no step calls it.`,
      });
    }
    for (const engine of engines) {
      const checking = WorkspacePool.with(engine, { ...options, leftovers: tally.leftovers }, (pool) =>
        pool.use((workspace) => checkIn(workspace, dir, providers, options, tally)),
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
  const { prepareFolder } = await import("../loader/prepare.js");
  const { prepared: written, hcl } = await prepareFolder(dir, workspace, { ...options, providers });
  const { prepared, counterpart, judge } = await checkable(dir, async (folder) =>
    folder === dir ? written : (await prepareFolder(folder, workspace, { ...options, providers })).prepared,
  );
  const [trace] = (await runBatch(workspace, [prepared], { signal: options.signal })) as [Trace];
  const [other] = counterpart ? await runBatch(workspace, [counterpart], { signal: options.signal }) : [];
  const hasSecrets = written.reach !== undefined || options.varFiles !== undefined;
  const verdict = reportable(judge(trace, other), trace, { ...workspace.settings.env, ...written.secrets }, hasSecrets);
  const engine = releaseName(workspace.engine.release);
  if (verdict.rejection && verdict.violations.length === 0) {
    const { detail, phase } = verdict.rejection;
    const advice = says(verdict.rejection, "missing-file") ? `\n\n${ON_A_COPY}` : "";
    throw new InputError(
      `${engine} ${phase === "apply" ? "plans, and then fails to apply," : "refuses"} step ${trace.steps.length} of ${dir}:\n${detail}${advice}`,
    );
  }
  tally.count(verdict);
  const findingOf = (violation: Violation): Finding => ({
    id: idAtPlace(violation),
    property: violation.property,
    status: "new",
    engine,
    blame: written.providers?.length ? blameInModule(violation) : undefined,
    summary: violation.symptom,
    severity: severityOf(violation),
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
