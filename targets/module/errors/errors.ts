import type { ModuleTarget } from "../../../generators/module/drawable.js";
import { ReferenceGraph, repetitionGraph } from "../../../hcl/read/graph.js";
import { referencesOf, sourcesOf } from "../../../hcl/read/references.js";
import { staticPath } from "../../../hcl/read/static-path.js";
import { conditionsOf } from "../../../hcl/read/validations.js";
import type { Piece } from "../../../hcl/tree/block.js";
import { callsTo, labelIn, sets, stringsIn } from "../../../hcl/tree/block.js";
import { parseExpr } from "../../../hcl/tree/json.js";
import { ASSERTIONS_FILE, OUTPUT_LOCAL, sourcesAt } from "../../../loader/assertions.js";
import type { Folder } from "../../../loader/prepare.js";
import type { Expression } from "../../../model/scenario/expression.js";
import type { Inputs } from "../../../model/scenario/scenario.js";
import type { Message } from "../../../model/trace/message.js";
import { says } from "../../../model/trace/message.js";
import type { Excuse, ModuleError } from "../../../model/trace/module.js";
import type { StepTrace } from "../../../model/trace/trace.js";
import { someOf } from "../../../reports/text.js";
import type { Dictionary } from "../../../support/records.js";
import { lookup } from "../../../support/records.js";
import { implausiblePart } from "./implausible.js";
import { MadeUpValues } from "./made-up.js";
import { excuseForRefusal } from "./refusal.js";
import { type Location, Locator } from "./source.js";

const WHOLE_MODULE = "the module";
const CAVEAT = "The providers were simulated, and a real one may refuse this input sooner.";

/** Traces the engine's messages to a module's source, and tells its faults from its refusals. */
export class ModuleErrors {
  private readonly graph: ReferenceGraph;
  /** With no way through a resource. */
  private readonly values: ReferenceGraph;
  private readonly locator: Locator;
  private readonly madeUp: MadeUpValues | undefined;

  constructor(
    private readonly folder: Folder,
    private readonly inputs: Required<ModuleTarget>,
    private readonly hasOtherVersions: boolean,
  ) {
    const { first, prepared } = folder;
    this.locator = new Locator(first.step);
    this.graph = repetitionGraph(first.tree);
    this.values = new ReferenceGraph(first.tree, () => []);
    this.madeUp = prepared.simulated && new MadeUpValues(first.tree, this.graph, prepared.simulated);
  }

  /** `given` is what the step sets. */
  of({ failures, warnings = [] }: StepTrace, given: Dictionary<Expression>): ModuleError[] {
    const errors = failures.filter(({ kind, phase }) => kind === "refusal" && phase !== "replan");
    const isRefusal = (error: Message): boolean =>
      says(error, "validation", "precondition", "protected") || this.locator.locate(error)?.block === "variable";
    if (errors.some(isRefusal)) return [];
    // A check that can't be worked out beside an error says nothing of its own.
    return (
      errors.length > 0
        ? errors
        : warnings.filter((warning) => says(warning, "check", "provider-refuses", "provider-warns"))
    ).flatMap((message): ModuleError[] => {
      const location = this.locator.locate(message);
      if (!this.isOwn(message, location)) return [];
      if (location) return [this.errorAt(location, message, given)];
      return [
        {
          kind: "raw",
          summary: message.summary,
          resource: WHOLE_MODULE,
          message: message.detail.replace(/^Error: /, ""),
        },
      ];
    });
  }

  /** The texts that a step's messages show and that are made from a private variable, by the reference to each. */
  derivedSecrets({ failures, warnings = [] }: StepTrace, given: Inputs): [string, string][] {
    return [...failures, ...warnings].flatMap((message) => {
      const location = this.locator.locate(message);
      return (message.shown ?? []).flatMap(([reference, value]): [string, string][] => {
        const expr = parseExpr(reference, { start: 0, end: 0 });
        // A symbol leads nowhere, so the whole expression must stand for it.
        const part = /^(var|local|module)\./.test(reference) ? expr : [location?.part, location?.repetition];
        return /^".*"$/.test(value) && this.privateBehind(part, location?.prefix ?? "", given).length > 0
          ? [[reference, value.slice(1, -1)]]
          : [];
      });
    });
  }

