import { dirname } from "node:path";
import type { ExampleStep } from "../../model/scenario/example.js";
import { descendants } from "../../support/graph.js";
import { everyExprIn, labelIn } from "../tree/block.js";
import { type BlockSite, blocksOfStep, isSameBlock } from "./sites.js";

/** Nothing outside their module can need these. The root module's outputs are such blocks too. */
const DISPENSABLE = ["resource", "data", "ephemeral", "action", "module", "locals", "check", "import", "moved"];

/** A block and all in its folder that refer to it, if the step is valid without them. */
export function withDependents(step: ExampleStep, site: BlockSite): BlockSite[] | undefined {
  const folder = dirname(site.at.file);
  // What a file in JSON refers to is not followed.
  if (Object.keys(step.files).some((path) => dirname(path) === folder && /\.(tf|tofu)\.json$/.test(path)))
    return undefined;
  const beside = blocksOfStep(step).filter(({ at }) => dirname(at.file) === folder);
  const seen = new Set([site.block]);
  const all = descendants(site, (one) => {
    const names = namesOf(one);
    const users = beside.filter(
      ({ at, block }) =>
        !seen.has(block) &&
        // A block and its override go together.
        ((one.isMerged && isSameBlock(at, one.at)) ||
          everyExprIn(block).some(
            ({ kind, text }) =>
              kind === "reference" && names.some((name) => `${text}.`.replaceAll("[", ".").startsWith(`${name}.`)),
          )),
    );
    for (const { block } of users) seen.add(block);
    return users;
  });
  // An object can't be destroyed without its provider's configuration.
  const configuresInChild = blocksOfStep(step).some(
    ({ at, block }) => block.type === "provider" && at.file.includes("/"),
  );
  const isDispensable = ({ block }: BlockSite): boolean =>
    (DISPENSABLE.includes(block.type) && !(block.type === "module" && configuresInChild)) ||
    (block.type === "output" && folder === ".");
  return all.every(isDispensable) ? all : undefined;
}

/** By which expressions refer to what a block declares. */
function namesOf({ at, block }: BlockSite): string[] {
  if (block.type === "locals") return block.attributes.map(({ name }) => `local.${name}`);
  return [block.type === "variable" ? `var.${labelIn(block)}` : at.block];
}
