import type { Message, MessageCode } from "../../model/trace/message.js";
import { says } from "../../model/trace/message.js";
import type { Failure, Phase } from "../../model/trace/trace.js";
import { withoutKeys } from "../../model/trace/trace.js";
import { PROVIDER_REFUSES, PROVIDER_WARNS } from "../../provider/simulated/providers.js";
import { SIMULATED_FAILURE } from "../../provider/simulator.js";
import type { Dictionary } from "../../support/records.js";
import { lookup, uniqueBy } from "../../support/records.js";

// The engines' and the SDKs' English. tests/engine/messages/ has what each release prints.

/** These go by the heading. The text of those that are `AUTHORED` is the module's own, and says nothing more. */
const BY_HEADING = {
  simulated: new RegExp(`^${SIMULATED_FAILURE}$`),
  // By its page, OpenTofu's destroy ends with this error if it has kept an object, as `destroy = false` asks.
  "kept-by-destroy": /^Destroy was successful but left behind forgotten/,
  validation: /^Invalid value for variable/,
  precondition: /^[\w ]+ precondition failed/,
  postcondition: /^[\w ]+ postcondition failed/,
  check: /^Check block assertion failed/,
  protected: /^(Resource i|I)nstance cannot be destroyed/,
  deprecated: /deprecated/i,
  "provider-refuses": new RegExp(`^${PROVIDER_REFUSES}:`),
  "provider-warns": new RegExp(`^${PROVIDER_WARNS}:`),
  cycle: /^Cycle\b/,
  "provider-breach": /^Provider (produced|returned invalid)/,
  "plan-breach": /^Provider produced (invalid|inconsistent final) plan/,
  "provider-gone": /^(Plugin did not respond|Request cancelled)$/,
  "about-saved-plan": /^Reference to undeclared|saved plan|plan variable/i,
  setup: /^(?!The provider ).*\b(providers?|plugins?|lock file|not installed)\b/i,
  "nothing-to-import": /^(Cannot import non-existent|Import returned null resource)/,
  "untargeted-move": /^Moved resource instances excluded by targeting/,
  "bad-index": /^Invalid index/,
  evaluation:
    /^(Invalid|Unsupported|Missing|Duplicate|Incorrect|Inconsistent|Iteration|Attempt|Reference|Call to|Error in|Null|Output refers|Moved|Operation failed|Not enough|Too many|Insufficient|Self-|Unsuitable|Splat|Configuration for|Cyclic|No value)/,
} satisfies Partial<Record<MessageCode, RegExp>>;

const AUTHORED: readonly MessageCode[] = [
  "validation",
  "precondition",
  "postcondition",
  "check",
  "provider-refuses",
  "provider-warns",
];
const FUNCTION_PANIC = /Call to function "(?:core::)?([\w:]+)" failed: panic in function implementation/;

