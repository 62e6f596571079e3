/**
 * Words for a POSIX shell script, each of which means exactly its text. shell-quote writes for an interactive shell:
 * in a script, its backslash before a `!` would stay.
 */
export function shellWords(words: readonly string[]): string {
  return words.map((word) => (/^[\w@=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}
