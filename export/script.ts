import { paragraphs, writeArguments, writeBlock } from "../hcl/syntax.js";
import type { Violation } from "../model/findings/violation.js";
import { releaseName } from "../model/release.js";
import { progressLine } from "../model/trace/milestones.js";
import type { Detection } from "../properties/detection/detection.js";
import { isCrash } from "../properties/no-crash.js";
import { violationRows } from "../reports/finding.js";
import { headlineOf, indent, labelled, printable } from "../reports/text.js";
import { idAtPlace } from "../triage/signatures/signature.js";
import { stepCommands } from "./commands.js";
import { INSTALL } from "./package.js";
import { RECEIVED } from "./received.js";
import { type Reproduction, triesOf, usesPlanfuzz } from "./reproduction.js";
import {
  CHECKING,
  HELPERS,
  INTERRUPTING,
  OVERRIDING,
  PLANFUZZ,
  REPEATING,
  SERVING,
  SET_UP,
  VERDICT,
  WRAPPING,
} from "./script-parts.js";
import { shellWords } from "./shell.js";
import { exportedSteps } from "./steps.js";

/** An expression or an edit that panics may well be a wrong one, which an engine without the defect refuses. */
const ORDINARY_ERROR =
  "if printed 'Error: ' && ! printed 'goroutine ' && ! printed 'unknown function'; then status=0; fi";

/** A POSIX shell script that runs the steps on a bare engine. What is particular to the finding comes first. */
export function writeScript(reproduction: Reproduction): string {
  const { violation, detection, release, form, provider } = reproduction;
  const tries = triesOf(reproduction);
  const summary = headlineOf(reproduction.summary);
  const story = [printable(summary), ...indent(labelled(violationRows(brief(violation))))];
  const lines = paragraphs([
    [
      "#!/bin/sh",
      `# ${printable(summary)}`,
      "#",
      `#   sh reproduce.sh ${provider ? "ENGINE PROVIDER" : "[ENGINE]"}`,
      "#",
      `# ENGINE is a tofu or terraform binary. Seen on ${releaseName(release)}.`,
      ...(provider ? [`# PROVIDER is a binary of ${provider.product}. Seen on version ${provider.version}.`] : []),
      ...(usesPlanfuzz(reproduction) ? [`# It needs planfuzz. To install that, run in this folder: ${INSTALL}`] : []),
      "# This works in a temporary folder and downloads nothing. TF_LOG and TF_LOG_PATH are passed on.",
      "# Exit status: 1 the defect shows, 0 it does not, 125 something else went wrong.",
      ...(tries
        ? [
            "# The defect does not show in every run, so the steps are repeated until it does, this often at most:",
            `tries=\${TRIES:-${tries}}`,
          ]
        : []),
    ],
    shellFunction("steps", paragraphs(stepCommands(reproduction))),
    [`# Decided from ${lookAt(detection)}.`, ...shows(reproduction)],
    shellFunction("story", [`printf '%s\\n' \\`, ...indent(continued([...story, `  look at   ${lookAt(detection)}`]))]),
    ["# The rest is plumbing."],
    [
      `engine=\${1:-\${ENGINE:-${release.product}}}`,
      provider
        ? `provider=\${2:-\${PROVIDER:-}} source=${shellWords([provider.product])}`
        : detection.kind === "none"
          ? "provider=''"
          : [],
      SET_UP,
    ].flat(),
    provider ? [OVERRIDING] : [],
    [HELPERS],
    exportedSteps(reproduction.scenario).some(({ isInterrupted }) => isInterrupted) ? [INTERRUPTING] : [],
    usesPlanfuzz(reproduction) ? [PLANFUZZ] : [],
    detection.kind === "none" ? [CHECKING] : [],
    detection.sequel === "wrapped" ? [WRAPPING] : [],
    form === "served" ? [SERVING] : ["serve() { :; }"],
    [VERDICT, tries ? REPEATING : "verdict"],
  ]);
  return `${lines.join("\n")}\n`;
}

function shows({ detection, violation, scenario }: Reproduction): string[] {
  switch (detection.kind) {
    case "printed": {
      const hasAll = detection.texts.map((text) => `printed ${shellWords([text])}`).join(" && ");
      return shellFunction(
        "shows",
        ["expression", "example"].includes(scenario.kind) && isCrash(violation) ? [ORDINARY_ERROR, hasAll] : [hasAll],
      );
    }
    case "leaked":
      return shellFunction("shows", [
        `grep -v '^ *[0-9]*: ' "$tmp/step" | grep -qF -e ${shellWords([detection.secret])}`,
      ]);
    case "hang":
      return shellFunction("shows", ['[ -e "$tmp/hung" ]']);
    case "planned":
      return shellFunction("shows", ['[ "$status" -eq 0 ]']);
    case "overtaken":
      return shellFunction("shows", [
        `overtakes ${shellWords([detection.begun, detection.complete].map(progressLine))}`,
      ]);
    case "json": {
      const locals = writeBlock("locals", writeArguments([...detection.locals, ["shows", detection.condition]]));
      return ["shows() {", "  holds <<'EOF'", ...locals, "EOF", "}"];
    }
    case "received":
      return shellFunction("shows", [`printed ${shellWords([RECEIVED])}`]);
    case "none":
      return shellFunction("shows", [`check_finds ${shellWords([idAtPlace(violation)])}`]);
  }
}

function lookAt(detection: Detection): string {
  const command = { plan: "the last plan", apply: "the last apply", replan: "the plan after the last apply" }[
    detection.phase
  ];
  switch (detection.kind) {
    case "printed":
      return printable(`${command}, which prints ${detection.texts.map((text) => `"${text.trim()}"`).join(" and ")}`);
    case "leaked":
      return printable(`the output of the last step, which has "${detection.secret}" in it`);
    case "hang":
      return `${command}, which does not end`;
    case "planned":
      return `${command}, which succeeds`;
    case "overtaken":
      return printable(
        `${command}, which prints "${progressLine(detection.begun)}" without "${progressLine(detection.complete)}" before it`,
      );
    case "json":
      if (detection.sequel === "wrapped") return "the last plan, in the root module and inside one more";
      if (detection.sequel === "import") return "the state after the apply, beside the state after the import";
      if (detection.locals.some(([name]) => name === "shown")) return "the text of the last plan, beside its JSON";
      return detection.phase === "apply" ? "the last plan, beside what applying it does" : command;
    case "received":
      return `the lines that start with "# ${RECEIVED}"`;
    case "none":
      return "the report of planfuzz check";
  }
}

/** An error's whole text is in the engine's output. */
function brief(violation: Violation): Violation {
  const { observed } = violation;
  return typeof observed === "string"
    ? { ...violation, observed: observed.split("\n")[0]?.slice(0, 200) ?? "" }
    : violation;
}

function shellFunction(name: string, body: readonly string[]): string[] {
  return [`${name}() {`, ...indent(body), "}"];
}

function continued(texts: readonly string[]): string[] {
  return texts.map((text, index) => shellWords([text]) + (index < texts.length - 1 ? " \\" : ""));
}
