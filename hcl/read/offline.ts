import { lookup } from "../../support/records.js";
import type { Block } from "../tree/block.js";
import { blocksIn, labelIn, settingsOf } from "../tree/block.js";
import type { Replacement } from "../tree/edit.js";
import { removal } from "../tree/edit.js";
import { enclosed, stringIn } from "../tree/expr.js";

/**
 * Takes out the `terraform` blocks, where every setting lives that can send the engine elsewhere: backend, cloud, state
 * encryption and provider sources.
 */
export function withoutSettings(file: Block): Replacement[] {
  return blocksIn(file, "terraform").map(removal);
}

/** Takes out what would configure a provider, import an object or run a provisioner. */
export function withoutOutwardBlocks(file: Block): Replacement[] {
  return [...blocksIn(file, "provider"), ...blocksIn(file, "import"), ...blocksIn(file.blocks, "provisioner")].map(
    removal,
  );
}

/** Lets every object be destroyed. */
export function withoutSafeguards(file: Block): Replacement[] {
  const values = { prevent_destroy: "false", destroy: "true" };
  return blocksIn(file.blocks, "lifecycle")
    .flatMap(({ attributes }) => attributes)
    .flatMap(({ name, value: { start, end } }) => {
      const text = lookup(values, name);
      return text ? { start, end, text } : [];
    });
}

/** What is left of `provider` blocks, in JSON: the aliases that resources refer to. An empty block would ask the caller for one. */
export function simulatedProviderBlocks(files: readonly Block[]): object[] {
  return blocksIn(files, "provider").flatMap((block): object[] => {
    const { alias, for_each: instances } = settingsOf(block);
    return alias
      ? [
          {
            [labelIn(block)]: {
              alias: stringIn(alias),
              for_each: instances && `\${${enclosed(instances)}}`,
              simulated: true,
            },
          },
        ]
      : [];
  });
}
