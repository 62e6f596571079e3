import type { Guide } from "../../generators/module/guide.js";
import { exprSitesIn } from "../../hcl/read/sites.js";
import type { Folder } from "../../loader/prepare.js";
import type { Target } from "../target.js";
import { USUAL_BATCH_SIZE } from "../target.js";

/** Past about this many expressions, a batch is no faster, and shrinking tries too much at once. */
const BATCH = { expressions: 9000, bytes: 64 * 2 ** 20 };

/** From this many expressions on, one error costs the others in a batch more than sharing a process saves. */
const LARGE = 1000;

/** How a module's time is spent. A large one's goes on inputs that are only planned, and that are likely to be valid. */
export function paceFor(folder: Folder): Pick<Guide, "appliedShare" | "carefulShare"> & Pick<Target, "shrinkBudget"> {
  return sizeOf(folder) < LARGE
    ? { appliedShare: 0.7, carefulShare: 0.4 }
    : { appliedShare: 0.06, carefulShare: 0.92, shrinkBudget: 4 };
}

export function batchSizeFor(versions: readonly Folder[]): number {
  if (versions.some((version) => sizeOf(version) >= LARGE)) return 1;
  const expressions = versions.reduce((sum, version) => sum + sizeOf(version), 0);
  // Each case has its own copy of the files.
  const bytes = versions
    .flatMap(({ first }) => Object.values(first.step.files("")))
    .reduce((sum, { length }) => sum + length, 0);
  return Math.max(1, Math.floor(Math.min(USUAL_BATCH_SIZE, BATCH.expressions / expressions, BATCH.bytes / bytes)));
}

function sizeOf({ first }: Folder): number {
  return exprSitesIn(first.tree).length;
}
