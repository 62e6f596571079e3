import semver from "semver";
import { paragraphs, writeTraversal } from "../hcl/syntax.js";
import type { StatusRange } from "../model/findings/finding.js";
import type { Finding } from "../model/findings/result.js";
import type { Violation } from "../model/findings/violation.js";
import { parseRelease } from "../model/release.js";
import { acceptsValid } from "../properties/accepts-valid.js";
import { isPrivate } from "../properties/all.js";
import { assertionsHold } from "../properties/module/assertions-hold.js";
import { editsStayLocal } from "../properties/module/edits-stay-local.js";
import { isCrash, isHang } from "../properties/no-crash.js";
import { explainIdioms } from "./draft/idioms.js";
import { panickingFunction } from "./draft/panic.js";
import { productName, projectOf } from "./draft/projects.js";
import { prose, sentence } from "./draft/prose.js";
import { releaseLines } from "./draft/releases.js";
import { ruleFor } from "./draft/rule.js";
import { inWords } from "./in-words.js";
import { code, fenced, plain } from "./markdown-text.js";
import { isLimit } from "./severity.js";
import { capitalised, commandLine, headlineOf } from "./text.js";

export interface DraftContext {
  /** planfuzz's own. */
  readonly version: string;
  /** For a draft that lies in an exported folder. */
  readonly exported?: {
    /** The names of its script and its trace log. */
    readonly script: string;
    readonly log: string;
    /** What the script needs besides the engine, as a sentence of Markdown. */
    readonly needs: string;
    /** What the script does, as shell commands and comments. */
    readonly commands: readonly string[];
    /** How often the script repeats its steps at most, for a defect that does not show in every run. */
    readonly tries?: number;
    /** What the engine's `version` printed. */
    readonly versionOutput: string;
    readonly statuses: readonly StatusRange[];
    /** The last step inside one more module, where the finding is a comparison with that. */
    readonly inModule?: readonly string[];
  };
}

/** GitHub takes 65,536 characters for a whole issue. */
const MOST_OUTPUT = 20_000;

/** Markdown under the headings of the project's bug template. The first heading is the title. It suggests no fix. */
export function renderIssueDraft(finding: Finding, context: DraftContext): string {
  const project = projectOf(finding);
  const heading = (name: string): string[] => [`### ${name}`];
  const ofProject = (name: string): string[] => heading(project ? `${project.name} ${name}` : name);
  const disclosure = [disclosureOf(finding, context)];
  const lines = paragraphs([
    [`# ${prose(capitalised(headlineOf(finding.summary)))}`],
    ...advice(finding, context),
    ofProject("Version"),
    ...versions(finding, context),
    ofProject("Configuration Files"),
    ...configuration(finding, context),
    heading("Debug Output"),
    debugOutput(finding, context),
    heading("Expected Behavior"),
    ...expectation(finding),
    heading("Actual Behavior"),
    ...observation(finding),
    heading("Steps to Reproduce"),
    ...steps(finding, context),
    heading("Additional Context"),
    ...background(finding, context),
    project?.disclosureHeading ? [] : disclosure,
    heading("References"),
    references(finding),
    ...(project?.disclosureHeading ? [heading(project.disclosureHeading), disclosure] : []),
  ]);
  return `${lines.join("\n")}\n`;
}

/** For whoever files it. Only the warning of a security matter shows once it is rendered. */
function advice(finding: Finding, { exported }: DraftContext): string[][] {
  const { provider, blame, property, upstream = [] } = finding;
  const project = projectOf(finding);
  // A `>` could end the comment.
  const other =
    blame === "provider" && provider
      ? `the provider ${code(provider.replaceAll(">", ""))}`
      : `the ${blame ?? "engine"}`;
  const isReported = project && upstream.some((issue) => issue.startsWith(`${project.repository}#`));
  const product = project ? parseRelease(finding.engine)?.product : undefined;
  const latest = exported?.statuses
    .filter((range) => range.product === product)
    .toSorted((a, b) => semver.compare(a.from, b.from))
    .at(-1);
  const comment = [
    `A draft for the maintainers of ${project?.name ?? other}. Nothing has been filed.`,
    isLimit(finding) &&
      "It is on record as a limit, not a defect: the makers acknowledge it, or their documentation leaves it open. Don't file it as a bug: at most, ask for a change or for clearer documentation.",
    isReported && "They have an issue about it, under References: add to that one, if this tells more.",
    latest?.status === "fixed" &&
      `It is on record as fixed by ${semver.valid(latest.from)}, so file it only if it is back.`,
    exported && "Attach this folder as a zip file.",
  ];
  const channel = project?.privately ?? "the contact in the `SECURITY.md` of their repository";
  const warning = `> **Report this privately, not in a public issue: it may be a security matter.** Send it to ${channel}`;
  return [[`<!-- ${comment.filter(Boolean).join(" ")} -->`], isPrivate({ property }) ? [warning] : []];
}

function versions({ engine, provider }: Finding, { exported }: DraftContext): string[][] {
  const release = parseRelease(engine);
  const name = release ? `${productName(release.product)} v${release.version}` : engine;
  return [fenced("shell", exported?.versionOutput ?? name), provider ? [`With the provider ${code(provider)}.`] : []];
}

function configuration({ hcl = [], reproduce }: Finding, { exported }: DraftContext): string[][] {
  if (hcl.length === 0) return [["None is on record."]];
  const steps = hcl.flatMap((lines, index) => [
    hcl.length > 1 ? [`Step ${index + 1}${index > 0 ? `, on the state that step ${index} leaves` : ""}:`] : [],
    fenced("hcl", lines.join("\n")),
  ]);
  if (reproduce.includes("--module")) return [["The module's input:"], ...steps];
  const inModule = exported?.inModule;
  return inModule ? [...steps, ["The last step, inside one more module:"], fenced("hcl", inModule.join("\n"))] : steps;
}

