import { addressOf, movesOf } from "../../model/scenario/address.js";
import type { Module } from "../../model/scenario/module-tree.js";
import type { Resource } from "../../model/scenario/scenario.js";
import { instancesIn, plantedId } from "../../model/scenario/scenario.js";
import { forgottenIn } from "../../model/scenario/structure.js";
import { quote, writeArguments, writeBlock } from "../syntax.js";
import type { Scope } from "./scope.js";
import { firstKey } from "./scope.js";

// The blocks that say where an object comes from or goes: `moved`, `import` and `removed`.

/** The resources whose `moved` blocks a module holds for its child modules. */
export function extractedFrom({ calls }: Module): Resource[] {
  return calls.flatMap(({ resources }) => resources.filter(({ extracted }) => extracted));
}

export function writeMoves(scope: Scope, resource: Resource): string[][] {
  if (resource.extracted && scope.declares(resource)) return [];
  const addresses = movesOf(resource).map((place) => scope.address(place));
  return addresses.slice(1).map((to, at) =>
    writeBlock(
      "moved",
      writeArguments([
        ["from", addresses[at] ?? ""],
        ["to", to],
      ]),
    ),
  );
}

export function writeImports(scope: Scope): string[][] {
  return (scope.step.events ?? []).flatMap((event) => {
    const resource = scope.named(event.resource);
    if (event.kind !== "plant" || event.as !== "imported" || instancesIn(scope.step, resource).length === 0) return [];
    const id = quote(plantedId(scope.index, event));
    return [writeBlock("import", [`to = ${scope.address(resource)}${firstKey(resource)}`, `id = ${id}`])];
  });
}

export function writeRemovals({ scenario, index, prefix }: Scope): string[][] {
  return forgottenIn(scenario, index).map((resource) =>
    writeBlock("removed", [
      `from = ${addressOf(scenario, resource, prefix)}`,
      ...writeBlock("lifecycle", ["destroy = false"]),
    ]),
  );
}
