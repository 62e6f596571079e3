import leven from "leven";

const FEW = 8;

/** A sentence, with a space before it, that names the choice nearest to a mistyped name, or all of a few. */
export function suggestion(name: string, choices: readonly string[]): string {
  const tolerance = Math.max(2, name.length / 3);
  const [nearest] = choices
    .filter((choice) => Math.abs(choice.length - name.length) <= tolerance)
    .map((choice) => ({ choice, edits: leven(name.toLowerCase(), choice.toLowerCase()) }))
    .sort((a, b) => a.edits - b.edits);
  if (nearest && nearest.edits <= tolerance) return ` Did you mean "${nearest.choice}"?`;
  return choices.length > 0 && choices.length <= FEW ? ` Choose from: ${choices.join(", ")}` : "";
}
