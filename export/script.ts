import type { Provider } from "../engine/install/providers.js";
import { paragraphs, writeArguments, writeBlock } from "../hcl/syntax.js";
import { type WrittenStep, writeFolder } from "../hcl/write/folder.js";
import type { Violation } from "../model/findings/violation.js";
import { type Release, releaseName } from "../model/release.js";
import type { Scenario, Step } from "../model/scenario/scenario.js";
import type { Phase } from "../model/trace/trace.js";
import { violationRows } from "../reports/finding.js";
import { indent, labelled, printable } from "../reports/text.js";
import { type Form, HELPERS, OVERRIDING, PLANFUZZ, SERVING, SET_UP, STATE_FILE, VERDICT } from "./script-parts.js";
import { shellWords } from "./shell.js";
import type { Detection } from "./sign.js";

/** A violation that was seen in an exported folder. */
export interface Reproduction {
  readonly summary: string;
  readonly flaky?: true;
  readonly scenario: Scenario;
  readonly violation: Violation;
  readonly detection: Detection;
  readonly release: Release;
  readonly form: Form;
  readonly provider?: Provider;
  /** The steps before which something other than the engine changes the state. */
  readonly editedStates: readonly number[];
  /** How long a command must run to count as hanging. */
  readonly patienceSeconds: number;
}

const PLAN = "saved.tfplan";

/** A POSIX shell script that runs the steps on a bare engine. What is particular to the finding comes first. */
export function writeScript(reproduction: Reproduction): string {
  const { summary, flaky, violation, detection, release, form, provider } = reproduction;
  const story = [printable(summary), ...indent(labelled(violationRows(brief(violation))))];
  const usesPlanfuzz = form === "served" || detection.kind === "none";
  const lines = paragraphs([
    [
      "#!/bin/sh",
      `# ${printable(summary)}`,
      "#",
      `#   sh reproduce.sh ${provider ? "ENGINE PROVIDER" : "[ENGINE]"}`,
      "#",
      `# ENGINE is a tofu or terraform binary. Seen on ${releaseName(release)}.`,
      ...(provider ? [`# PROVIDER is a binary of ${provider.product}. Seen on version ${provider.version}.`] : []),
      "# This works in a temporary folder and downloads nothing. TF_LOG and TF_LOG_PATH are passed on.",
      "# Exit status: 1 the defect shows, 0 it does not, 125 something else went wrong.",
      ...(flaky ? ["# The defect does not show in every run."] : []),
    ],
    shellFunction("steps", paragraphs(stepCommands(reproduction))),
    [`# Decided from ${lookAt(detection)}.`, ...shows(reproduction)],
    shellFunction("story", [`printf '%s\\n' \\`, ...indent(continued([...story, `  look at   ${lookAt(detection)}`]))]),
    ["# The rest is plumbing."],
    [
      `engine=\${1:-\${ENGINE:-${release.product}}}`,
      provider ? `provider=\${2:-\${PROVIDER:-}} source=${shellWords([provider.product])}` : "provider=''",
      SET_UP,
    ],
    provider ? [OVERRIDING] : [],
    [HELPERS],
    usesPlanfuzz ? [PLANFUZZ] : [],
    form === "served" ? [SERVING] : ["serve() { :; }"],
    [VERDICT],
  ]);
  return `${lines.join("\n")}\n`;
}

/** What the script does, as someone would type it. */
export function plainCommands(reproduction: Reproduction): string[] {
  const { release, form } = reproduction;
  const serving = "planfuzz serve ..  # from work/, in another terminal; run the line that it prints in this one";
  const afterCopying: Record<Form, string> = {
    "built-in": "",
    served: "  # serve must be at step $1",
    provider: ` && ${release.product} init  # the script uses dev_overrides instead`,
  };
  const steps = stepCommands(reproduction).map((commands) =>
    commands.map((command) =>
      command
        .replace(/^step (\d+)$/, `cp -R ../step$1/. .${afterCopying[form]}`)
        .replace(/^save (\S+) (.*?)( \|\| \w+)?$/, "run $2 > $1")
        .replace(/^run (.*?)( \|\| .+)?$/, `${release.product} $1`)
        .replace(" -no-color", ""),
    ),
  );
  return paragraphs([["mkdir work && cd work", ...(form === "served" ? [serving] : [])], ...steps]).filter(
    (line) => !line.startsWith("patience="),
  );
}

