import { statSync } from "node:fs";
import type { Engine } from "../../engine/install/locate.js";
import { readFile } from "../../hcl/read/blocks.js";
import { readModule } from "../../hcl/read/module.js";
import { readVariables, type Variables } from "../../hcl/read/variables.js";
import { starterModuleHints } from "../../hints/starter.js";
import type { Release } from "../../model/release.js";
import { InputError } from "../../support/errors.js";
import { FolderCopy } from "../folder/copy.js";

/** All of a module's variables. Nothing is run, so this needs neither `init` nor consent. */
export async function moduleVariables(dir: string, release: Release): Promise<Variables> {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) throw new InputError(`${dir} is not a directory`);
  const files = await Promise.all(new FolderCopy(release).readConfig(dir).map(readFile));
  const { variables } = await readModule(files);
  if (variables.length === 0) throw new InputError(`${dir} has no variable to fuzz`);
  return readVariables(variables);
}

export async function hintsForModule(dir: string, { release }: Engine): Promise<string> {
  const { type, constraints } = await moduleVariables(dir, release);
  return starterModuleHints(type, constraints);
}
