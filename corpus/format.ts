import stringify from "json-stringify-pretty-compact";
import { z } from "zod";
import { type Defect, SEVERITIES, STATUSES } from "../model/findings/finding.js";
import { PRODUCTS } from "../model/release.js";
import { propertyNames } from "../properties/all.js";
import { migrateDefect } from "./format-1/migrate.js";
import { providerSource, scenarioShape } from "./scenario-shape.js";
import { parseStored } from "./stored-format.js";
import { dictionary, expressionShape, flag, identifier, valueShape } from "./value-shapes.js";

const FORMAT = 2;

const property = z.enum(propertyNames);
const evidence = z.union([z.string(), valueShape]);

export const idShape = z
  .string()
  .regex(/^[a-z0-9][a-z0-9-]{0,199}$/, "expected up to 200 lower-case letters, digits and hyphens");

export const severityShape = z.enum(SEVERITIES);
export const upstreamShape = z.array(
  z.string().regex(/^[\w.-]+\/[\w.-]+#\d+$/, "expected an issue such as hashicorp/terraform#35083"),
);

const symptom = { property, code: z.string(), about: z.string().optional() };
const operation = z.object({ action: z.string(), address: z.string() });
const texts = z.array(z.string());
const facts = z
  .strictObject({
    address: z.string(),
    action: z.string(),
    operations: z.object({ planned: texts, done: texts }),
    order: z.object({ early: operation, awaited: operation }),
    message: texts,
    secret: z.string(),
    source: z.object({ file: z.string(), line: z.int() }),
    condition: z.string(),
    importForm: z.string(),
    lookup: z.array(z.tuple([z.string(), z.string()])),
    isPlannedAgain: z.boolean(),
    followsFrom: z.array(z.string()),
  })
  .partial();

export const violationShape = z.strictObject({
  ...symptom,
  symptom: z.string(),
  step: z.int().min(0),
  resource: z.string().optional(),
  path: z.array(z.union([z.string(), z.number()])).optional(),
  circumstances: z.array(z.string()).optional(),
  expected: evidence,
  observed: evidence,
  history: z.array(z.tuple([z.string(), evidence])).optional(),
  suspect: z.string().optional(),
  facts: facts.optional(),
});

const defectShape: z.ZodType<Defect> = z.strictObject({
  id: idShape,
  property,
  summary: z.string(),
  note: z.string().optional(),
  severity: severityShape.optional(),
  upstream: upstreamShape.optional(),
  flaky: flag,
  needsOddSchema: flag,
  duplicateOf: idShape.optional(),
  signatures: z.array(z.strictObject({ ...symptom, needs: texts, when: texts.optional() })),

  module: z.string().optional(),
  cure: dictionary(identifier, expressionShape.nullable()).optional(),
  statuses: z.array(
    z.strictObject({
      product: z.union(
        [z.enum(PRODUCTS), providerSource],
        "expected tofu, terraform or a provider such as hashicorp/random",
      ),
      from: z.string().regex(/^((0|[1-9]\d{0,8})\.){2}(0|[1-9]\d{0,8})$/, "expected a version such as 1.11.5"),
      status: z.enum(STATUSES),
    }),
  ),
  origin: z
    .strictObject({
      seed: z.string(),
      case: z.int().min(0),
      engine: z.string(),
      provider: z.string().optional(),
      features: z.array(z.string()),
      version: z.string(),
    })
    .optional(),
  witness: z
    .strictObject({
      violation: violationShape,
      others: z.array(violationShape).optional(),
      hcl: z.array(z.array(z.string())),
      output: z.string().optional(),
      scenario: scenarioShape,
    })
    .optional(),
});

/** The text of a corpus file: what people read comes first, and the bulky scenario last. */
export function formatDefect(defect: Defect): string {
  const { id, property, summary, note, severity, upstream, flaky, duplicateOf, statuses, signatures, origin } = defect;
  const witness = defect.witness && {
    hcl: defect.witness.hcl,
    violation: defect.witness.violation,
    others: defect.witness.others,
    output: defect.witness.output,
    scenario: defect.witness.scenario,
  };
  const file = {
    format: FORMAT,
    id,
    property,
    summary,
    note,
    severity,
    upstream,
    flaky,
    needsOddSchema: defect.needsOddSchema,
    duplicateOf,
    statuses,
    signatures,
    module: defect.module,
    cure: defect.cure,
    origin,
    witness,
  };
  return `${stringify(file, { maxLength: 120 })}\n`;
}

/** `file` is for the message of the `InputError` that anything but a well-formed defect gives. */
export function parseDefect(text: string, file: string): Defect {
  return parseStored(text, file, { noun: "corpus file", format: FORMAT, shape: defectShape, migrate: migrateDefect });
}
