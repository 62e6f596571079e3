const FEW = 8;

/** A sentence, with a space before it, that names the choice nearest to a mistyped name, or all of a few. */
export function suggestion(name: string, choices: readonly string[]): string {
  const tolerance = Math.max(2, name.length / 3);
  const [nearest] = choices
    .filter((choice) => Math.abs(choice.length - name.length) <= tolerance)
    .map((choice) => ({ choice, edits: distance(name.toLowerCase(), choice.toLowerCase()) }))
    .sort((a, b) => a.edits - b.edits);
  if (nearest && nearest.edits <= tolerance) return ` Did you mean "${nearest.choice}"?`;
  return choices.length > 0 && choices.length <= FEW ? ` Choose from: ${choices.join(", ")}` : "";
}

/** How many characters must be inserted, deleted or changed. */
function distance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min((next[j] ?? 0) + 1, (row[j + 1] ?? 0) + 1, (row[j] ?? 0) + (a[i] === b[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}
