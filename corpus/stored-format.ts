import { z } from "zod";
import { InputError, messageOf } from "../support/errors.js";
import { isNestedDeeper } from "../support/records.js";
import { refuseRepeatedKeys } from "../support/repeated-keys.js";

/** Far beyond any generated scenario, and far below what would overflow the stack of a recursive walk. */
const MAX_NESTING = 100;

const envelope = z.looseObject({ format: z.int().min(1) });

/** JSON with a `format` number, which every later release must still open. */
interface StoredFormat<T> {
  /** What such a file is called in messages. */
  readonly noun: string;
  readonly format: number;
  readonly shape: z.ZodType<T>;
  /** Brings an earlier format up to date. */
  migrate?(json: unknown): unknown;
}

/** `file` is for the message of the `InputError` that anything but well-formed data gives. */
export function parseStored<T>(
  text: string,
  file: string,
  { noun, format: newest, shape, migrate }: StoredFormat<T>,
): T {
  const json = parseJson(text, file);
  refuseRepeatedKeys(text, file);
  if (isNestedDeeper(json, MAX_NESTING)) {
    throw new InputError(`${file} is nested more than ${MAX_NESTING} levels deep, the limit for a ${noun}`);
  }
  const { data } = envelope.safeParse(json);
  if (!data) throw new InputError(`${file} is not a ${noun}: it has no "format" number`);
  const { format, ...rest } = data;
  if (format > newest) {
    throw new InputError(`${file} has the newer format ${format}, and this planfuzz reads ${newest}. Upgrade planfuzz`);
  }
  const parsed = shape.safeParse(format < newest && migrate ? migrate(rest) : rest, {
    error: ({ input }) => (input === undefined ? "missing" : undefined),
  });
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

type Cause = Pick<z.core.$ZodIssue, "path" | "message">;

/** A union says only "Invalid input". The alternative that got furthest says what is wrong. */
function innermost(issue: z.core.$ZodIssue): Cause {
  const alternatives = issue.code === "invalid_union" ? issue.errors.flat().map(innermost) : [];
  const [deepest] = alternatives.sort((a, b) => b.path.length - a.path.length);
  return deepest ? { path: [...issue.path, ...deepest.path], message: deepest.message } : issue;
}
