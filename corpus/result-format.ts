import { z } from "zod";
import { STATUSES } from "../model/findings/finding.js";
import type { Finding, OpenCase, Rejection, Result } from "../model/findings/result.js";
import { FINDING_STATUSES } from "../model/findings/result.js";
import { propertyNames } from "../properties/all.js";
import { type FileKind, readText } from "../support/text-file.js";
import { idShape, severityShape, upstreamShape, violationShape } from "./format.js";
import { migrateViolation } from "./format-1/migrate.js";
import { parseStored } from "./stored-format.js";
import { dictionary, flag } from "./value-shapes.js";

const FORMAT = 1;
const RESULT_FILE: FileKind = { noun: "result file", maxMebibytes: 64 };

/** A result as an `--out` folder keeps it. */
export interface StoredResult extends Result {
  /** The other files that were written with it. They are all that a later run into the folder may delete. */
  readonly files: readonly string[];
}

export const MAX_SHARDS = 1000;

export const shardShape = z
  .object({ index: z.int().min(1), count: z.int().max(MAX_SHARDS) })
  .refine(({ index, count }) => index <= count, "the index is above the count");

const count = z.int().min(0);
const counts = dictionary(z.string(), count);
const texts = z.array(z.string());

// Objects are loose, since fields may be added without a new format.
const finding: z.ZodType<Finding> = z.looseObject({
  id: idShape,
  property: z.enum(propertyNames),
  status: z.enum(FINDING_STATUSES),
  engine: z.string(),
  provider: z.string().optional(),
  blame: z.enum(["engine", "provider", "module"]).optional(),
  summary: z.string(),
  hits: count,
  verified: count.optional(),
  case: count.nullable(),
  file: z.string().nullable(),
  flaky: flag,
  unshrunk: flag,
  withheld: flag,
  note: z.string().optional(),
  severity: severityShape.optional(),
  upstream: upstreamShape.optional(),
  violation: z.preprocess(migrateViolation, violationShape.optional()),
  places: z.array(z.looseObject({ name: z.string(), file: z.string(), line: count })).optional(),
  storedFrom: z.string().optional(),
  module: z.string().optional(),
  hcl: z.array(texts).optional(),
  dependencies: dictionary(z.string(), texts).optional(),
  output: z.string().optional(),
  reproduce: texts,
});

const openCase: z.ZodType<OpenCase> = z.looseObject({
  why: z.enum(["untriaged", "unconfirmed", "cut-off"]),
  failure: z.string().optional(),
  engine: z.string(),
  case: count,
  reproduce: texts,
});

const rejection: z.ZodType<Rejection> = z.looseObject({
  reason: z.string(),
  engine: z.string(),
  count,
  subject: z.string().optional(),
  file: z.string().optional(),
  line: count.optional(),
  message: z.string(),
  case: count,
  step: count.optional(),
  hcl: texts.optional(),
  reproduce: texts,
});

const reaches = z.array(
  z.looseObject({
    address: z.string(),
    file: z.string(),
    line: count,
    reached: z.boolean(),
    cases: count,
    why: z.string().optional(),
  }),
);

const shape: z.ZodType<StoredResult> = z.looseObject({
  version: z.string(),
  date: z.string().optional(),
  seed: z.string().nullable(),
  shard: shardShape.optional(),
  campaign: z
    .looseObject({
      cases: count.nullable(),
      features: texts,
      providers: texts,
      resources: texts,
      module: z.string().nullable(),
      hints: z.string().nullable(),
      varFiles: texts,
      failOn: texts,
      from: texts.optional(),
      against: z.string().optional(),
      upgradeFrom: z.string().optional(),
      source: z.string().optional(),
      simulate: z.boolean().optional(),
      modules: z.string().optional(),
      changed: z.string().optional(),
      checkedModules: z.array(z.string()).optional(),
      baseline: z.string().optional(),
    })
    .optional(),
  merged: count.optional(),
  gaps: texts.optional(),
  warnings: texts.optional(),
  outcome: z.enum(["passed", "failed", "incomplete"]).optional(),
  failsOn: z.enum(["any", "violated"]).optional(),
  corpus: z.string().optional(),
  fresh: z.boolean().optional(),
  engines: texts,
  seconds: z.number().min(0),
  cases: z.looseObject({ checked: count, rejected: count, reasons: counts }),
  unconfirmed: z.array(count).optional(),
  untriaged: z.array(count).optional(),
  openCases: z.array(openCase).optional(),
  rejections: z.array(rejection).optional(),
  leftovers: z
    .array(
      z.looseObject({
        type: z.string(),
        name: z.string(),
        id: z.string().optional(),
        why: z.string(),
        state: z.string().optional(),
      }),
    )
    .optional(),
  findings: z.array(finding),
  notices: z.array(finding),
  gone: z
    .array(z.looseObject({ id: idShape, engine: z.string(), summary: z.string(), file: z.string().nullable() }))
    .optional(),
  coverage: z.looseObject({
    features: counts,
    properties: counts,
    exemptions: counts.optional(),
    pairs: counts.optional(),
    unclassified: counts.optional(),
    module: z.looseObject({ blocks: reaches, variables: reaches }).optional(),
    oracle: z.looseObject({ steps: count, unspecified: count, reasons: counts }),
    expressions: z
      .looseObject({ judged: count, failed: count, known: counts, unknown: counts, sensitive: counts })
      .optional(),
  }),
  replayed: z
    .array(
      z.looseObject({
        id: idShape,
        file: z.string(),
        engine: z.string(),
        outcome: z.enum(["violated", "held", "fails-differently", "rejected", "no-scenario", "no-target"]),
        provider: z.string().optional(),
        reason: z.string().optional(),
        recorded: z.enum(STATUSES).optional(),
      }),
    )
    .optional(),
  files: z.array(z.string().regex(/^([a-z]+\/)?\w[\w.-]*$/, "expected the name of a file inside the folder")),
});

export function formatResult(result: StoredResult): string {
  return `${JSON.stringify({ format: FORMAT, ...result }, null, 2)}\n`;
}

/** Anything but a well-formed result gives an `InputError` that names the cause. */
export async function readResult(file: string): Promise<StoredResult> {
  return parseStored(readText(file, RESULT_FILE), file, { noun: RESULT_FILE.noun, format: FORMAT, shape });
}
