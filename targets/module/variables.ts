import { statSync } from "node:fs";
import type { Engine } from "../../engine/install/locate.js";
import { readModule } from "../../hcl/read/module.js";
import { readVariables, type Variables } from "../../hcl/read/variables.js";
import { parseFile } from "../../hcl/tree/parse.js";
import { starterModuleHints } from "../../hints/starter.js";
import { FolderCopy } from "../../loader/copy.js";
import type { Release } from "../../model/release.js";
import { InputError } from "../../support/errors.js";

/** All of a module's variables. Nothing is run, so this needs neither `init` nor consent. */
export function moduleVariables(dir: string, release: Release): Variables {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) throw new InputError(`${dir} is not a directory`);
  const files = new FolderCopy(release).readConfig(dir).map((file) => parseFile(file));
  const { variables } = readModule(files);
  if (variables.length === 0) throw new InputError(`${dir} has no variable to fuzz`);
  return readVariables(variables);
}

export function hintsForModule(dir: string, { release }: Engine): string {
  const { type, constraints } = moduleVariables(dir, release);
  return starterModuleHints(type, constraints);
}
