import { isBody, stringsIn } from "./blocks.js";
import { type ModuleTree, type Resource, treesIn } from "./module.js";
import { namedIn, sourcesOf } from "./references.js";

// Where a value may go. Expressions are searched as text, so this errs towards too many places.

export interface Flow {
  /** It starts at these addresses, and in each expression that matches one of `calls`. */
  readonly addresses?: readonly string[];
  readonly calls: readonly RegExp[];
  /** Whether it goes on to what refers to a resource that it has reached. */
  passes(resource: Resource): boolean;
}

const TEMPLATE_CALL = /\btemplate(file|string)\s*\(/;

/** A call, and the calls that render a template where one of `templates` has it. */
export function orInTemplate(call: RegExp, templates: readonly string[]): RegExp[] {
  return templates.some((text) => call.test(text)) ? [call, TEMPLATE_CALL] : [call];
}

const META_ARGUMENTS = ["count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"];

/** The places, as `Declared` has them. A resource is one as a whole where the value decides which instances it has. */
export function placesReached(root: ModuleTree, { addresses = [], calls, passes }: Flow): string[] {
  const hasCall = (texts: readonly string[]): boolean => texts.some((text) => calls.some((call) => call.test(text)));
  const named = treesIn(root).flatMap((tree) => namedIn(tree, (one) => (passes(one) ? one.body : [])));
  const callers = named.filter(({ expressions }) => hasCall(expressions)).map(({ address }) => address);
  const reached = new Set([...addresses, ...callers]);
  // Iterating over a set also visits what is added on the way.
  for (const source of reached) {
    for (const { address, sources } of named) if (sources.includes(source)) reached.add(address);
  }
  const inResources = treesIn(root).flatMap(({ module, prefix }) => {
    const isReached = (json: unknown): boolean =>
      hasCall(stringsIn(json)) || sourcesOf(json, prefix).some((source) => reached.has(source));
    return module.resources.flatMap(({ address, body }) => {
      if (reached.has(`${prefix}*`) || isReached([body.count, body.for_each])) return [prefix + address];
      return attributesOf(body).flatMap(([name, json]) => (isReached(json) ? [`${prefix}${address}.${name}`] : []));
    });
  });
  return [...inResources, ...[...reached].filter((address) => address.startsWith("output."))];
}

/** A `dynamic` block stands for the attribute that its label names. */
function attributesOf(body: Resource["body"]): [string, unknown][] {
  const generated = [body.dynamic].flat().filter(isBody);
  return [body, ...generated]
    .flatMap(Object.entries)
    .filter(([name]) => ![...META_ARGUMENTS, "dynamic"].includes(name));
}
