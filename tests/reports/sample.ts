import type { Finding, Result } from "../../model/findings/result.js";
import { stringOf } from "../../model/values/value.js";
import { defectOf } from "../corpus/sample.js";

export function findingOf(more: Partial<Finding> = {}): Finding {
  const { id, property, summary, witness } = defectOf();
  const file = `corpus/cases/${id}.json`;
  const met = { status: "new", engine: "tofu@1.11.5", hits: 7, case: 31 } as const;
  const shown = { violation: witness?.violation, hcl: witness?.hcl };
  return {
    id,
    property,
    summary,
    file,
    ...met,
    ...shown,
    reproduce: ["replay", file, "--engine", met.engine],
    ...more,
  };
}

export function resultOf(more: Partial<Result> = {}): Result {
  return {
    version: "0.1.0",
    seed: "s",
    engines: ["tofu@1.11.5"],
    seconds: 10,
    cases: { checked: 396, rejected: 4, reasons: { "Invalid index": 1, Cycle: 3 } },
    findings: [],
    notices: [],
    coverage: {
      features: { drift: 100, ignore: 300 },
      properties: { idempotent: 390 },
      oracle: { steps: 800, unspecified: 40, reasons: { "unknown map key": 40 } },
    },
    ...more,
  };
}

/** Text that would be markup, a mention or a command wherever it was not escaped. */
export const ODD =
  "</code></pre><img src=x>]]> &amp; &nbsp; \"' | @octocat ##[error]\n```\n::warning::x\u0000\u001b[2J\ud800\uffff";

/** A result that has `ODD` in every text that comes from a generator, an engine or a file. */
export function oddResult(): Result {
  const place = { step: 0, resource: ODD, path: [ODD] };
  const observed = { kind: "object", entries: { [ODD]: stringOf(ODD) } } as const;
  const violation = {
    property: "no-crash",
    code: "error",
    about: ODD,
    symptom: ODD,
    ...place,
    expected: ODD,
    observed,
  } as const;
  const texts = { summary: ODD, note: ODD, file: ODD, engine: ODD, provider: ODD, output: ODD };
  const finding = findingOf({ ...texts, violation, hcl: [ODD.split("\n")], reproduce: [ODD] });
  const line = ODD.replaceAll("\n", "");
  const order = {
    ...violation,
    property: "operations-ordered",
    facts: { order: { early: { action: "read", address: ODD }, awaited: { action: "update", address: line } } },
  };
  const drawn = { violation: order, dependencies: { [ODD]: [line] }, upstream: ["a/b#1"] };
  const disordered = { ...finding, id: "order", status: "known", ...drawn } as const;
  return resultOf({
    seed: ODD,
    engines: [ODD],
    gaps: [ODD],
    warnings: [`${ODD}!`],
    openCases: [{ why: "untriaged", engine: ODD, case: 1, reproduce: [ODD] }],
    rejections: [
      {
        ...{ reason: ODD, engine: ODD, subject: ODD, file: ODD, message: ODD },
        count: 1,
        case: 2,
        hcl: [ODD],
        reproduce: [ODD],
      },
    ],
    corpus: ODD,
    findings: [finding, disordered, { ...finding, id: "other", status: "known" }],
    notices: [finding],
    cases: { checked: 1, rejected: 1, reasons: { [ODD]: 1 } },
    coverage: { ...resultOf().coverage, features: { [ODD]: 1 } },
  });
}
