import { paragraphs } from "../hcl/syntax.js";
import type { WrittenStep } from "../hcl/write/folder.js";
import { STEP_FILE } from "../loader/step-file.js";
import type { Defect } from "../model/findings/finding.js";
import type { Finding } from "../model/findings/result.js";
import { releaseName } from "../model/release.js";
import { renderIssueDraft } from "../reports/issue-draft.js";
import { VERSION } from "../support/package.js";
import { TWIN_FOLDER } from "../targets/exported/folder.js";
import { blameOf } from "../targets/pick.js";
import { plainCommands } from "./commands.js";
import { INSTALL, PACKAGE_FILE } from "./package.js";
import { type Reproduction, triesOf, usesPlanfuzz } from "./reproduction.js";
import { LOG_FILE, SCRIPT_FILE } from "./run-script.js";
import { exportedSteps, twinOf } from "./steps.js";

/** The issue draft of an exported folder. `transcript` is what its script printed. */
export function draftOf(defect: Defect, reproduction: Reproduction, transcript: string): string {
  const { scenario, violation, release, provider, detection } = reproduction;
  const { id, summary, note, flaky, severity, upstream, statuses } = defect;
  const stepsOf = (one: typeof scenario): WrittenStep[] => exportedSteps(one, provider).slice(0, violation.step + 1);
  const [versionOutput = ""] = transcript.split(/^=== /m);
  const sections = transcript.split(/^=== (?:Step \d+|Result) ===$/m).slice(1);
  const commandsIn = (section: string = ""): string => section.slice(section.search(/^\$ /m));
  const shown = detection.sequel === "wrapped" ? [sections[violation.step], sections.at(-2)] : [sections.at(-2)];
  const finding: Finding = {
    ...{
      id,
      summary,
      note,
      flaky,
      severity,
      upstream,
      violation,
      property: violation.property,
      engine: releaseName(release),
    },
    ...{ status: "new", hits: 1, case: null, file: null, reproduce: [] },
    ...blameOf(defect, provider),
    hcl: stepsOf(scenario).map((step) => linesOf(step, "")),
    output: shown.map(commandsIn).join(""),
  };
  const twin = scenario.kind === "example" ? undefined : twinOf(scenario);
  const inModule = twin && stepsOf(twin).at(-1);
  const exported = {
    ...{ script: SCRIPT_FILE, log: LOG_FILE, versionOutput, statuses },
    needs: needsOf(reproduction),
    tries: triesOf(reproduction),
    commands: plainCommands(reproduction, sections.at(-2) ?? ""),
    inModule: inModule && linesOf(inModule, `${TWIN_FOLDER}/${inModule.directory}/`),
  };
  return renderIssueDraft(finding, { version: VERSION, exported });
}

/** Every file of a step that the engine reads. */
function linesOf({ files }: WrittenStep, folder: string): string[] {
  const { "main.tf": main = "", [STEP_FILE]: _, ...others } = files;
  const named = Object.entries(others).map(([name, text]) => `# in ${folder}${name}\n${text}`);
  return paragraphs([main, ...named].filter(Boolean).map((text) => text.trimEnd().split("\n")));
}

function needsOf(reproduction: Reproduction): string {
  const { form } = reproduction;
  const provider = form === "provider" ? "Add the path of the provider's binary as a second argument." : "";
  if (!usesPlanfuzz(reproduction)) return provider || "It needs nothing but the engine.";
  const purpose = form === "served" ? "to serve the test provider" : "to judge the result";
  return `${provider} It needs planfuzz ${purpose}. That is in the folder as \`${PACKAGE_FILE}\`: with Node.js 20.19 or later, first run \`${INSTALL}\` there.`.trim();
}
