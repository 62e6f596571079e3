import stringify from "json-stringify-pretty-compact";
import { z } from "zod";
import { InputError, messageOf } from "../model/errors.js";
import { type Defect, STATUSES } from "../model/finding.js";
import { PRODUCTS } from "../model/release.js";
import { PROPERTY_NAMES } from "../model/violation.js";
import { scenarioShape } from "./scenario-shape.js";
import { flag, valueShape } from "./value-shapes.js";

const FORMAT = 1;

/** Far beyond any generated scenario, and far below what would overflow the stack of a recursive walk. */
const MAX_NESTING = 100;

const property = z.enum(PROPERTY_NAMES);
const evidence = z.union([z.string(), valueShape]);

const defectShape: z.ZodType<Defect> = z.strictObject({
  id: z.string().regex(/^[a-z0-9][a-z0-9-]{0,199}$/, "expected up to 200 lower-case letters, digits and hyphens"),
  property,
  summary: z.string(),
  note: z.string().optional(),
  flaky: flag,
  signatures: z.array(z.strictObject({ property, symptom: z.string(), trigger: z.array(z.string()) })),
  statuses: z.array(
    z.strictObject({
      product: z.enum(PRODUCTS),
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
      violation: z.strictObject({
        property,
        symptom: z.string(),
        step: z.int().min(0),
        resource: z.string().optional(),
        path: z.array(z.union([z.string(), z.number()])).optional(),
        expected: evidence,
        observed: evidence,
      }),
      hcl: z.array(z.array(z.string())),
      output: z.string().optional(),
      scenario: scenarioShape,
    })
    .optional(),
});

const envelope = z.looseObject({ format: z.int().min(1) });

/** The text of a corpus file: what people read comes first, and the bulky scenario last. */
export function formatDefect(defect: Defect): string {
  const { id, property, summary, note, flaky, statuses, signatures, origin } = defect;
  const witness = defect.witness && {
    hcl: defect.witness.hcl,
    violation: defect.witness.violation,
    output: defect.witness.output,
    scenario: defect.witness.scenario,
  };
  const file = { format: FORMAT, id, property, summary, note, flaky, statuses, signatures, origin, witness };
  return `${stringify(file, { maxLength: 120 })}\n`;
}

/** `file` is for the message of the `InputError` that anything but a well-formed defect gives. */
export function parseDefect(text: string, file: string): Defect {
  const json = parseJson(text, file);
  if (isNestedDeeper(json, MAX_NESTING)) {
    throw new InputError(`${file} is nested more than ${MAX_NESTING} levels deep, the limit for a corpus file`);
  }
  const { data } = envelope.safeParse(json);
  if (!data) throw new InputError(`${file} is not a corpus file: it has no "format" number`);
  const { format, ...rest } = data;
  if (format > FORMAT) {
    throw new InputError(`${file} has the newer format ${format}, and this planfuzz reads ${FORMAT}. Upgrade planfuzz`);
  }
  const parsed = defectShape.safeParse(rest, { error: ({ input }) => (input === undefined ? "missing" : undefined) });
  if (parsed.success) return parsed.data;
  const [cause] = parsed.error.issues.map(innermost);
  throw new InputError(`${file} is damaged: ${z.core.toDotPath(cause?.path ?? []) || "top level"}: ${cause?.message}`);
}

function parseJson(text: string, file: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${file} is damaged: it is not valid JSON (${messageOf(error).replace(/\s+/g, " ")})`);
  }
}

function isNestedDeeper(json: unknown, levels: number): boolean {
  if (typeof json !== "object" || json === null) return false;
  return levels === 0 || Object.values(json).some((child) => isNestedDeeper(child, levels - 1));
}

type Cause = Pick<z.core.$ZodIssue, "path" | "message">;

/** A union says only "Invalid input". The alternative that got furthest says what is wrong. */
function innermost(issue: z.core.$ZodIssue): Cause {
  const alternatives = issue.code === "invalid_union" ? issue.errors.flat().map(innermost) : [];
  const [deepest] = alternatives.sort((a, b) => b.path.length - a.path.length);
  return deepest ? { path: [...issue.path, ...deepest.path], message: deepest.message } : issue;
}