  private privateBehind(part: Piece, prefix: string, given: Inputs): string[] {
    return this.graph
      .variablesBehind(sourcesAt(part, prefix))
      .filter((name) => this.folder.preset.includes(name) && !lookup(given, name));
  }

  /** Any error is the module's, unless it is a provider's, or about the input or the copy. */
  private isOwn(message: Message, location: Location | undefined): boolean {
    const hasRealProviders = this.folder.prepared.reach !== undefined;
    // The copy has our own `required_providers` and record of modules.
    if (says(message, "setup", "machine") || (hasRealProviders && says(message, "passed-on"))) return false;
    if (!location) return says(message, "cycle") || !(hasRealProviders || message.range);
    if (location.file.startsWith("planfuzz.") || (this.hasOtherVersions && says(message, "other-version")))
      return false;
    return !says(message, "missing-file") || readsOwnFile(location.part);
  }

  private errorAt(location: Location, message: Message, given: Dictionary<Expression>): ModuleError {
    const { file, line, source, prefix, address, argument, part } = location;
    const { summary, detail } = message;
    const said = detail.replace(/^.*\n+(?: +(?:with|on) .*\n)*/, "").replace(/^ *├─+\n|^ *│ |^\s*\n/gm, "");
    const preset = this.privateBehind(part, prefix, given).map((name) => `var.${name}`);
    const lines = [
      `${file}:${line}: ${summary}`,
      `  ${source}`,
      said,
      ...(preset.length > 0 ? [`It also reads what a variable file or the environment sets: ${someOf(preset)}.`] : []),
      ...(this.madeUp && !says(message, "provider-refuses", "provider-warns") ? [CAVEAT] : []),
    ];
    const asWritten = (text: string): string => text.replaceAll(`local.${OUTPUT_LOCAL}`, "output.");
    return {
      kind: says(message, "check", "postcondition")
        ? "assertion"
        : says(message, "provider-warns")
          ? "deprecation"
          : "raw",
      summary,
      resource: prefix + address,
      path: argument === undefined ? undefined : [argument],
      message: asWritten(lines.join("\n")),
      source: { file, line },
      condition: ASSERTIONS_FILE.test(file) && part && "kind" in part ? asWritten(part.text) : undefined,
      excuse: this.excuse(location, message, given),
    };
  }

  private excuse(location: Location, message: Message, given: Dictionary<Expression>): Excuse | undefined {
    const { block, prefix, address, repetition } = location;
    if (block === "check" && referencesOf(location.part).every(({ names }) => names[0] === "var"))
      return { cause: "check-of-input" };
    if (says(message, "provider-warns")) return undefined;
    const reaching = this.graph.variablesBehind([...sourcesAt([location.part, repetition], prefix), prefix + address]);
    const isNamedValid = (variable: string, text: string): boolean => this.isNamedValid(variable, text);
    const empty = (message.shown ?? []).flatMap(([name, value]) => (value.startsWith("empty ") ? prefix + name : []));
    const isValidated = (name: string): boolean =>
      this.folder.first.variables.some((one) => labelIn(one) === name && sets(one, "validation"));
    const around = {
      message,
      location,
      given,
      reaching,
      isNamedValid,
      isValidated,
      shownEmpty: this.values.variablesBehind(empty),
    };
    const part = says(message, "provider-refuses")
      ? excuseForRefusal(around, this.graph, this.inputs)
      : implausiblePart(around, this.inputs);
    if (part && (!says(message, "check", "postcondition") || part.cause === "null")) return part;
    return this.madeUp?.behind(message, location);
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