function debugOutput({ file, blame, property, reproduce }: Finding, { exported }: DraftContext): string[] {
  if (exported) return [`${code(exported.log)} in the attached folder is the script's run with \`TF_LOG=trace\`.`];
  const isInModule = reproduce.includes("--module");
  if (
    file &&
    blame === "module" &&
    reproduce[1] === file &&
    [acceptsValid, assertionsHold, editsStayLocal].some(({ name }) => name === property)
  ) {
    const flags = reproduce.slice(2).filter((flag, at, all) => ![flag, all[at - 1]].includes("--upgrade-from"));
    const command = [
      "export",
      file,
      "--out",
      "tests",
      ...flags.map((flag) => (flag === "--allow-real" ? "--simulate" : flag)),
    ];
    return [`${code(commandLine(command))} writes a test that fails until this is fixed.`];
  }
  if (!file || isInModule) return ["Run the steps below with `TF_LOG=trace`, and attach the log."];
  const command = code(commandLine(["export", file, "--out", "report"]));
  return [`${command} writes the \`TF_LOG=trace\` log and a script that reproduces this. Attach that folder.`];
}

function expectation(finding: Finding): string[][] {
  const { violation, hcl = [] } = finding;
  const rule = ruleFor(finding);
  return [
    ...(violation ? sentence([placeOf(violation, hcl.length), ...inWords(violation).expected]) : []),
    rule ? [rule] : [],
  ];
}

function observation(finding: Finding): string[][] {
  const { violation, output = "" } = finding;
  const panicked = panickingFunction(finding);
  const shown = output.length > MOST_OUTPUT ? `${output.slice(0, MOST_OUTPUT)}\n[cut off]` : output;
  return [
    ...(violation ? whatHappens(violation) : []),
    panicked ? [`The panic is in ${code(panicked)}.`] : [],
    ...(shown ? [["<details><summary>The engine's output</summary>"], fenced("text", shown), ["</details>"]] : []),
  ];
}

function whatHappens(violation: Violation): string[][] {
  const { symptom, observed, history = [], suspect } = violation;
  const isPanic = isCrash(violation) && !isHang(violation);
  const [first = "", ...rest] = inWords(violation).observed;
  const opening = typeof first === "string" ? capitalised(first) : first;
  return [
    ...(typeof observed === "string" && (isPanic || /^(Error|\S+:\d+): /.test(observed))
      ? [
          [observed.includes(symptom) || !isPanic ? "It fails:" : `${prose(capitalised(symptom))}:`],
          fenced("text", observed),
        ]
      : sentence([`${symptom}. `, opening, ...rest])),
    ...history.flatMap(([label, held]) => sentence([`${label}: `, held])),
    suspect ? [`Most likely at fault: ${plain(suspect)}.`] : [],
  ];
}

/** Ends in a colon and a space, unless it is empty. */
function placeOf({ step, resource, path = [] }: Violation, steps: number): string {
  const place = [resource, writeTraversal(path)].filter(Boolean).join(".");
  const parts = [steps > 1 && `in step ${step + 1}`, place && `for \`${place}\``].filter(Boolean);
  return parts.length > 0 ? `${parts.join(", ")}: ` : "";
}

function steps({ reproduce }: Finding, { version, exported }: DraftContext): string[][] {
  if (!exported) {
    return [
      ["Each step is planned with `-out`, applied from that plan, and planned again. With planfuzz installed:"],
      fenced("shell", `${commandLine(reproduce)}  # planfuzz ${version}`),
    ];
  }
  const run = code(`sh ${exported.script} PATH/TO/BINARY`);
  return [
    [`In the attached folder, run ${run}. ${exported.needs}`],
    exported.tries
      ? [
          `The defect does not show in every run, so the script repeats its steps until it does, up to ${exported.tries} times. By hand, you may have to repeat them too, each time with no state.`,
        ]
      : [],
    ["It exits with 1 if the defect shows and 0 if not, as `git bisect run` expects. By hand, the same is:"],
    fenced("shell", exported.commands.join("\n")),
  ];
}

function background(finding: Finding, { exported }: DraftContext): string[][] {
  const { engine, note, flaky, unshrunk, hcl = [] } = finding;
  const facts = [
    ...explainIdioms(hcl.flat().join("\n")),
    flaky && !exported?.tries && "It does not show in every run.",
    unshrunk && "The configuration has not been minimised.",
  ].filter(Boolean);
  const release = parseRelease(engine);
  const seen = release ? [{ product: release.product, from: release.version, status: "known" } as const] : [];
  const releases = releaseLines(exported?.statuses ?? [], seen);
  return [
    releases.length > 0 ? ["Releases on record. Older ones, and some in between, may not have been tried:"] : [],
    releases,
    facts.length > 0 ? [facts.join(" ")] : [],
    note ? [`A note from triage, which you may find wrong: ${prose(note)}`] : [],
  ];
}

/** An issue's own name stays a link. */
function references({ upstream = [] }: Finding): string[] {
  const items = upstream.map((issue) => `- ${/^[a-z\d][\w.-]*\/[\w.-]+#\d+$/i.test(issue) ? issue : plain(issue)}`);
  return items.length > 0 ? items : ["No related issue is on record."];
}

function disclosureOf({ id }: Finding, { version }: DraftContext): string {
  return (
    `A fuzzer found this, and generated the configuration and this report: planfuzz ${plain(version)}, which knows it as ${code(id)}. ` +
    "It runs no language model, but an LLM wrote its code and its sentences, and the titles and notes of the defects that it ships with."
  );
}
