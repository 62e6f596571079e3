import type { Dictionary } from "../model/records.js";

/** A shorter value, such as `1` or `true`, is no credential and is in any text by chance. */
const LEAST_LENGTH = 5;

/** The text with the name of each passed variable in place of its value, also where an engine has escaped it. */
export function redact(text: string, passed: Dictionary<string> = {}): string {
  const secrets = Object.entries(passed).flatMap(([name, value]) =>
    [value, JSON.stringify(value).slice(1, -1), ...value.split("\n").map((line) => line.trim())]
      .filter((form) => form.length >= LEAST_LENGTH)
      .map((form) => ({ name, form })),
  );
  return secrets
    .sort((a, b) => b.form.length - a.form.length)
    .reduce((sofar, { name, form }) => sofar.replaceAll(form, () => `<${name}>`), text);
}
