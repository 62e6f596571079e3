import type { Result } from "../../model/findings/result.js";
import { locatedIn } from "./located.js";

/** The workflow commands by which GitHub shows each failing finding at its line. */
export function renderAnnotations(result: Result): string[] {
  return locatedIn(result)
    .filter(({ level }) => level === "error")
    .map(
      ({ finding, path, line, message }) =>
        `::error file=${encoded(path, /[%\r\n:,]/g)},line=${line},title=planfuzz ${finding.id}::${encoded(message, /[%\r\n]/g)}`,
    );
}

function encoded(text: string, special: RegExp): string {
  return text.replace(special, encodeURIComponent);
}
