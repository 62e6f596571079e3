import { callNames, instancesOfModule, locate, typeName } from "../../model/scenario/address.js";
import { holdsUnknown, type Reference, referencesIn } from "../../model/scenario/expression.js";
import { type Module, moduleTree, UPSTREAM_ID, type Wire } from "../../model/scenario/module-tree.js";
import {
  ALIAS,
  type Call,
  callKeys,
  callNamed,
  formulaIn,
  instancesIn,
  type ResourceScenario,
  type Step,
} from "../../model/scenario/scenario.js";
import { HOLDER, SHARED } from "../../model/scenario/schemas.js";
import { maybeSensitive } from "../../model/scenario/sensitivity.js";
import { type Dictionary, lookup, mapValues, uniqueBy } from "../../support/records.js";
import { paragraphs, quote, writeArguments, writeBlock, writeList } from "../syntax.js";
import { REQUIREMENTS, type WrittenFormula, writeFormula } from "./formula.js";
import { writeMistake } from "./mistake.js";
import { extractedFrom, writeImports, writeMoves, writeMovesOfCall, writeRemovals } from "./refactoring.js";
import { writeResource } from "./resource.js";
import { firstKey, Scope, upstreamOf, wireName } from "./scope.js";

/** One module of a step's configuration, as files and `init` have it. */
export interface WrittenModule {
  /** The names of the calls that lead to it. */
  readonly path: readonly string[];
  /** As its caller spells it. */
  readonly source: string;
  /** Within the root module's. */
  readonly directory: string;
  readonly lines: readonly string[];
}

/** The child module that references go through: it splits what its caller joined. All its calls share one folder. */
export const RELAY = "relay";
const RELAY_LINES = ['variable "joined" {}', "", ...writeBlock('output "parts"', ['value = split(",", var.joined)'])];

/**
 * The modules of one step, the root first. `prefix` goes on every name that the scenarios of a batch could share, and
 * `suffix` on every name of a real object.
 */
export function writeStep(
  scenario: ResourceScenario,
  index: number,
  prefix: string = "",
  suffix: string = "",
): [WrittenModule, ...WrittenModule[]] {
  const step = scenario.steps[index] as Step;
  const write = (module: Module): [WrittenModule, ...WrittenModule[]] => {
    const scope = new Scope(scenario, index, module, prefix);
    const path = callNames(module.path, prefix);
    const relays = relayedIn(module).map((reference) => ({
      path: [...path, scope.own(wireName(reference))],
      source: relaySource(module),
      directory: RELAY,
      lines: RELAY_LINES,
    }));
    const own = {
      path,
      source: `./${path.at(-1) ?? ""}`,
      directory: path.join("/"),
      lines: writeModule(scope, suffix),
    };
    return [own, ...relays, ...module.calls.flatMap(write)];
  };
  const [root, ...children] = write(moduleTree(step));
  const { blocks = [], modules = {} } = formulaOf(scenario, prefix) ?? {};
  return [
    { ...root, lines: paragraphs([root.lines, ...blocks]) },
    ...children,
    ...Object.entries(modules).map(([name, lines]) => ({ path: [name], source: `./${name}`, directory: name, lines })),
  ];
}

/** Its blocks and modules are in `writeStep`. Its other files and its flags are not. */
export function formulaOf(scenario: ResourceScenario, prefix: string = ""): WrittenFormula | undefined {
  if (scenario.kind !== "expression") return undefined;
  const scope = new Scope(scenario, 0, moduleTree(scenario.steps[0] as Step), prefix);
  const never = `${scope.value(UPSTREAM_ID)} == ""`;
  return writeFormula(scenario.formula, { prefix, never, holder: typeName(scenario, HOLDER, prefix) });
}

/** The files of a step's child modules, by their paths. */
export function childFiles([, ...children]: readonly WrittenModule[]): Dictionary<string> {
  return Object.fromEntries(children.map(({ directory, lines }) => [`${directory}/main.tf`, textOfLines(lines)]));
}

export function textOfLines(lines: readonly string[]): string {
  return `${lines.join("\n")}\n`;
}

/**
 * The upstream resources of a step, by address. `writeStep` leaves out those that a batch shares. They stay in later
 * steps, so that making a value unknown adds no destroy to the graph.
 */
export function writeUpstreams(scenario: ResourceScenario, index: number, prefix: string = ""): Dictionary<string[]> {
  const blocks = scenario.steps.slice(0, index + 1).flatMap(({ resources }, at) => {
    const { type, name } = locate(scenario, upstreamOf(at), prefix);
    const isNeeded =
      resources.some(({ config }) => holdsUnknown(config)) || formulaIn(scenario)?.twins.some(({ unknown }) => unknown);
    return isNeeded ? [[`${type}.${name}`, writeBlock(`resource "${type}" "${name}"`, [])]] : [];
  });
  return Object.fromEntries(blocks);
}

