import { FUNCTION_PANICS, PROVIDER_DIES } from "../../model/findings/violation.js";
import { type Apply, type Failure, type Milestone, type Phase, withoutKeys } from "../../model/trace/trace.js";
import { SIMULATED_FAILURE } from "../../provider/simulator.js";
import { type Dictionary, lookup } from "../../support/records.js";
import { type Naming, PREFIX } from "./state.js";

// Reads what the engine prints for people. Its `-json` streams would be easier, but they bypass the plan renderer,
// which is under test too, and old releases lack them.

/** A run of lines that is about one case of a batch, or about none in particular. */
export interface Passage {
  readonly prefix: string | undefined;
  readonly text: string;
  readonly isError: boolean;
}

/** The warning about the way in which we load real providers. It names the scratch folder. */
const OVERRIDES = /^.*?published\s+releases\.\n/s;
const QUOTED_SOURCE = /^ *\d+: .*\n?/gm;

/** Errors go only to standard error. What looks like one on the other stream is a value. */
const DIAGNOSTIC = { stdout: /^(?=Warning: )/m, stderr: /^(?=Error: |Warning: )/m };

export function passagesOf(stream: string, from: keyof typeof DIAGNOSTIC = "stderr"): Passage[] {
  // Releases before 0.15 answer an option that they lack with nothing but their help.
  if (stream.startsWith("Usage: ")) return [{ prefix: undefined, text: "Error: Unsupported option", isError: true }];
  // What follows the stack of a provider's panic is about no resource.
  const [beforeStack = ""] = stream.split(/^Stack trace from the .* plugin:$/m);
  return beforeStack.split(DIAGNOSTIC[from]).flatMap((part): Passage[] => {
    const isError = from === "stderr" && part.startsWith("Error: ");
    if (!isError && !part.startsWith("Warning: ")) return linesByOwner(part);
    // A warning has no end mark. What follows the last one is the list of outputs.
    const [diagnostic = "", rest = ""] = isError ? [part] : part.split(/^(?=Outputs:$)/m);
    if (part.startsWith("Warning: Provider development overrides")) return linesByOwner(part.replace(OVERRIDES, ""));
    const text = diagnostic.replace(QUOTED_SOURCE, "");
    return [{ prefix: PREFIX.exec(text)?.[0], text, isError }, ...linesByOwner(rest)];
  });
}

/** A line that names no case continues the one before it. */
function linesByOwner(text: string): Passage[] {
  return text
    .split(/^(?=.*pf\d+_)/m)
    .map((lines) => ({ prefix: PREFIX.exec(lines)?.[0], text: lines, isError: false }));
}

/** Whether a plan's text says that there is nothing to do. */
export function saysNoChanges(stdout: string): boolean {
  return /^No changes\. /m.test(stdout) && !/^Plan: /m.test(stdout);
}

