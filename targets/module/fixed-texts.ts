import { type ModuleTree, sourceOf } from "../../hcl/read/module.js";
import { exprSitesIn, ownerOf } from "../../hcl/read/sites.js";
import type { FixedText } from "../../model/trace/module.js";
import { uniqueBy } from "../../support/records.js";

/** An ARN's parts. A region or an account that stands alone is as likely a table's key, or somebody else's. */
const FIXED: readonly (readonly [FixedText["kind"], RegExp])[] = [
  ["partition", /arn:aws:[\w:/*-]*/],
  ["region", /:[a-z]{2}-[a-z]+-\d:[\w:/*-]*/],
  ["account", /:\d{12}:[\w:/*-]*/],
];

/** The strings that tie a module to one partition, region or account, where no condition or table chooses among several. */
export function fixedTextsIn(root: ModuleTree): FixedText[] {
  const found = exprSitesIn(root).flatMap((site) => {
    const {
      expr,
      parents,
      blocks: [top],
      attribute,
    } = site;
    const isChosen =
      parents.some(({ kind }) => kind === "conditional") && /partition|region/.test(attribute.value.text);
    if (expr.kind !== "string" || ["variable", "output", "moved", "removed"].includes(top.type) || isChosen) return [];
    const [kind, pattern] = FIXED.find(([, one]) => one.test(expr.value)) ?? [];
    const text = pattern?.exec(expr.value)?.[0];
    return kind && text ? { kind, text, owner: ownerOf(site), source: sourceOf(root, top, expr) } : [];
  });
  return uniqueBy(found, ({ owner, kind }) => owner + kind);
}
