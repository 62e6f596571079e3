import { paragraphs, writeTraversal } from "../hcl/syntax.js";
import { writeValue } from "../hcl/write/value.js";
import type { Finding } from "../model/findings/result.js";
import type { Evidence } from "../model/findings/violation.js";
import { parseRelease } from "../model/release.js";
import { propertyNamed } from "../properties/all.js";
import { code, fenced, plain } from "./markdown-text.js";
import { capitalised, commandLine } from "./text.js";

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
  };
}

const ENGINES = {
  tofu: { name: "OpenTofu", privately: "https://github.com/opentofu/opentofu/security/advisories/new" },
  terraform: { name: "Terraform", privately: "security@hashicorp.com" },
} as const;

/** Markdown under the headings of both engines' bug templates. The first heading is the title. */
export function renderIssueDraft(finding: Finding, context: DraftContext): string {
  const { violation, output } = finding;
  const property = propertyNamed(finding.property);
  const lines = paragraphs([
    [`# ${plain(finding.summary)}`],
    address(finding),
    ["## Version"],
    fenced("text", [engineOf(finding), finding.provider && `+ provider ${finding.provider}`].join("\n")),
    ["## Configuration Files"],
    ...configuration(finding),
    ["## Debug Output"],
    debugOutput(finding, context),
    ["## Expected Behavior"],
    ...(violation ? evidence(`${placeOf(finding)}:`, violation.expected) : []),
    property ? [property.rule] : [],
    ["## Actual Behavior"],
    ...(violation ? evidence(`${plain(capitalised(violation.symptom))}:`, violation.observed) : []),
    ...(output ? [["<details><summary>The engine's output</summary>"], fenced("text", output), ["</details>"]] : []),
    ["## Steps to Reproduce"],
    ...steps(finding, context),
    ["## Additional Context"],
    ...background(finding, context),
  ]);
  return `${lines.join("\n")}\n`;
}

function engineOf({ engine }: Finding): string {
  const release = parseRelease(engine);
  return release ? `${ENGINES[release.product].name} v${release.version}` : engine;
}

/** Whom the draft is for, and how it must reach them. */
function address({ engine, provider, blame, property }: Finding): string[] {
  const product = parseRelease(engine)?.product;
  const project = blame === "provider" || blame === "module" ? undefined : product && ENGINES[product];
  const other = blame === "provider" && provider ? `the provider ${code(provider)}` : `the ${blame ?? "engine"}`;
  const heading = `> A draft for the maintainers of ${project?.name ?? other}. Nothing has been filed.`;
  if (property !== "sensitive-hidden") return [heading];
  const channel = project?.privately ?? "the contact in the `SECURITY.md` of their repository";
  return [
    heading,
    ">",
    `> **Report this privately, not in a public issue: it may be a security matter.** Send it to ${channel}`,
  ];
}

function configuration({ hcl = [] }: Finding): string[][] {
  if (hcl.length === 0) return [["None is on record."]];
  return hcl.flatMap((lines, index) => [
    hcl.length > 1 ? [`Step ${index + 1}${index > 0 ? `, on the state that step ${index} leaves` : ""}:`] : [],
    fenced("hcl", lines.join("\n")),
  ]);
}

function debugOutput({ file, blame, property, reproduce }: Finding, { exported }: DraftContext): string[] {
  if (exported) return [`${code(exported.log)} in the attached folder is the script's run with \`TF_LOG=trace\`.`];
  const isInModule = reproduce.includes("--module");
  if (
    file &&
    blame === "module" &&
    reproduce[1] === file &&
    /^(accepts-valid|assertions-hold|edits-stay-local)$/.test(property)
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

function placeOf({ violation }: Finding): string {
  const { step = 0, resource, path = [] } = violation ?? {};
  const place = [resource, writeTraversal(path)].filter(Boolean).join(".");
  return `In step ${step + 1}${place && `, at ${code(place)}`}`;
}

function evidence(lead: string, shown: Evidence): string[][] {
  return [[lead], typeof shown === "string" ? fenced("text", shown) : fenced("hcl", writeValue(shown))];
}

function steps({ reproduce }: Finding, { version, exported }: DraftContext): string[][] {
  if (!exported) {
    return [
      ["Each step is planned with `-out`, applied from that plan, and planned again. With planfuzz installed:"],
      fenced("shell", `${commandLine(reproduce)}  # planfuzz ${version}`),
    ];
  }
  return [
    [`In the attached folder, run ${code(`sh ${exported.script} PATH/TO/BINARY`)}. ${exported.needs} It does this:`],
    fenced("shell", exported.commands.join("\n")),
  ];
}

function background({ id, note, flaky, unshrunk, hcl = [] }: Finding, { version }: DraftContext): string[][] {
  const isSynthetic = hcl.some((lines) => lines.some((line) => /^(resource|data) "planfuzz5?_/.test(line)));
  const facts = [
    `A fuzzer found this: planfuzz ${plain(version)}, which knows it as ${code(id)}.`,
    isSynthetic && "The `planfuzz_` types are those of its test provider, which touches nothing real.",
    flaky && "It does not show in every run.",
    unshrunk && "The configuration has not been minimised.",
  ];
  return [[facts.filter(Boolean).join(" ")], note ? [`A note on record, not confirmed: ${plain(note)}`] : []];
}
