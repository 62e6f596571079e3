import querystring from "node:querystring";
import { type Dictionary, weaklyMemoized } from "./records.js";

/** A shorter value, such as `1` or `true`, is no credential and is in any text by chance. */
const LEAST_LENGTH = 5;
/** A pattern can't be of any length, so a longer value is sought only as it is. */
const MOST_IN_PATTERN = 2000;
/** An engine wraps its messages at any space, and may indent what follows. */
const SPACE = /[\s│]+/g;

/** A string that an engine's message shows, as in `local.password is "…"` and `cannot convert "…"`. */
const SHOWN = /(\b(?:is|convert|parse|key|got)\s+)"([^"\n]*)"/g;

/**
 * The text with the name of each passed variable in place of its value, also where that is escaped, encoded, wrapped
 * or in another case, and where a message shows a part of it.
 */
export function redact(text: string, passed: Dictionary<string> = {}): string {
  const forms = formsOf(passed);
  if (forms.length === 0) return text;
  const searched = folded(text);
  return forms
    .filter(({ sought }) => searched.includes(sought))
    .reduce((sofar, { name, form }) => sofar.replaceAll(patternFor(form), () => `<${name}>`), text)
    .replace(SHOWN, (shown, lead: string, part: string) => {
      const whole = part.length >= LEAST_LENGTH && forms.find(({ sought }) => sought.includes(folded(part)));
      return whole ? `${lead}"<part of ${whole.name}>"` : shown;
    });
}

/** The longest first, so that no part of one is left beside a shorter. */
const formsOf = weaklyMemoized((passed: Dictionary<string>) =>
  Object.entries(passed)
    .flatMap(([name, value]) => {
      const forms = [value, ...value.split("\n").map((line) => line.trim())]
        .filter((text) => text.length >= LEAST_LENGTH)
        .flatMap((text) => [
          text,
          JSON.stringify(text).slice(1, -1),
          Buffer.from(text).toString("base64"),
          querystring.escape(text),
        ]);
      return [...new Set(forms)].map((form) => ({ name, form, sought: folded(form) }));
    })
    .sort((a, b) => b.form.length - a.form.length),
);

function folded(text: string): string {
  return text.toLowerCase().replace(SPACE, " ");
}

function patternFor(form: string): RegExp | string {
  if (form.length > MOST_IN_PATTERN) return form;
  return new RegExp(form.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(SPACE, SPACE.source), "gi");
}
