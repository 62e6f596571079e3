import { paragraphs, quote } from "../hcl/syntax.js";
import type { Violation } from "../model/findings/violation.js";
import type { Phase } from "../model/trace/trace.js";
import { isCrash } from "../properties/no-crash.js";
import { objectsTracked } from "../properties/objects-tracked.js";
import type { Exportable } from "../targets/exported/folder.js";
import type { Reproduction } from "./reproduction.js";
import { STATE_FILE } from "./script-parts.js";
import { shellWords } from "./shell.js";
import type { ExportedStep } from "./steps.js";
import { exportedSteps, twinOf } from "./steps.js";

const PLAN = "saved.tfplan";

/** Going on to a further step has the provider tell of the last one. */
const ASK = "serve next";

/** Ends a command after which, if it fails, the script runs no other. */
const OR_END = " || return";

/** What the script did, as someone would type it. `lastOutput` is what it printed for its last step. */
export function plainCommands(reproduction: Reproduction, lastOutput: string): string[] {
  const { release, form, scenario } = reproduction;
  const opening = [
    "mkdir work && cd work",
    ...(form === "served"
      ? [
          "# In a second terminal, in work/: npx --no-install planfuzz serve ..",
          "# Then run the `export TF_REATTACH_PROVIDERS=…` line that it prints in this one.",
        ]
      : []),
  ];
  const copying = (step: string): string[] => [
    ...(step === "1"
      ? []
      : [
          ...(form === "served" ? ["# Press Enter in the second terminal."] : []),
          scenario.kind === "example" ? "rm -f *.tf *.tf.json" : "rm -f *.tf",
        ]),
    `cp -R ../step${step}/. .`,
    ...(form === "provider" ? [`${release.product} init  # the script uses dev_overrides instead`] : []),
  ];
  const typed = (command: string): string[] => {
    const [, step] = /^step (\d+)$/.exec(command) ?? [];
    if (step) return copying(step);
    if (command === "wrapped") return ["# Start again, in twin/:", "cd ../twin", ...opening];
    if (command === ASK) return ["# Press Enter in the second terminal, which then tells what the provider received."];
    if (command.startsWith("patience=")) return [];
    const plain = command
      .replace(/^save (\S+) (.*?)( \|\| \w+)?$/, "run $2 > $1")
      .replace(/^run (.*?)( \|\| .+)?$/, `${release.product} $1`)
      .replace(/^interrupt (.*?)( \|\| .+)?$/, `${release.product} $1  # and Ctrl-C, once it has begun`)
      .replace('"$engine"', release.product);
    return [plain.replace(" -no-color", "")];
  };
  const isPlanShown = /^\$ .* > plan\.json$/m.test(lastOutput);
  const reached = (commands: readonly string[]): readonly string[] => {
    const end = commands.findIndex((command) => command.endsWith(OR_END));
    return end < 0 || isPlanShown ? commands : commands.slice(0, end + 1);
  };
  return paragraphs([opening, ...stepCommands(reproduction).map((commands) => reached(commands).flatMap(typed))]);
}

/** For each step, its lines of the script. */
export function stepCommands(reproduction: Reproduction): string[][] {
  const { scenario, violation, detection } = reproduction;
  const through = (one: Exportable): string[][] =>
    exportedSteps(one)
      .slice(0, violation.step + 1)
      .map((written, index) => commandsOf(reproduction, written, index));
  if (detection.sequel === "wrapped")
    return [...through(scenario), ["wrapped"], ...through(twinOf(scenario) ?? scenario)];
  if (detection.sequel === "import") return [...through(scenario), importCommands(violation)];
  return [...through(scenario), ...(detection.kind === "received" ? [[ASK]] : [])];
}

function importCommands({ resource = "", facts }: Violation): string[] {
  const parts = (facts?.importForm || "{id}")
    .split(/\{(\w+)\}/)
    .flatMap((part, index) => (index % 2 === 1 ? `${resource}.${part}` : part ? quote(part) : []));
  const id = parts.length === 1 ? `tostring(${parts[0]})` : `join("", [${parts.join(", ")}])`;
  return [
    `id=$(echo ${shellWords([id])} | "$engine" console | sed -n 's/^"\\(.*\\)"$/\\1/p')`,
    "rm terraform.tfstate",
    `run import -no-color ${shellWords([resource])} "$id" || stop`,
    "save imported.json show -no-color -json || stop",
  ];
}

/** The command that shows the defect may fail. So may an apply that the provider is told to fail, and the plan of a step with a mistake. */
function commandsOf(reproduction: Reproduction, step: ExportedStep, index: number): string[] {
  const { scenario, violation, detection, form, editedStates, patienceSeconds } = reproduction;
  const { flags, variables, callsModules, mayBeRefused, environment = {} } = step;
  const isLast = index === violation.step;
  const mayFail = step.mayFail || (isLast && violation.property === objectsTracked.name);
  const rightRefusal = isLast ? detection.rightRefusal : undefined;
  const orElse = rightRefusal ? `refused ${shellWords([rightRefusal])}` : "stop";
  const isRefused = mayBeRefused && !isLast;
  const plan = (own: readonly string[]): string => `run ${shellWords(["plan", "-no-color", `-out=${PLAN}`, ...own])}`;
  const showPlan = `save plan.json show -no-color -json ${PLAN}`;
  const phases: [Phase, string[]][] = [
    ["plan", [plan([...flags, ...variables])]],
    ["apply", [`${step.isInterrupted ? "interrupt" : "run"} apply -no-color ${PLAN}`]],
    ["replan", [plan(step.skipsRefresh ? ["-refresh=false"] : [])]],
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
    const rendered = isCrash(violation) && phase !== "apply" ? [command + OR_END, showPlan] : [command];
    return [...(detection.kind === "hang" ? [`patience=${patienceSeconds}`] : []), ...rendered];
  });
  return [
    `step ${index + 1}`,
    ...(form === "built-in" && editedStates.includes(index) ? [`cp ${STATE_FILE} terraform.tfstate`] : []),
    ...Object.entries(environment).map(([name, text]) => `export ${shellWords([`TF_VAR_${name}=${text}`])}`),
    // An example's edit may be what `get` fails on.
    ...(callsModules ? [`run get -no-color || ${mayBeRefused || scenario.kind === "example" ? "true" : "stop"}`] : []),
    ...commands,
  ];
}
