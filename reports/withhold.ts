import type { Bisection } from "../model/findings/bisection.js";
import type { Finding, Result } from "../model/findings/result.js";
import { isPrivate } from "../properties/all.js";

const WITHHELD = "Details withheld: it may be a security matter";

function isSecret(finding: Finding): boolean {
  return isPrivate(finding) || isPrivate(finding.violation ?? finding);
}

/** What to do about a finding that may be a security matter, a sentence each. Nothing for any other. */
export function privacyAdvice(finding: Finding): string[] {
  if (!isSecret(finding) && !finding.withheld) return [];
  const privately = "Report it privately to the project's security contact, never in a public issue.";
  if (!finding.withheld) return [privately];
  const command = finding.reproduce.length > 0 ? "the command below" : "the same command with --include-sensitive";
  return [privately, `To see its details, run ${command} where the output is private.`];
}

/** A result that is fit for anyone to read. `rerun` is the arguments of the command that gave it. */
export function withhold(result: Result, rerun?: readonly string[]): Result {
  const secret = result.findings.filter(isSecret);
  const gone = result.gone?.map((one) =>
    isPrivate({ property: one.id.replace(/-[^-]*$/, "") }) ? { ...one, summary: WITHHELD } : one,
  );
  if (secret.length === 0) return gone ? { ...result, gone } : result;
  const again = rerun ? [...rerun, "--include-sensitive"] : [];
  const censor = (finding: Finding): Finding => {
    if (finding.withheld) return finding;
    const { id, property, status, engine, hits } = finding;
    if (isSecret(finding)) {
      return {
        id,
        property,
        status,
        engine,
        summary: WITHHELD,
        hits,
        case: null,
        file: null,
        withheld: true,
        reproduce: again,
      };
    }
    // A finding that was not shrunk shows its whole case, and with it whatever else that case shows.
    const sharesCase = finding.file === null && secret.some((other) => !other.withheld && other.case === finding.case);
    return sharesCase
      ? {
          ...finding,
          hcl: undefined,
          dependencies: undefined,
          output: undefined,
          case: null,
          reproduce: again,
          withheld: true,
        }
      : finding;
  };
  // The traits of a single case come close to what the defect needs.
  const features = result.cases.checked > result.engines.length ? result.coverage.features : {};
  return {
    ...result,
    gone,
    findings: result.findings.map(censor),
    notices: result.notices.map(censor),
    coverage: { ...result.coverage, features },
  };
}

/** A defect's summary names what it needs. */
export function withholdBisection(bisection: Bisection): Bisection {
  const { defect } = bisection;
  return defect && isPrivate(defect) ? { ...bisection, defect: { ...defect, summary: WITHHELD } } : bisection;
}
