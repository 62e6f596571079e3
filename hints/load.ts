import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Schema } from "../model/values/schema.js";
import { bodyOf, fieldsOf, isBlock, kindOf, type Type } from "../model/values/type.js";
import { PACKAGE_ROOT } from "../support/package.js";
import { type Dictionary, lookup, mapValues } from "../support/records.js";
import { suggestion } from "../support/suggestion.js";
import { ANYTHING, type Hint, type Hints, type Life, VARIABLES } from "./hint.js";
import { Json } from "./json.js";
import { readLife } from "./life.js";
import { Prerequisites, resourceType } from "./prerequisites.js";
import { HintReader } from "./read-hint.js";
import { isAttribute, unlessOutdated } from "./read-value.js";

export type { Hints } from "./hint.js";

export const FORMAT = 1;

const SHIPPED = join(PACKAGE_ROOT, "hints", "shipped");

interface Target {
  /** The source address, as `hashicorp/random`. A module has none. */
  readonly provider?: string;
  readonly schemas: Dictionary<Schema>;
  /** The body of its `provider` block. */
  readonly settings?: Type;
  /** The text of a hints file with what was learnt from the provider. It lies under the others. */
  readonly learnt?: string;
  /** Of a module's resources, without instance keys. */
  readonly addresses?: readonly string[];
  /** Why a simulation can't give a type's attribute this value, if it can't. */
  readonly simulationProblem?: (type: string, attribute: string, json: unknown) => string | undefined;
}

/** The hints shipped for a provider, if any, with those of `file` over them. */
export async function loadHints(
  file: string | Json | undefined,
  { provider, schemas: all, settings = "dynamic", addresses = [], simulationProblem, learnt }: Target,
): Promise<Hints> {
  const schemas = mapValues(all, (schema) => (schema.dataSource ? undefined : schema));
  const roots = [
    learnt === undefined ? undefined : Json.parse({ file: "the learnt hints", text: learnt, isShipped: true }),
    await readShipped(provider),
    typeof file === "string" ? Json.read(file, false) : file,
  ];
  const files = roots.flatMap((root) => (root ? [{ root, sections: readSections(root, provider) }] : []));
  const section = (name: string): [string, Json][] =>
    files.flatMap(({ sections }) => [...(sections.get(name)?.members() ?? [])]);

  checkSettings(section("provider"), settings);
  const prerequisites = new Prerequisites(new Map(section("prerequisites")), schemas);
  const definitions = files.map(({ root, sections }) => {
    const named = [...(sections.get("$defs")?.members() ?? [])].map(
      ([name, json]) => [`#/$defs/${name}`, json] as const,
    );
    return [root.source, new Map(named)] as const;
  });
  const reader = new HintReader(new Map(definitions), prerequisites);
  // This finds a typo in a definition that nothing uses yet.
  reader.layers(section("$defs").map(([, json]) => json));

  const variables = files.flatMap(({ sections }) => sections.get("variables") ?? []);
  const written = provider ? section("resources") : variables.map((json): [string, Json] => [VARIABLES, json]);
  const hints = new Map<string, Hint>();
  const unsettled = new Map<string, string[]>();
  const lives = new Map<string, Life>();
  for (const [name, at] of new Map(written)) {
    const parts = written.flatMap(([other, json]) => (other === name ? [json] : []));
    const hint = unlessOutdated(parts, () => {
      const type = resourceType(schemas, name, at);
      const layers = reader.layers(parts, type);
      lives.set(name, readLife(layers, provider ? type : undefined));
      const listed = layers.top("unsettled")?.items() ?? [];
      unsettled.set(
        name,
        listed
          .filter((json) => (provider ? isAttribute(type, json.string(), json) : isPlace(addresses, json)))
          .map((json) => json.string()),
      );
      return reader.hint(parts, { type, isBlock: true, inModule: !provider, depth: 0 });
    });
    hints.set(name, hint ?? []);
  }
  return {
    provider,
    providerConfig: Object.fromEntries(section("provider").map(([name, json]) => [name, json.plain()])),
    schemas,
    types: [...hints].flatMap(([name, hint]) => (hint.length > 0 ? [name] : [])).sort(),
    prerequisites: prerequisites.all(),
    simulated: section("simulated").map(([type, attributes]) => {
      for (const [name, json] of attributes.members()) {
        const problem = simulationProblem?.(type, name, json.plain());
        if (problem) json.fail(problem);
      }
      return [type, attributes.plain() as Dictionary<unknown>];
    }),
    of: (type) => hints.get(type) ?? ANYTHING,
    unsettled: (type) => unsettled.get(type) ?? [],
    life: (type) => lives.get(type) ?? { unreadable: [] },
  };
}

/** Only the names are checked: the engine converts and validates the values. */
function checkSettings(members: Iterable<readonly [string, Json]>, type: Type): void {
  for (const [name, json] of members) {
    const field = isAttribute(type, name, json) ? lookup(fieldsOf(type), name) : undefined;
    if (!field || !isBlock(field) || kindOf(field.type) === "map") continue;
    for (const block of json.oneOrMore()) checkSettings(block.members(), bodyOf(field));
  }
}

/** An `ADDRESS` or `ADDRESS.ATTRIBUTE`. Anything else is an error. */
function isPlace(addresses: readonly string[], json: Json): boolean {
  const place = json.string();
  if (addresses.includes(place) || addresses.includes(place.replace(/\.[^.]+$/, ""))) return true;
  return json.fail(`names no resource of the module.${suggestion(place, addresses)}`);
}

/** They go by the provider's name alone, so that a fork or a local build gets them too. */
async function readShipped(provider: string | undefined): Promise<Json | undefined> {
  const name = provider && `${provider.split("/").at(-1)}.json`;
  return name && (await readdir(SHIPPED)).includes(name) ? Json.read(join(SHIPPED, name), true) : undefined;
}

function readSections(root: Json, provider: string | undefined): Map<string, Json> {
  const format = root.members().get("format");
  if (format && !format.number().eq(FORMAT)) format.fail(`this version of planfuzz reads only format ${FORMAT}`);
  const sections = root.members([
    "format",
    "$comment",
    "$defs",
    "provider",
    "prerequisites",
    "resources",
    "variables",
    "simulated",
  ]);
  if (!format) root.fail(`a hints file needs "format": ${FORMAT}`);
  for (const name of provider ? ["variables", "simulated"] : ["provider", "prerequisites", "resources"]) {
    sections.get(name)?.fail(`this section is for runs with ${provider ? "--module" : "--provider and no --module"}`);
  }
  return sections;
}
