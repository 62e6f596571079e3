import type { Finding } from "../../model/findings/result.js";

/** A line of a Go stack that names a function of a module. */
const FRAME = /^(?:github\.com|golang\.org)\/\S+?\.(?:\(\*?[\w[\].]+\)\.)?[\w.]+(?=\()/gm;

/** These panic on behalf of their callers, or handle a panic. */
const GENERAL = /go-cty\/cty(\/(function|convert|gocty|set))?\.|PanicHandler/;

/** The full name of the function that panicked, if the engine's output has a stack. */
export function panickingFunction({ violation, output = "" }: Finding): string | undefined {
  const start = output.search(/goroutine\s+\d+\s+\[/);
  // The symptom names a function of the language, which the stack has only as `init.func37` or not at all.
  if (start < 0 || violation?.code === "function-panics") return undefined;
  const stack = output.slice(start);
  // What comes before the last `panic(` is what handled it.
  const frames = stack.slice(stack.lastIndexOf("\npanic(") + 1).match(FRAME) ?? [];

  return (
    frames.find((frame) => frame.split(".").includes(violation?.about ?? "")) ??
    frames.find((frame) => !GENERAL.test(frame))
  );
}
