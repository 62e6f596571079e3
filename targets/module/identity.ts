import { existsSync, realpathSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { configNames } from "../../loader/copy.js";
import type { Defect } from "../../model/findings/finding.js";
import { variablesSet } from "../../model/scenario/variables.js";
import { repositoryOf } from "../../support/repository.js";

/** Which module a folder is, as corpus files say it. It is the same in every checkout, from any working directory. */
export class ModuleIdentity {
  /** As `Defect.module`. */
  readonly path: string;
  private readonly top: string;

  /** `variables` are the names of all that the module declares. */
  constructor(
    dir: string,
    private readonly variables: readonly string[],
  ) {
    this.top = repositoryOf(realpathSync(dir)) ?? realpathSync(".");
    this.path = relative(this.top, realpathSync(dir)) || ".";
  }

  /** A file that names no module, or one that has since moved, is this one's if its input fits. */
  disowns({ module, witness }: Defect): string | undefined {
    if (witness?.scenario.kind !== "module" || module === this.path) return undefined;
    if (
      module !== undefined &&
      resolve(this.top, module) !== resolve(this.top, this.path) &&
      isModule(join(this.top, module))
    )
      return `it is for the module ${module}`;
    const stranger = variablesSet(witness.scenario).find((name) => !this.variables.includes(name));
    return stranger && `it sets var.${stranger}, which this module lacks`;
  }
}

function isModule(dir: string): boolean {
  return existsSync(dir) && statSync(dir).isDirectory() && configNames(dir).length > 0;
}