function stepCommands(reproduction: Reproduction): string[][] {
  const { scenario, violation } = reproduction;
  return writeFolder(scenario)
    .slice(0, violation.step + 1)
    .map((written, index) => commandsOf(reproduction, written, index));
}

/** The command that shows the defect may fail. So may an apply that the provider is told to fail, and the plan of a step with a mistake. */
function commandsOf(
  reproduction: Reproduction,
  { flags, variables, callsModules }: WrittenStep,
  index: number,
): string[] {
  const { scenario, violation, detection, form, editedStates, patienceSeconds } = reproduction;
  const { mode, mistake, events = [] } = scenario.steps[index] as Step;
  const isLast = index === violation.step;
  const mayFail = events.some(({ kind }) => kind === "fail") || (isLast && violation.property === "objects-tracked");
  const rightRefusal = isLast ? detection.rightRefusal : undefined;
  const orElse = rightRefusal ? `refused ${shellWords([rightRefusal])}` : "stop";
  const isRefused = mistake !== undefined && !isLast;
  const plan = (own: readonly string[]): string => `run ${shellWords(["plan", "-no-color", `-out=${PLAN}`, ...own])}`;
  const showPlan = `save plan.json show -no-color -json ${PLAN}`;
  const phases: [Phase, string[]][] = [
    ["plan", [plan([...flags, ...variables])]],
    ["apply", [`run apply -no-color ${PLAN}`]],
    ["replan", [plan(mode === "no-refresh" ? ["-refresh=false"] : [])]],
  ];
  const last = isLast ? detection.phase : isRefused ? "plan" : "apply";
  const reached = phases.slice(0, phases.findIndex(([phase]) => phase === last) + 1);
  const commands = reached.flatMap(([phase, [command = ""]]) => {
    const decides = isLast && phase === detection.phase;
    const own = `${command} || ${(phase === "apply" ? mayFail : isRefused) ? "true" : orElse}`;
    if (!decides || detection.kind === "planned") return [own];
    if (detection.kind === "overtaken") return [mayFail ? `${command} || status=0` : command];
    if (detection.kind === "json") {
      return [
        own,
        `${showPlan} || stop`,
        ...(phase === "apply" ? ["save state.json show -no-color -json || stop"] : []),
      ];
    }
    // Either rendering of a plan can be what crashes.
    const rendered =
      violation.property === "no-crash" && phase !== "apply" ? [`${command} || return`, showPlan] : [command];
    return [...(detection.kind === "hang" ? [`patience=${patienceSeconds}`] : []), ...rendered];
  });
  return [
    `step ${index + 1}`,
    ...(form === "built-in" && editedStates.includes(index) ? [`cp ${STATE_FILE} terraform.tfstate`] : []),
    ...(callsModules ? [`run get -no-color || ${mistake ? "true" : "stop"}`] : []),
    ...commands,
  ];
}

function shows({ detection, violation }: Reproduction): string[] {
  switch (detection.kind) {
    case "printed":
      return shellFunction("shows", [detection.texts.map((text) => `printed ${shellWords([text])}`).join(" && ")]);
    case "leaked":
      return shellFunction("shows", [
        `grep -v '^ *[0-9]*: ' "$tmp/step" | grep -qF -e ${shellWords([detection.secret])}`,
      ]);
    case "hang":
      return shellFunction("shows", ['[ -e "$tmp/hung" ]']);
    case "planned":
      return shellFunction("shows", ['[ "$status" -eq 0 ]']);
    case "overtaken":
      return shellFunction("shows", [`overtakes ${shellWords([detection.begun, detection.complete])}`]);
    case "json": {
      const locals = writeBlock("locals", writeArguments([...detection.locals, ["shows", detection.condition]]));
      return ["shows() {", "  holds <<'EOF'", ...locals, "EOF", "}"];
    }
    case "none":
      return shellFunction("shows", [`check_finds ${shellWords([violation.symptom])}`]);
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
      return printable(`${command}, which prints "${detection.begun}" without "${detection.complete}" before it`);
    case "json":
      return detection.phase === "apply" ? "the last plan, beside the state that applying it leaves" : command;
    case "none":
      return "the report of planfuzz check: the engine's own output does not tell";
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
