import type { Result } from "../../model/findings/result.js";
import { groupBy, uniqueBy } from "../../support/records.js";
import type { Located } from "./located.js";
import { locatedIn } from "./located.js";

/** The findings that have a file and a line, in SARIF 2.1.0, for code scanning and editors. */
export function renderSarif(result: Result): string {
  const located = locatedIn(result);
  const rules = uniqueBy(located.map(({ finding }) => finding.property)).map((id) => ({ id }));
  const results = [...groupBy(located, ({ finding }) => finding).values()].map((places) => {
    const [{ finding, level, message }] = places as [Located];
    const [first, ...others] = places.map(({ path, line }, id) => ({
      id,
      physicalLocation: {
        artifactLocation: { uri: path.split("/").map(encodeURIComponent).join("/") },
        region: { startLine: line },
      },
    }));
    return {
      ruleId: finding.property,
      level: level === "notice" ? "note" : level,
      // SARIF reads braces as placeholders, and brackets as links.
      message: { text: message.replace(/[{}]/g, "$&$&").replace(/[[\]]/g, "\\$&") },
      locations: [first],
      relatedLocations: others,
      partialFingerprints: { "planfuzz/v1": finding.id },
      baselineState: level === "error" ? "new" : "unchanged",
    };
  });
  const runs = [{ tool: { driver: { name: "planfuzz", version: result.version, rules } }, results }];
  return `${JSON.stringify({ version: "2.1.0", runs }, null, 2)}\n`;
}
