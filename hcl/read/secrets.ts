import type { DeclaredSecrets } from "../../model/trace/declared.js";
import { overlap } from "../../model/values/path.js";
import { type Block, stringsIn } from "./blocks.js";
import { orInTemplate, placesReached } from "./flow.js";
import { type ModuleTree, treesIn } from "./module.js";
import { namedIn } from "./references.js";

const MARKING_CALL = /\bsensitive\s*\(/;
const MARKED_LITERAL = /\bsensitive\s*\(\s*"([^"\\$%]*)"\s*\)/g;
const UNMARKING_CALL = /\bnonsensitive\s*\(/;

/** What a configuration itself says is sensitive. */
export function declaredSecrets(root: ModuleTree, templates: readonly string[]): DeclaredSecrets {
  const variables = sensitiveNames(root.module.variables);
  const expressions = treesIn(root)
    .flatMap((tree) => namedIn(tree, ({ body }) => body))
    .flatMap((named) => named.expressions);
  const defaults = treesIn(root)
    .slice(1)
    .flatMap(({ module }) => module.variables.flatMap(({ body }) => stringsIn(body.default)));
  const passes = (): boolean => true;
  const addresses = variables.map((name) => `var.${name}`);
  const unmarked = placesReached(root, { calls: orInTemplate(UNMARKING_CALL, templates), passes });
  return {
    strings: expressions.flatMap((text) => [...text.matchAll(MARKED_LITERAL)].map(([, literal = ""]) => literal)),
    variables,
    outputs: sensitiveNames(root.module.outputs),
    places: placesReached(root, { addresses, calls: [MARKING_CALL], passes }).filter(
      (place) => !unmarked.some((other) => overlap(place.split("."), other.split("."))),
    ),
    open: [...expressions.map((text) => text.replace(MARKED_LITERAL, "")), ...defaults],
  };
}

function sensitiveNames(blocks: readonly Block[]): string[] {
  return blocks.filter(({ body }) => body.sensitive === true).flatMap(({ labels }) => labels);
}
