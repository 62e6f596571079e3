import { AUTHORED } from "../../../engine/parse/output.js";
import type { ModuleTarget } from "../../../generators/module/scenario.js";
import { ReferenceGraph } from "../../../hcl/read/graph.js";
import { repetitionOf } from "../../../hcl/read/module.js";
import { referencesOf, sourcesOf } from "../../../hcl/read/references.js";
import { staticPath } from "../../../hcl/read/static-path.js";
import { conditionsOf } from "../../../hcl/read/validations.js";
import type { Piece } from "../../../hcl/tree/block.js";
import { callsTo, stringsIn } from "../../../hcl/tree/block.js";
import type { Expression } from "../../../model/scenario/expression.js";
import type { Excuse, ModuleError } from "../../../model/trace/module.js";
import type { StepTrace } from "../../../model/trace/trace.js";
import type { Dictionary } from "../../../support/records.js";
import { lookup } from "../../../support/records.js";
import { ASSERTIONS_FILE, OUTPUT_LOCAL, sourcesAt } from "../../folder/assertions.js";
import type { Folder } from "../../folder/prepare.js";
import { implausiblePart } from "./implausible.js";
import { MadeUpValues } from "./made-up.js";
import { type Location, Locator } from "./source.js";

/** With other versions of the engine or a provider than the module asks for, these say nothing of the module. */
const OF_ANOTHER_VERSION =
  /^Error: (Unsupported (argument|block type)|Missing required argument|Invalid (resource type|data source)|Call to unknown function|(Insufficient|Too many) \S+ blocks|Experiment)|has no argument, nested block, or exported attribute/;
/** The copy has our own `required_providers` and record of modules. */
const OF_SETUP = /\b(providers?|plugins?|lock file|not installed)\b/i;
/** The engine names the object or the provider on whose behalf it passes on an error. */
const PASSED_ON = /^ +with \S+,?$/m;
const PROTECTED = "Instance cannot be destroyed";
const MISSING_FILE = /no file exists at/;
const POSTCONDITION = /postcondition failed$/;
const CHECK = "Check block assertion failed";
const FAILED_CHECK = new RegExp(String.raw`^Warning: ${CHECK}\n\n(?: .*\n)+\n?(?:.+\n)*`, "gm");
const WHOLE_MODULE = "the module";
const CAVEAT = "The providers were simulated, and a real one may refuse this input sooner.";

/** Traces the engine's messages to a module's source, and tells its faults from its refusals. */
export class ModuleErrors {
  private readonly graph: ReferenceGraph;
  private readonly locator: Locator;
  private readonly madeUp: MadeUpValues | undefined;

  constructor(
    private readonly folder: Folder,
    private readonly inputs: Required<ModuleTarget>,
    private readonly hasOtherVersions: boolean,
  ) {
    const { first, prepared } = folder;
    this.locator = new Locator(first.step);
    this.graph = new ReferenceGraph(first.tree, ({ block }) => repetitionOf(block));
    this.madeUp = prepared.simulated && new MadeUpValues(first.tree, this.graph, prepared.simulated);
  }

  /** `given` is what the step sets. */
  of({ failures, printed }: StepTrace, given: Dictionary<Expression>): ModuleError[] {
    const errors = failures
      .filter(({ kind, phase }) => kind === "refusal" && phase !== "replan")
      .map(({ summary, detail }) => ({ summary, detail, location: this.locator.locate(detail) }));
    const isRefusal = ({ summary, location }: (typeof errors)[number]): boolean =>
      (AUTHORED.test(summary) && !POSTCONDITION.test(summary)) ||
      summary === PROTECTED ||
      location?.block === "variable";
    if (errors.some(isRefusal)) return [];
    const checks = (printed.match(FAILED_CHECK) ?? []).map((detail) => ({
      summary: CHECK,
      detail: detail.trim(),
      location: this.locator.locate(detail),
    }));
    // A check that can't be worked out beside an error says nothing of its own.
    return (errors.length > 0 ? errors : checks).flatMap(({ summary, detail, location }) => {
      const kind = summary === CHECK || POSTCONDITION.test(summary) ? "assertion" : "raw";
      if (!this.isOwn(summary, detail, location)) return [];
      if (location) return [this.errorAt(location, kind, summary, detail, given)];
      return [{ kind, summary, resource: WHOLE_MODULE, message: detail.replace(/^Error: /, "") }];
    });
  }

  /** Any error is the module's, unless it is a provider's, or about the input or the copy. */
  private isOwn(summary: string, detail: string, location: Location | undefined): boolean {
    const flowing = detail.replace(/\s+/g, " ");
    const hasRealProviders = this.folder.prepared.reach !== undefined;
    if (!location)
      return summary === "Cycle" || !(hasRealProviders || /^ +on /m.test(detail) || OF_SETUP.test(flowing));
    if (hasRealProviders && PASSED_ON.test(detail) && !POSTCONDITION.test(summary)) return false;
    if (location.file.startsWith("planfuzz.") || OF_SETUP.test(summary)) return false;
    if (this.hasOtherVersions && OF_ANOTHER_VERSION.test(flowing)) return false;
    return !MISSING_FILE.test(flowing) || readsOwnFile(location.part);
  }

  private errorAt(
    location: Location,
    kind: ModuleError["kind"],
    summary: string,
    detail: string,
    given: Dictionary<Expression>,
  ): ModuleError {
    const { file, line, source, prefix, address, argument, part } = location;
    const said = detail.replace(/^.*\n+(?: +(?:with|on) .*\n)*/, "").replace(/^ *├─+\n|^ *│ |^\s*\n/gm, "");
    const message = [`${file}:${line}: ${summary}`, `  ${source}`, said, ...(this.madeUp ? [CAVEAT] : [])].join("\n");
    const asWritten = (text: string): string => text.replaceAll(`local.${OUTPUT_LOCAL}`, "output.");
    const condition = part && "kind" in part ? part.text : "";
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
    const { block, prefix, address, repetition } = location;
    if (block === "check" && referencesOf(location.part).every(({ names }) => names[0] === "var"))
      return { cause: "check-of-input" };
    const flowing = detail.replace(/\s+/g, " ");
    const reaching = this.graph.variablesBehind([...sourcesAt([location.part, repetition], prefix), prefix + address]);
    const isNamedValid = (variable: string, text: string): boolean => this.isNamedValid(variable, text);
    const part = implausiblePart({ detail, flowing, location, given, reaching, isNamedValid }, this.inputs);
    if (part && (kind === "raw" || part.cause === "null")) return part;
    const value = this.madeUp?.behind(detail, flowing, location, kind === "assertion");
    return value === undefined ? undefined : { cause: "simulated", value };
  }

  private isNamedValid(name: string, text: string): boolean {
    const { variables, locals } = this.folder.first.tree.module;
    const own = variables.filter(({ labels }) => labels[0] === name);
    const conditions = own.flatMap(conditionsOf);
    const constants = sourcesOf(conditions, "").map((source) => lookup(locals, source.replace(/^local\./, "")));
    return stringsIn([conditions, constants]).includes(text);
  }
}

/** Any other file may be outside the copy, or be made by a build, as an archive whose hash is taken is. */
function readsOwnFile(part: Piece): boolean {
  return callsTo(/^(template)?file$/, part).some(({ args }) => {
    const { base, path } = staticPath(args[0], {});
    return base === "module" && !path.includes("..");
  });
}
