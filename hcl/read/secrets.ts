import type { DeclaredSecrets } from "../../model/trace/declared.js";
import { overlap } from "../../model/values/path.js";
import { type Block, stringsIn } from "./blocks.js";
import { orInTemplate, placesReached } from "./flow.js";
import { type ModuleTree, treesIn } from "./module.js";
import { namedIn } from "./references.js";

const MARKING_CALL = /\bsensitive\s*\(/;
const MARKED_LITERAL = /\bsensitive\s*\(\s*"([^"\\$%]*)"\s*\)/g;
const UNMARKING_CALL = /\b(nonsensitive|assumeequal)\s*\(/;

/** What a configuration itself says is sensitive. */
export function declaredSecrets(root: ModuleTree, templates: readonly string[]): DeclaredSecrets {
  const variables = sensitiveNames(root.module.variables);
  const expressions = treesIn(root)
    .flatMap((tree) => namedIn(tree, ({ body }) => body))
    .flatMap((named) => named.expressions);
  const defaults = treesIn(root)
    .slice(1)
    .flatMap(({ module }) => module.variables.flatMap(({ body }) => stringsIn(body.default)));
  const inner = treesIn(root).slice(1).flatMap(markedInChild);
  const literals = inner.flatMap(({ literal }) => literal ?? []);
  const passes = (): boolean => true;
  const addresses = [...variables.map((name) => `var.${name}`), ...inner.map(({ address }) => address)];
  const unmarked = placesReached(root, { calls: orInTemplate(UNMARKING_CALL, templates), passes });
  const resources = treesIn(root).flatMap(({ module, prefix }) =>
    module.resources.map(({ address }) => prefix + address),
  );
  return {
    strings: [
      ...literals,
      ...expressions.flatMap((text) => [...text.matchAll(MARKED_LITERAL)].map(([, literal = ""]) => literal)),
    ],
    variables,
    outputs: sensitiveNames(root.module.outputs),
    places: placesReached(root, { addresses, calls: [MARKING_CALL], passes }).filter(
      (place) => !unmarked.some((other) => overlap(place.split("."), other.split("."))),
    ),
    readers: placesReached(root, { addresses: resources, calls: [], passes }),
    open: withoutOnce([...expressions.map((text) => text.replace(MARKED_LITERAL, "")), ...defaults], literals),
  };
}

/** A child module's sensitive outputs and variables, each with its value or default if that is a plain string. */
function markedInChild({ module, prefix }: ModuleTree): { readonly address: string; readonly literal?: string }[] {
  const marked = (blocks: readonly Block[], kind: string, setting: string): ReturnType<typeof markedInChild> =>
    blocks
      .filter(({ body }) => body.sensitive === true)
      .map(({ labels, body: { [setting]: value } }) => ({
        address: `${prefix}${kind}${labels[0]}`,
        literal: typeof value === "string" && !/[$%]\{/.test(value) ? value : undefined,
      }));
  return [...marked(module.outputs, "output.", "value"), ...marked(module.variables, "var.", "default")];
}

/** A text that is also written somewhere else stays. */
function withoutOnce(texts: readonly string[], unwanted: readonly string[]): string[] {
  return unwanted.reduce(
    (rest, text) => (rest.includes(text) ? rest.toSpliced(rest.indexOf(text), 1) : rest),
    [...texts],
  );
}

function sensitiveNames(blocks: readonly Block[]): string[] {
  return blocks.filter(({ body }) => body.sensitive === true).flatMap(({ labels }) => labels);
}
