import semver from "semver";
import { treesIn } from "../hcl/read/module.js";
import { entriesOf, stringIn } from "../hcl/tree/expr.js";
import { DEVELOPMENT, type Release, releaseName } from "../model/release.js";
import { lookup, uniqueBy } from "../support/records.js";
import type { Folder } from "./prepare.js";

/** A sentence for each version constraint that the engine or a provider does not meet. The copy has none of them. */
export function unmetConstraints({ first, providers }: Folder, engine: Release): string[] {
  const asked = treesIn(first.tree).flatMap(({ module }) => [
    ...module.requiredVersions.map((constraint) => ({ running: engine, constraint })),
    ...providers.flatMap((running) => {
      const entry = lookup(module.requiredProviders, running.name);
      const constraint = stringIn(entriesOf(entry).version ?? entry);
      return constraint ? [{ running, constraint }] : [];
    }),
  ]);
  return uniqueBy(
    asked
      .filter(({ running: { version }, constraint }) => version !== DEVELOPMENT && !allows(constraint, version))
      .map(
        ({ running, constraint }) =>
          `The module asks for a version ${constraint}, and runs with ${releaseName(running)}.`,
      ),
  );
}

/** Whether a version meets a constraint such as `>= 1.2, != 1.3.0` or `~> 5.0`. One that can't be read is not met. */
export function allows(constraint: string, version: string): boolean {
  const own = semver.coerce(version);
  return constraint.split(",").every((part) => {
    const [, operator = "=", number = ""] = /^\s*(~>|[<>!]=|[<>=])?\s*v?(\d+(?:\.\d+)*)\S*\s*$/.exec(part) ?? [];
    const bound = semver.coerce(number);
    if (!own || !bound) return false;
    if (operator !== "~>") return semver.cmp(own, operator as semver.Operator, bound);
    return semver.gte(own, bound) && semver.satisfies(own, number.replace(/\.?\d+$/, ""));
  });
}