/** The flags of a step's `plan` command that name resources. */
export function addressFlags(scenario: ResourceScenario, index: number, prefix: string = ""): string[] {
  const step = scenario.steps[index] as Step;
  const scope = new Scope(scenario, index, moduleTree(step), prefix);
  const replaced = step.resources.filter((resource) => resource.replace && instancesIn(step, resource).length > 0);
  // To exclude a resource is to exclude it in the instances of its module that have gone, too.
  const everDoubled = (call: Call, name: string): Call =>
    scenario.steps.some((one) => callNamed(one, name).doubled) ? { ...call, doubled: true } : call;
  const named = step.mode === "excluding" ? { ...step, calls: mapValues(step.calls ?? {}, everDoubled) } : step;
  const flag = lookup({ targeted: "-target", excluding: "-exclude" }, step.mode);
  return [
    ...replaced.map((resource) => `-replace=${scope.address(resource)}${firstKey(resource)}`),
    ...step.resources
      .filter(({ chosen }) => flag && chosen)
      .flatMap((one) => instancesOfModule(named, one.module).map((keys) => `${flag}=${scope.address(one, keys)}`)),
  ];
}

function writeModule(scope: Scope, suffix: string): string[] {
  const { scenario, index, module, prefix, isRoot } = scope;
  return paragraphs([
    writeProviders(scope),
    isRoot && scope.upstreamPrefix !== SHARED ? Object.values(writeUpstreams(scenario, index, prefix)).flat() : [],
    module.variables.flatMap((wire) => writeBlock(`variable "${wireName(wire)}"`, [])),
    writeLocals(scope),
    ...(scope.step.mode === "generating" ? [] : module.resources).flatMap((resource) => [
      writeResource(scope, resource, suffix),
      ...writeMoves(scope, resource),
    ]),
    ...extractedFrom(module).flatMap((resource) => writeMoves(scope, resource)),
    ...(isRoot ? [...writeImports(scope), ...writeRemovals(scope)] : []),
    ...writeMistake(scope),
    ...relayedIn(module).map((reference) =>
      writeCall(scope.own(wireName(reference)), relaySource(module), [
        ["joined", `join(",", ${scope.all(reference)})`],
      ]),
    ),
    ...module.calls.flatMap((child) => [
      writeChildCall(scope, child),
      ...writeMovesOfCall(scope, child.path.at(-1) ?? ""),
    ]),
    ...module.outputs.map((wire) => writeOutput(scope, wire)),
  ]);
}

/** The aliased configuration is in every step, since the state may have objects that need it. */
function writeProviders({ scenario, step, module, prefix, isRoot }: Scope): string[] {
  if (!isRoot) return callNamed(step, module.path.at(-1) ?? "").aliased ? [...REQUIREMENTS] : [];
  const isUsed = scenario.steps.some(({ resources, calls = {} }) =>
    [...resources, ...Object.values(calls)].some(({ aliased }) => aliased),
  );
  return isUsed ? writeBlock('provider "planfuzz"', [`alias = "${prefix}${ALIAS}"`]) : [];
}

function relayedIn({ resources }: Module): Reference[] {
  const references = resources.flatMap(({ config }) => referencesIn(config));
  return uniqueBy(
    references.filter(({ via }) => via === "module"),
    wireName,
  );
}

function relaySource({ path }: Module): string {
  return ("../".repeat(path.length) || "./") + RELAY;
}

function writeCall(
  name: string,
  source: string,
  inputs: readonly [string, string][],
  blocks: readonly string[] = [],
): string[] {
  return writeBlock(`module "${name}"`, paragraphs([writeArguments([["source", quote(source)], ...inputs]), blocks]));
}

function writeChildCall(scope: Scope, { path, variables }: Module): string[] {
  const [call = ""] = path.slice(-1);
  const settings = callNamed(scope.step, call);
  const { repeat, empty, aliased, dependsOn } = settings;
  const keys = empty ? [] : callKeys(settings).map((key) => quote(String(key)));
  const inputs: [string, string][] = [];
  if (repeat === "count") inputs.push([repeat, String(keys.length)]);
  if (repeat === "for_each") inputs.push([repeat, `toset(${writeList(keys)})`]);
  if (aliased) inputs.push(["providers", `{ planfuzz = ${scope.alias} }`]);
  return writeCall(
    scope.own(call),
    `./${scope.own(call)}`,
    [
      ...inputs,
      ...variables.map((wire): [string, string] => [wireName(wire), scope.value(wire)]),
      ...scope.dependsOn(dependsOn),
    ],
    repeat === "enabled" ? writeBlock("lifecycle", [`enabled = ${!empty}`]) : [],
  );
}

function writeLocals(scope: Scope): string[] {
  const references = scope.module.resources.flatMap(({ config }) => referencesIn(config)).filter(({ local }) => local);
  const locals = uniqueBy(references, wireName).map((wire): [string, string] => [
    scope.own(wireName(wire)),
    scope.value(wire),
  ]);
  return locals.length > 0 ? writeBlock("locals", writeArguments(locals)) : [];
}

/** Only the root module must say which of its outputs are sensitive. */
function writeOutput(scope: Scope, wire: Wire): string[] {
  const settings: [string, string][] = [["value", scope.value(wire)]];
  if (scope.isRoot && maybeSensitive(scope.scenario, scope.named(wire.resource), wire.attribute))
    settings.push(["sensitive", "true"]);
  return writeBlock(`output "${scope.own(wireName(wire))}"`, writeArguments(settings));
}
