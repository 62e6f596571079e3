import { type Dictionary, firstOf } from "../../support/records.js";
import type { Type } from "../values/type.js";
import { type Term, termsIn, withOthers } from "./term.js";

// What planfuzz must know of single functions: which it can't call, and whose pages have rules of their own for marks.

/** A function as `metadata functions -json` describes it. */
export interface FunctionSignature {
  readonly parameters: readonly Type[];
  readonly variadic?: Type;
  readonly result: Type;
}

export type Functions = Dictionary<FunctionSignature>;

/** Their results depend on the time, on chance or on the machine. */
const UNSTEADY = ["timestamp", "plantimestamp", "uuid", "bcrypt", "abspath", "pathexpand"];

export const READ_MARKS: readonly string[] = ["issensitive", "nonsensitive", "ephemeralasnull"];

/** Whether an error happened is not marked, though the value that caused it is. */
export const HIDE_ERRORS: readonly string[] = ["can", "try"];

/** By its page, `assumeequal` gives its second argument, with none of the marks of its first. */
export function unmarkedIn(term: Term): Term[] {
  return termsIn(term).flatMap((part) =>
    part.kind === "call" && part.name === "assumeequal" ? part.args.slice(0, 1) : [],
  );
}

/** The one file that expressions may read, and its text. */
export const SAMPLE = { name: "sample.txt", text: "Hello, ${a}!\n" } as const;

export const PATHS: readonly string[] = [SAMPLE.name, "absent.txt"];

export function isDeterministic(name: string): boolean {
  return !UNSTEADY.includes(name);
}

export function readsFiles(name: string): boolean {
  return name.includes("file");
}

/** A corpus file may be a stranger's, so no expression may read another file than the sample, or run a computed template. */
export function reachOutside(term: Term): string | undefined {
  return firstOf([...termsIn(term), ...termsIn(withOthers(term))], (part) => {
    if (part.kind !== "call") return undefined;
    const name = part.name.replace(/^core::/, "");
    const texts = part.expands ? [] : part.args.map((arg) => (arg.kind === "string" ? arg.value : undefined));
    const [first, second] = texts;
    if (!isDeterministic(name)) return `${name}() is not deterministic`;
    if (name === "templatestring") return (first ?? "(").includes("(") && "a template that may call functions";
    const isSample =
      name === "fileset"
        ? first === "." && /^(sample|absent)\.[*a-z]+$/.test(second ?? "")
        : PATHS.includes(first ?? "");
    return readsFiles(name) && !isSample && `${name}() may read only ${SAMPLE.name}`;
  });
}
