import picocolors from "picocolors";
import type { Colors } from "picocolors/types.js";
import { printable } from "../reports/text.js";

/** The library alone would also colour a CI log. */
export const colors: Colors = picocolors.createColors(process.stdout.isTTY === true && picocolors.isColorSupported);

/** One line on standard error. */
export function complain(message: string): void {
  process.stderr.write(`planfuzz: ${printable(message.trim().replace(/\s*\n\s*/g, " "))}\n`);
}

export function print(lines: readonly string[]): void {
  process.stdout.write(`${lines.join("\n")}\n`);
}
