/** The user's flags or files are wrong. The message names the cause; the exit code is 2. */
export class InputError extends Error {
  override readonly name: string = "InputError";
}

/** The machine lacks something or refused something. The message says what to do; the exit code is 3. */
export class EnvironmentError extends Error {
  override readonly name: string = "EnvironmentError";
}

export function messageOf(error: unknown): string {
  // Some libraries throw plain objects.
  return typeof error === "object" && error && "message" in error ? String(error.message) : String(error);
}

/** A module with no input is sound, and no concern of a fuzzer's. */
export class NothingToFuzz extends InputError {}
