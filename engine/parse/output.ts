import { unlessEmpty } from "../../model/scenario/removal.js";
import type { Message } from "../../model/trace/message.js";
import { MILESTONES } from "../../model/trace/milestones.js";
import type { Apply, Milestone } from "../../model/trace/trace.js";
import { lookup } from "../../support/records.js";
import { classify, diagnosticsIn } from "./messages.js";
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
  // `show -json` has no heading for this one.
  const headed = from === "stderr" ? stream.replace(/^(?=Failed to marshal )/m, "Error: ") : stream;
  return diagnosticsIn(headed, DIAGNOSTIC[from]).flatMap((part): Passage[] => {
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

const PROGRESS =
  /^(\S.*?)(?: \((?:deposed[^)]*|[0-9a-f]{8})\))?: (?:([A-Z][a-z]+\.\.\.)(?: \[|$)|([A-Z][a-z]+ complete) after)/gm;

const INVOKING = /^Action (started|complete): (.+?) \(triggered by (.+)\)$/gm;

/** What a command prints follows its provisioner's name in parentheses, and so can't pass for this. */
const PROVISIONING = /^((?:[\p{ID_Continue}.-]|\[(?:\d+|"(?:\\.|[^"\\])*")\])+): Provisioning with '[\w-]+'\.\.\.$/gmu;

/** What an apply says that it did. */
export function progressIn(text: string): Pick<Apply, "operations" | "progress" | "provisioned"> {
  const lines = [...text.matchAll(PROGRESS), ...text.matchAll(INVOKING)].sort((a, b) => a.index - b.index);
  const progress = lines.flatMap(([line, ...parts]): Milestone[] => {
    if (line.startsWith("Action ")) {
      const [word, invoked, printedAddress = ""] = parts;
      return [{ printedAddress, action: "invoke", invoked, is: word === "started" ? "begun" : "complete" }];
    }
    const [printedAddress = "", begun, complete] = parts;
    const milestone = lookup(MILESTONES, begun ?? complete ?? "");
    return milestone ? [{ printedAddress, ...milestone }] : [];
  });
  const operations = progress.flatMap(({ printedAddress, action, is }) =>
    is === "complete" && action !== "read" && action !== "invoke" ? [{ printedAddress, action }] : [],
  );
  const provisioned = [...text.matchAll(PROVISIONING)].map(([, address = ""]) => address);
  return { operations, progress, provisioned: unlessEmpty(provisioned) };
}

/** Each engine puts its own host before a provider's address, though nothing comes from there. */
export const PROVIDER_HOST = /(?<=")[a-z.]+\/(?=[\w-]+\/[\w-]+\\?")/g;
/** A diagnostic in one case's own names. */
export function messageIn(text: string, naming: Naming): Message {
  return classify(
    naming.plain(text).replace(PROVIDER_HOST, "").trim(),
    (type) => lookup(naming.schemas, type) !== undefined,
  );
}
