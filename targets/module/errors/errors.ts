import { AUTHORED } from "../../../engine/parse/output.js";
import type { ModuleTarget } from "../../../generators/module/scenario.js";
import { blocksIn, stringsIn } from "../../../hcl/read/blocks.js";
import { treesIn } from "../../../hcl/read/module.js";
import { type Named, namedIn, sourcesBehind, sourcesOf } from "../../../hcl/read/references.js";
import { traversalsIn } from "../../../hcl/read/traversals.js";
import type { Expression } from "../../../model/scenario/expression.js";
import type { Excuse, ModuleError } from "../../../model/trace/module.js";
import type { StepTrace } from "../../../model/trace/trace.js";
import type { Dictionary } from "../../../support/records.js";
import { ASSERTIONS_FILE, OUTPUT_LOCAL } from "../../folder/assertions.js";
import type { Folder } from "../../folder/prepare.js";
import { implausiblePart } from "./implausible.js";
import { MadeUpValues } from "./made-up.js";
import { type Location, locate } from "./source.js";

/** The headings under which the engine says that an expression can't be evaluated. Any other error may be a provider's. */
const RAW = new RegExp(
  `^(${[
    "Invalid (index|operand|function argument|object key|expanding argument value|value for input variable)",
    "Invalid (count|for_each|for_each set) argument",
    "Invalid (dynamic for_each value|template interpolation value|'for' condition)",
    "Error in function call|Operation failed|Duplicate object key|Missing map element|Unsupported attribute",
    "Inconsistent conditional result types|Incorrect (attribute value|condition|key) type",
    "Attempt to (get attribute from|index) null value|Iteration over (null|non-iterable) value|Splat of null value",
    "Null (condition|value as key)|Condition is null|Ambiguous attribute key|Output refers to sensitive values",
  ].join("|")})$`,
);
/** It comes from another version of a provider than the module is for. */
const OF_ANOTHER_VERSION = /has no argument, nested block, or exported attribute/;
const MISSING_FILE = /no file exists at/;
/** Any other file may be outside the copy, or be made by a build, as an archive whose hash is taken is. */
const READS_OWN_FILE = /\b(template)?file\(\s*"\$\{path\.module\}\/(?![^"]*\.\.)/;
const POSTCONDITION = /postcondition failed$/;
const CHECK = "Check block assertion failed";
const FAILED_CHECK = new RegExp(String.raw`^Warning: ${CHECK}\n\n(?: .*\n)+\n?(?:.+\n)*`, "gm");
const CAVEAT = "The providers were simulated, and a real one may refuse this input sooner.";

/** Traces the engine's messages to a module's source, and tells its faults from its refusals. */
export class ModuleErrors {
  private readonly named: readonly Named[];
  private readonly madeUp: MadeUpValues | undefined;

  constructor(
    private readonly folder: Folder,
    private readonly inputs: Required<ModuleTarget>,
  ) {
    const { first, prepared } = folder;
    const outputs = first.tree.module.outputs.map(({ labels: [name] }) => ({
      address: `local.${OUTPUT_LOCAL}${name}`,
      expressions: [],
      sources: [`output.${name}`],
    }));
    const named = treesIn(first.tree).flatMap((tree) => namedIn(tree, ({ body }) => [body.count, body.for_each]));
    this.named = [...named, ...outputs];
    this.madeUp = prepared.simulated && new MadeUpValues(first.tree, this.named, prepared.simulated);
  }

  /** `given` is what the step sets. */
  of({ failures, printed }: StepTrace, given: Dictionary<Expression>): ModuleError[] {
    const errors = failures
      .filter(({ kind, phase }) => kind === "refusal" && phase !== "replan")
      .map(({ summary, detail }) => ({ summary, detail, location: locate(detail, this.folder) }));
    const isRefusal = ({ summary, location }: (typeof errors)[number]): boolean =>
      (AUTHORED.test(summary) && !POSTCONDITION.test(summary)) || location?.block === "variable";
    if (errors.some(isRefusal)) return [];
    const checks = (printed.match(FAILED_CHECK) ?? []).map((detail) => ({
      summary: CHECK,
      detail: detail.trim(),
      location: locate(detail, this.folder),
    }));
    // A check that can't be worked out beside an error says nothing of its own.
    return (errors.length > 0 ? errors : checks).flatMap(({ summary, detail, location }) => {
      const kind = RAW.test(summary)
        ? "raw"
        : summary === CHECK || POSTCONDITION.test(summary)
          ? "assertion"
          : undefined;
      const flowing = detail.replace(/\s+/g, " ");
      const isBeyondCopy = MISSING_FILE.test(flowing) && !READS_OWN_FILE.test(location?.expression ?? "");
      const isOurs = kind && location && !OF_ANOTHER_VERSION.test(flowing) && !isBeyondCopy;
      return isOurs ? [this.errorAt(location, kind, summary, detail, given)] : [];
    });
  }

  private errorAt(
    location: Location,
    kind: ModuleError["kind"],
    summary: string,
    detail: string,
    given: Dictionary<Expression>,
  ): ModuleError {
    const { file, line, source, prefix, address, argument, expression } = location;
    const said = detail.replace(/^.*\n+(?: +(?:with|on) .*\n)*/, "").replace(/^ *├─+\n|^ *│ |^\s*\n/gm, "");
    const message = [`${file}:${line}: ${summary}`, `  ${source}`, said, ...(this.madeUp ? [CAVEAT] : [])].join("\n");
    const asWritten = (text: string): string => text.replaceAll(`local.${OUTPUT_LOCAL}`, "output.");
    const condition = expression.replace(/^[^=]*=/, "").trim();
    return {
      kind,
      summary,
      resource: prefix + address,
      path: argument === undefined ? undefined : [argument],
      message: asWritten(message),
      condition: ASSERTIONS_FILE.test(file) ? asWritten(condition) : undefined,
      excuse: this.excuse(location, kind, detail, given),
    };
  }

  private excuse(
    location: Location,
    kind: ModuleError["kind"],
    detail: string,
    given: Dictionary<Expression>,
  ): Excuse | undefined {
    const { block, prefix, address, expression, repetition } = location;
    const references = traversalsIn(`\${${expression}\n}`);
    if (block === "check" && references.every(({ names }) => names[0] === "var")) return { cause: "check-of-input" };
    const flowing = detail.replace(/\s+/g, " ");
    const start = sourcesOf([expression, repetition, address], prefix);
    const reaching = sourcesBehind(start, this.named).flatMap((one) => /^var\.(.+)/.exec(one)?.[1] ?? []);
    const isNamedValid = (variable: string, text: string): boolean => this.isNamedValid(variable, text);
    const part = implausiblePart({ detail, flowing, location, given, reaching, isNamedValid }, this.inputs);
    if (part && (kind === "raw" || part.cause === "null")) return part;
    const value = this.madeUp?.behind(detail, flowing, location, kind === "assertion");
    return value === undefined ? undefined : { cause: "simulated", value };
  }

  private isNamedValid(name: string, text: string): boolean {
    const { variables, locals } = this.folder.first.tree.module;
    const own = variables.filter(({ labels }) => labels[0] === name);
    const conditions = own.flatMap((block) => blocksIn(block, "validation", 0)).map(({ body }) => body.condition);
    const constants = sourcesOf(conditions, "").map((source) => locals[source.replace(/^local\./, "")]);
    return stringsIn([conditions, constants]).some((one) => one === text || one.includes(JSON.stringify(text)));
  }
}