const MILESTONES: Dictionary<Omit<Milestone, "printedAddress">> = {
  "Creating...": { action: "create", is: "begun" },
  "Modifying...": { action: "update", is: "begun" },
  "Destroying...": { action: "delete", is: "begun" },
  "Reading...": { action: "read", is: "begun" },
  "Creation complete": { action: "create", is: "complete" },
  "Modifications complete": { action: "update", is: "complete" },
  "Destruction complete": { action: "delete", is: "complete" },
  "Read complete": { action: "read", is: "complete" },
};
const PROGRESS =
  /^(\S.*?)(?: \((?:deposed[^)]*|[0-9a-f]{8})\))?: (?:([A-Z][a-z]+\.\.\.)(?: \[|$)|([A-Z][a-z]+ complete) after)/gm;

/** How the line starts that tells of a current object's milestone. */
export function progressLine({ printedAddress, action, is }: Milestone): string {
  const [words] = Object.entries(MILESTONES).find(([, one]) => one.action === action && one.is === is) ?? [];
  return `${printedAddress}: ${words}`;
}

/** What an apply says that it did. */
export function progressIn(text: string): Pick<Apply, "operations" | "progress"> {
  const progress = [...text.matchAll(PROGRESS)].flatMap(([, printedAddress = "", begun, complete]) => {
    const milestone = lookup(MILESTONES, begun ?? complete ?? "");
    return milestone ? [{ printedAddress, ...milestone }] : [];
  });
  const operations = progress.flatMap(({ printedAddress, action, is }) =>
    is === "complete" && action !== "read" ? [{ printedAddress, action }] : [],
  );
  return { operations, progress };
}

/** Each engine puts its own host before a provider's address, though nothing comes from there. */
export const PROVIDER_HOST = /(?<=")[a-z.]+\/(?=[\w-]+\/[\w-]+\\?")/g;
const CONTRADICTION =
  /^(Provider produced|Provider returned invalid|Invalid provider response|Cycle)|bug in (Terraform|OpenTofu)|\bpanic( in function|: )/;
/** The headings of errors whose text is the module's own, and so says nothing of the engine or the machine. */
export const AUTHORED = /^(Error: )?(Invalid value for variable|[\w ]+ (pre|post)condition failed)/;

/** How a provider's SDK says that the provider has a bug, where the provider itself would refuse its input. */
export const PROVIDER_BUG: RegExp =
  /is always an? (error|bug|issue|problem) (in|with) the (Terraform )?provider|is (always )?an? (error|bug|issue|problem) (in|with) (the provider and should be reported|(Terraform or )?terraform-plugin-framework)/i;

/** By its page, OpenTofu's destroy ends with this error if it has kept an object, as `destroy = false` asks. */
const KEPT_BY_DESTROY = "Destroy was successful but left behind forgotten instances";

const FUNCTION_PANIC = /Call to function "(?:core::)?([\w:]+)" failed: panic in function implementation/;

export function failureOf(error: string, phase: Phase, naming: Naming, isHandWritten?: boolean): Failure {
  const detail = naming.plain(error).replace(PROVIDER_HOST, "").trim();
  const flowing = detail.replace(/^Error: /, "").replace(/\s+/g, " ");
  const heading = /^Error: (.*)/.exec(detail)?.[1] ?? "";
  const addresses = [...flowing.matchAll(ADDRESS)].flatMap(([, module = "", type = "", name, attribute]) =>
    lookup(naming.schemas, type) ? [{ resource: withoutKeys(`${module}${type}.${name}`), attribute }] : [],
  );
  const panicked = AUTHORED.test(heading) ? undefined : FUNCTION_PANIC.exec(flowing)?.[1];
  if (panicked)
    return {
      phase,
      kind: "crash",
      summary: FUNCTION_PANICS + panicked,
      detail: detail.replace(/\s+goroutine\s.*/s, ""),
    };
  return {
    phase,
    kind: kindOf(heading, flowing, isHandWritten),
    summary: heading
      .replace(/:( .*|$)/, "")
      .replace(ADDRESS, "a resource")
      .replace(/"[^"]*"/g, "…"),
    detail,
    resource: heading.startsWith("Cycle") ? undefined : addresses[0]?.resource,
    attribute: /value(?: for|:) \.(\w+)/.exec(flowing)?.[1] ?? addresses.find((one) => one.attribute)?.attribute,
  };
}

function kindOf(heading: string, text: string, isHandWritten?: boolean): Failure["kind"] {
  if (heading === SIMULATED_FAILURE || heading === KEPT_BY_DESTROY) return "simulated";
  // A cycle in which nothing is destroyed is one of references, as they were written.
  const isMistake = isHandWritten && heading.startsWith("Cycle") && !text.includes("(destroy");
  if (isMistake || AUTHORED.test(heading)) return "refusal";
  if (CONTRADICTION.test(text)) return "contradiction";
  return PROVIDER_BUG.test(text) ? "crash" : "refusal";
}

/** How Go words a write that the machine refused. The engine wraps its messages at any space. */
const REFUSED_WRITE =
  /:\s+(no\s+space\s+left\s+on\s+device|disk\s+quota\s+exceeded|file\s+too\s+large|read-only\s+file\s+system)/;

export function refusedWriteIn(stderr: string): string | undefined {
  return REFUSED_WRITE.exec(withoutAuthored(stderr))?.[1];
}

function withoutAuthored(stderr: string): string {
  const parts = stderr.split(DIAGNOSTIC.stderr);
  return parts.filter((part) => !AUTHORED.test(part)).join("");
}

const KEY = String.raw`(?:\[(?:\d+|"(?:\\.|[^"\\])*")\])?`;
const ADDRESS = new RegExp(
  String.raw`((?:module\.[\w-]+${KEY}\.)*)((?:data\.)?[a-z0-9]+_[\w-]+)\.([\w-]+)${KEY}(?:\.(\w+))?`,
  "g",
);

/** Captures what follows the package, such as `(*Graph).walk.func1`. */
const ENGINE_FRAME = /^github\.com\/(?:hashicorp\/terraform|opentofu\/opentofu)\/[^.\s]+\.(\S+)\(.*\)$/gm;

/** OpenTofu may say no more of a provider's panic than this. */
export function isProviderGone(text: string): boolean {
  return /^Error: (Plugin did not respond|Request cancelled)$|^Stack trace from the .* plugin:$/m.test(text);
}

export function providerCrashIn(stderr: string, phase: Phase): Failure | undefined {
  if (!isProviderGone(stderr)) return undefined;
  const detail = /^(?:panic|fatal error): .+/m.exec(stderr)?.[0] ?? "the provider did not respond";
  const stack = stderr.slice(Math.max(0, stderr.indexOf("Stack trace from")));
  return { phase, kind: "crash", summary: PROVIDER_DIES, detail, stack };
}

/** A panic is known by the engine's innermost function on its stack: its message can differ from run to run. */
export function crashIn(stderr: string, phase: Phase): Failure | undefined {
  if (isProviderGone(stderr)) return undefined;
  if (!/^!+ \w+ CRASH !+$/m.test(stderr) && !/^(panic|fatal error): /m.test(withoutAuthored(stderr))) return undefined;
  const stack = stderr.slice(Math.max(0, stderr.lastIndexOf("\npanic(")));
  const frames = [...stack.matchAll(ENGINE_FRAME)].map(([, symbol = ""]) => symbol);
  const innermost = frames.find((symbol) => !/panic/i.test(symbol));
  const place = innermost?.match(/\b(?!func\d|range\d)[A-Za-z_]\w*/g)?.at(-1) ?? "an unknown function";
  const message = /^!+ \w+ CRASH !+\n+(?:panic: )?(.+)\ngoroutine|^(?:panic|fatal error): (.+)/m.exec(stderr);
  return {
    phase,
    kind: "crash",
    summary: `panic in ${place}`,
    detail: message?.[1] ?? message?.[2] ?? stack.trim(),
    stack: stderr,
  };
}
