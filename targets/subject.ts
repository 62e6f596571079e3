import type { Failure } from "../model/trace/trace.js";
import { uniqueBy } from "../support/records.js";

/** The variables that an error mentions, or else its resource. A provider names only its resource. */
export function subjectOf({ detail, resource }: Failure): string | undefined {
  const mentions = detail.matchAll(/(?<![\w.])(?:var\.|variable ")([\p{ID_Continue}-]+)/gu);
  return uniqueBy([...mentions].map(([, name]) => `var.${name}`)).join(", ") || resource;
}
