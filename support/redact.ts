import querystring from "node:querystring";
import type { Dictionary } from "./records.js";

/** A shorter value, such as `1` or `true`, is no credential and is in any text by chance. */
const LEAST_LENGTH = 5;

/** The text with the name of each passed variable in place of its value, also where that is escaped or encoded. */
export function redact(text: string, passed: Dictionary<string> = {}): string {
  const secrets = Object.entries(passed).flatMap(([name, value]) =>
    [value, ...value.split("\n").map((line) => line.trim())]
      .filter((text) => text.length >= LEAST_LENGTH)
      .flatMap((text) => [
        text,
        JSON.stringify(text).slice(1, -1),
        Buffer.from(text).toString("base64"),
        querystring.escape(text),
      ])
      .map((form) => ({ name, form })),
  );
  return secrets
    .sort((a, b) => b.form.length - a.form.length)
    .reduce((sofar, { name, form }) => sofar.replaceAll(form, () => `<${name}>`), text);
}