/** These go by the whole text on one line, which starts with the heading. */
const BY_TEXT: Record<Exclude<MessageCode, keyof typeof BY_HEADING | "own" | "passed-on" | "crash-banner">, RegExp> = {
  // The command `false` is there to fail.
  "command-fails": /^local-exec provisioner error .* running command 'false'/,
  "cycle-with-destroy": /^Cycle\b.*\(destroy/,
  contradiction:
    /^Invalid provider response|^Failed to marshal plan|bug in (Terraform|OpenTofu)|\bpanic( in function|: )/,
  "function-panic": FUNCTION_PANIC,
  "provider-bug":
    /is always an? (error|bug|issue|problem) (in|with) the (Terraform )?provider|is (always )?an? (error|bug|issue|problem) (in|with) (the provider and should be reported|(Terraform or )?terraform-plugin-framework)/i,
  machine: /instantiate provider|load plugin schemas|Failed to (save|persist) state/,
  "other-version":
    /^(Unsupported (argument|block type)|Missing required argument|Invalid (resource type|data source)|Call to unknown function|(Insufficient|Too many) \S+ blocks|Experiment)|has no argument, nested block, or exported attribute/,
  // A server can't read what the provider has sent, or two requests have got in each other's way.
  "malformed-request":
    /syntax error|error in your SQL syntax|unterminated (quoted|dollar)|malformed (array|range|record) literal|invalid URL escape|invalid control character in URL|unexpected token/i,
  race: /concurrently updated|deadlock|could not serialize access|concurrent (map|modification)/i,
  "missing-file": /no file exists at/,
  "no-importer": /(doesn't|does not) support import|Import Not Implemented/i,
  "unknown-value": /determined until apply|known only after apply/,
  "sensitive-value": /\bsensitive\b/i,
  "ephemeral-value": /\bephemeral\b(?!\.\w| ")/i,
  "no-common-type":
    /of any single type|must (all )?have the same type|must have consistent types|must be of the same type|cannot find a common base type|same type or convertible|types must all match/,
  infinity: /cannot serialize infinity/,
  size: /greater than or equal to the length|has no elements|empty (list|tuple)|greater than the length|number of keys|divide by zero/,
  "no-room":
    /insufficient address space|prefix (extension )?of \d+ does not accommodate|would extend prefix|not enough remaining address space/,
  conflict: /conflicts with|only one of .* can be specified|cannot be specified when|attributes specified when one/,
  required: /is required, but no definition|must be specified|marked it as required|Null values are not allowed/,
  "required-with": /all of `[^`]*` must be specified/,
  "missing-key":
    /^Missing map element|does not identify an element in this collection value\.|lookup failed to find|has no attribute|item not found/,
  shape:
    /^(Unsupported attribute|Inconsistent cond|Incorrect |Iteration over non|Invalid (operand|value for input|dynamic|template))|required(, but|\.|;)|must (all )?(be|have) (a|an|the same|of|maps)\b|no expression succeeded: - Unsupported attribute|does not have any indices|only works with/,
  "duplicate-key": /produced the key/,
  "null-value":
    /^(Iteration over|Attempt to (get attribute from|index)) null value|must not be null|expression result is null/,
  "missing-attribute": /^Missing map element/,
  "lookup-default": /default value must have the same type as the map elements/,
  "not-cidr": /invalid CIDR (address|expression)/,
  "not-json": /"jsondecode" failed/,
  "not-yaml": /"yamldecode" failed/,
  "not-base64": /failed to decode base64|"base64decode" failed/,
  "not-number": /a number is required|cannot convert ".*" to number|cannot parse ".*" as a base/,
  "not-bool": /a bool is required|cannot convert ".*" to bool/,
  "not-timestamp": /not a valid RFC3339/,
  "not-duration": /time: (invalid duration|missing unit|unknown unit)/,
  "not-regex": /error parsing regexp|invalid regexp pattern/,
  "not-of-form": /pattern did not match|"(csvdecode|textdecodebase64|urldecode|templatestring)" failed/,
  "bad-format": /no verbs in format string|"args" parameter: too many arguments|"format(list)?" failed/,
};

/** What tells one "inconsistent final plan" or "result" from another. */
const CLAUSES: readonly (readonly [RegExp, string])[] = [
  [/changed the planned action from (\w+) to (\w+)/, "$1 becomes $2"],
  [/was null, but now/, "a null gets a value"],
  [/, but now null/, "a value becomes null"],
  [/was known, but now unknown/, "a known value becomes unknown"],
  [/has appeared|was absent, but now present/, "something appears"],
  [/has vanished|was present, but now absent/, "something vanishes"],
  [/block (set length|count) changed|length changed/, "a length changes"],
  [/does not correlate with/, "a set's element changes"],
  [/wrong final value type/, "a type changes"],
  [/inconsistent values for sensitive/, "a sensitive value changes"],
  [/, but now /, "a value changes"],
];

const KEY = String.raw`(?:\[(?:\d+|"(?:\\.|[^"\\])*")\])?`;
const ADDRESS = new RegExp(
  String.raw`((?:module\.[\w-]+${KEY}\.)*)((?:data\.)?[a-z0-9]+_[\w-]+)\.([\w-]+)${KEY}(?:\.(\w+))?`,
  "g",
);

/** Reads an error or a warning. `isType` tells a resource's address from what only looks like one. */
export function classify(detail: string, isType: (type: string) => boolean = () => true): Message {
  const text = detail.replace(/^(Error|Warning): /, "");
  const [heading = ""] = text.split("\n", 1);
  const flowing = text.replace(/\s+/g, " ");
  const matching = (table: Dictionary<RegExp>, within: string): MessageCode[] =>
    Object.keys(table).filter((code) => table[code]?.test(within)) as MessageCode[];
  const headed = matching(BY_HEADING, heading);
  const isAuthored = says({ codes: headed }, ...AUTHORED);
  const reasons = says({ codes: headed }, "provider-refuses")
    ? matching({ conflict: BY_TEXT.conflict, required: BY_TEXT.required }, flowing)
    : [];
  // The engine names the object or the provider on whose behalf it passes on an error.
  const codes = isAuthored
    ? [...headed, ...reasons]
    : [...headed, ...matching(BY_TEXT, flowing), ...(/^ +with \S.*,$/m.test(text) ? ["passed-on" as const] : [])];
  const addresses = [...flowing.matchAll(ADDRESS)].flatMap(([, module = "", type = "", name, attribute]) =>
    isType(type) ? [{ resource: withoutKeys(`${module}${type}.${name}`), attribute }] : [],
  );
  const [, file, line, block] = /^ +on (.+?) line (\d+)(?:, in (.*):)?/m.exec(text) ?? [];
  const [, ruleFile, ruleLine] = /validation rule at (\S+):(\d+),/.exec(flowing) ?? [];
  const [pattern, words = ""] = (codes.includes("provider-breach") && CLAUSES.find(([one]) => one.test(flowing))) || [];
  return {
    summary: heading
      .replace(/:( .*|$)/, "")
      .replace(/(?<=^no schema available for )\S+/, "an address")
      .replace(ADDRESS, "a resource")
      .replace(/"[^"]*"/g, "…"),
    detail,
    codes,
    range: file ? { file, line: Number(line), block } : undefined,
    rule: ruleFile ? { file: ruleFile, line: Number(ruleLine) } : undefined,
    resource: codes.includes("cycle") ? undefined : addresses[0]?.resource,
    attribute: /value(?: for|:) \.(\w+)/.exec(flowing)?.[1] ?? addresses.find((one) => one.attribute)?.attribute,
    variables: uniqueBy(
      [...text.matchAll(/(?<![\w.])(?:var\.|variable ")([\p{ID_Continue}-]+)/gu)].map(([, name]) => `var.${name}`),
    ),
    shown: [...text.matchAll(/^ *[│|] (\S+) is (.*)$/gm)].map(([, reference = "", value = ""]) => [reference, value]),
    clause: pattern?.exec(flowing)?.[0].replace(pattern, words),
  };
}

/** An error as it ends a phase. In hand-written HCL, a cycle in which nothing is destroyed is one of references. */
export function failureOf(message: Message, phase: Phase, isHandWritten?: boolean): Failure {
  if (says(message, "function-panic")) {
    const fatal = {
      code: "function-panics",
      about: FUNCTION_PANIC.exec(message.detail.replace(/\s+/g, " "))?.[1],
    } as const;
    return {
      phase,
      kind: "crash",
      fatal,
      summary: message.summary,
      codes: message.codes,
      range: message.range,
      detail: message.detail.replace(/\s+goroutine\s.*/s, ""),
    };
  }
  const kind = (): Failure["kind"] => {
    if (says(message, "simulated", "kept-by-destroy", "command-fails")) return "simulated";
    if (says(message, isHandWritten ? "cycle-with-destroy" : "cycle", "provider-breach", "contradiction"))
      return "contradiction";
    return says(message, "provider-bug") ? "crash" : "refusal";
  };
  return { ...message, phase, kind: kind() };
}

const PROVIDER_STACK = /^Stack trace from the .* plugin:$/m;

/** Splits a stream before each diagnostic. What follows the stack of a provider's panic is about no resource. */
export function diagnosticsIn(stream: string, start: RegExp = /^(?=Error: |Warning: )/m): string[] {
  return (stream.split(PROVIDER_STACK)[0] ?? "").split(start);
}

/** OpenTofu may say no more of a provider's panic than that it is gone. */
export function isProviderGone(stderr: string): boolean {
  return (
    PROVIDER_STACK.test(stderr) ||
    [...stderr.matchAll(/^Error: (.*)/gm)].some(([, heading = ""]) => BY_HEADING["provider-gone"].test(heading))
  );
}

function withoutAuthored(stderr: string): string {
  return diagnosticsIn(stderr)
    .filter((part) => !AUTHORED.some((code) => lookup(BY_HEADING, code)?.test(part.replace(/^\w+: /, ""))))
    .join("");
}

/** How Go words a write that the machine refused. The engine wraps its messages at any space. */
export function refusedWriteIn(stderr: string): string | undefined {
  return /:\s+(no\s+space\s+left\s+on\s+device|disk\s+quota\s+exceeded|file\s+too\s+large|read-only\s+file\s+system)/.exec(
    withoutAuthored(stderr),
  )?.[1];
}

/** Adds the stack of a provider's panic, where only the engine's log has it. */
export function withLoggedPanic(stderr: string, log: string): string {
  const printed = [...log.matchAll(/^\S+ \[[A-Z]+\] +provider\.[\w.-]+(?:: (.*))?$/gm)]
    .map(([, line = ""]) => line)
    .join("\n");
  const start = printed.search(/^(panic|fatal error): /m);
  return start < 0 || PROVIDER_STACK.test(stderr)
    ? stderr
    : `${stderr}\nStack trace from the provider's plugin:\n\n${printed.slice(start)}`;
}

/** Captures the function, file and line of a frame that is not Go's own, nor a library's. */
const OWN_FRAME =
  /^(?!(?:runtime|panic|reflect|internal|sync|database|net|encoding|strings|strconv|bytes|time|io|os|fmt|sort|slices|maps|regexp|context)\b)(\S+)\(.*\)\n\s+(?!.*@v\d)\S*?([\w.-]+\/[\w.-]+\.go:\d+)/m;

export function providerCrashIn(stderr: string, phase: Phase): Failure | undefined {
  if (!isProviderGone(stderr)) return undefined;
  const panic = /^(?:panic|fatal error): .+/m.exec(stderr)?.[0] ?? "the provider did not respond";
  const [, symbol, line] = OWN_FRAME.exec(stderr) ?? [];
  const detail = line ? `${panic}\nat ${line}` : panic;
  const stack = stderr.slice(Math.max(0, stderr.search(PROVIDER_STACK)));
  return {
    phase,
    kind: "crash",
    fatal: { code: "provider-dies", circumstances: symbol ? [`the panic is in ${functionIn(symbol)}`] : undefined },
    summary: "Plugin did not respond",
    codes: ["provider-gone"],
    detail,
    stack,
  };
}

/** A Go function's own name, without its package, its receiver and the closures inside it. */
function functionIn(symbol: string = ""): string {
  return symbol.match(/\b(?!func\d|range\d)[A-Za-z_]\w*/g)?.at(-1) ?? "an unknown function";
}

/** Captures what follows the package, such as `(*Graph).walk.func1`. */
const ENGINE_FRAME = /^github\.com\/(?:hashicorp\/terraform|opentofu\/opentofu)\/[^.\s]+\.(\S+)\(.*\)$/gm;

/** A panic is known by the engine's innermost function on its stack: its message can differ from run to run. */
export function crashIn(stderr: string, phase: Phase): Failure | undefined {
  const hasBanner = /^!+ \w+ CRASH !+$/m.test(stderr);
  if (isProviderGone(stderr) || (!hasBanner && !/^(panic|fatal error): /m.test(withoutAuthored(stderr))))
    return undefined;
  const stack = stderr.slice(Math.max(0, stderr.lastIndexOf("\npanic(")));
  const innermost = [...stack.matchAll(ENGINE_FRAME)]
    .map(([, symbol = ""]) => symbol)
    .find((symbol) => !/panic/i.test(symbol));
  const about = functionIn(innermost);
  const message = /^!+ \w+ CRASH !+\n+(?:panic: )?(.+)\ngoroutine|^(?:panic|fatal error): (.+)/m.exec(stderr);
  const detail = message?.[1] ?? message?.[2] ?? stack.trim();
  return {
    phase,
    kind: "crash",
    fatal: { code: "panics", about },
    summary: "panic",
    codes: hasBanner ? ["crash-banner"] : [],
    detail,
    stack: stderr,
  };
}
