#!/usr/bin/env node
import { EnvironmentError } from "../support/errors.js";
import { forGitBisect } from "./exit-code.js";
import { explain, runProgram } from "./program.js";

// Node's own exit code for a crash is 1, which would read as a finding.
process.on("uncaughtException", (error) => process.exit(explain(error)));

// The flag is looked for here because it also covers a command line that can't be parsed.
if (process.argv.includes("--git-bisect")) {
  process.on("exit", (code) => {
    process.exitCode = forGitBisect(code);
  });
}

// A reader such as `head` may leave early, which changes no verdict.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw new EnvironmentError(`can't write the report: ${error.message}`);
  });
}

await runProgram();
