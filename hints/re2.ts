import { type Dictionary, lookup } from "../support/records.js";

const SPELLINGS: Dictionary<string> = {
  "\\A": "^",
  "\\z": "$",
  "(?i)": "",
  "(?P<": "(?<",
  "[:alnum:]": "0-9A-Za-z",
  "[:alpha:]": "A-Za-z",
  "[:digit:]": "0-9",
  "[:lower:]": "a-z",
  "[:upper:]": "A-Z",
  "[:word:]": "\\w",
  "[:xdigit:]": "0-9A-Fa-f",
};

/** One of the engines' regular expressions as a `pattern`, which may match less, or be invalid. */
export function fromRe2(pattern: string): string {
  return pattern.replace(/\\[wds]-(?!\])|\\.|\(\?i\)|\(\?P<|\[:\w+:\]/g, (token) => {
    // In Unicode mode JavaScript refuses a needless escape, and a hyphen after a class.
    if (/^\\[wds]-$/.test(token)) return `${token.slice(0, 2)}\\x2d`;
    if (token === "\\-") return "\\x2d";
    return /^\\[ !"#%&',:;<=>@_`~]$/.test(token) ? token.slice(1) : (lookup(SPELLINGS, token) ?? token);
  });
}

export function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
