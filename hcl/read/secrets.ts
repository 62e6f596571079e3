import type { DeclaredSecrets } from "../../model/trace/declared.js";
import { overlap } from "../../model/values/path.js";
import type { Block } from "../tree/block.js";
import { callsTo, everyExprIn, labelIn, settingOf } from "../tree/block.js";
import { stringIn, truthOf } from "../tree/expr.js";
import { placesReached } from "./flow.js";
import { ReferenceGraph } from "./graph.js";
import type { ModuleTree } from "./module.js";
import { resourcesIn, treesIn } from "./module.js";

/** What a configuration itself says is sensitive. */
export function declaredSecrets(root: ModuleTree, templates: readonly string[]): DeclaredSecrets {
  const variables = marked(root.module.variables).map(labelIn);
  const children = treesIn(root).slice(1);
  const inner = children.flatMap(({ module, prefix }) => [
    ...marked(module.outputs).map((block) => ({
      address: `${prefix}output.${labelIn(block)}`,
      value: settingOf(block, "value"),
    })),
    ...marked(module.variables).map((block) => ({
      address: `${prefix}var.${labelIn(block)}`,
      value: settingOf(block, "default"),
    })),
  ]);
  const written = [
    new ReferenceGraph(root).named.map(({ part }) => part),
    children.flatMap(({ module }) => module.variables.map((block) => settingOf(block, "default"))),
  ];
  const hidden = new Set([
    ...inner.map(({ value }) => value),
    ...callsTo(/^sensitive$/, written).map(({ args }) => args[0]),
  ]);
  const addresses = [...variables.map((name) => `var.${name}`), ...inner.map(({ address }) => address)];
  const unmarked = placesReached(root, { functions: ["nonsensitive", "assumeequal"], templates });
  return {
    strings: [...hidden].flatMap((expr) => stringIn(expr) ?? []),
    variables,
    outputs: marked(root.module.outputs).map(labelIn),
    places: placesReached(root, { addresses, functions: ["sensitive"] }).filter(
      (place) => !unmarked.some((other) => overlap(place.split("."), other.split("."))),
    ),
    readers: placesReached(root, { addresses: resourcesIn(root).map(({ address }) => address) }),
    open: everyExprIn(written).flatMap((expr) => (hidden.has(expr) ? [] : (stringIn(expr) ?? []))),
  };
}

function marked(blocks: readonly Block[]): Block[] {
  return blocks.filter((block) => truthOf(settingOf(block, "sensitive")));
}
