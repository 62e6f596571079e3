import { join } from "node:path";
import PQueue from "p-queue";
import { vi } from "vitest";
import { runProgram } from "../../cli/program.js";
import { PACKAGE_ROOT } from "../../support/package.js";

export interface Outcome {
  readonly exitCode?: number;
  readonly stdout: string;
  readonly stderr: string;
}

export const BIN: string = join(PACKAGE_ROOT, "dist", "cli", "main.js");

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
/** A command has the process's folder, arguments and streams to itself. */
const turns = new PQueue({ concurrency: 1 });

/** Carries out a command line in this process. A test of signals or pipes starts `BIN` instead. */
export function planfuzz(cwd: string, ...args: string[]): Promise<Outcome> {
  return turns.add(async () => {
    const [folder, argv, listeners] = [process.cwd(), process.argv, SIGNALS.flatMap((name) => process.listeners(name))];
    const spies = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write").mockReturnValue(true));
    process.chdir(cwd);
    process.argv = [process.execPath, BIN, ...args];
    try {
      await runProgram();
      const [stdout, stderr] = spies.map(({ mock }) =>
        mock.calls
          .map(([text]) => text)
          .join("")
          .replace(/\n$/, ""),
      );
      return { exitCode: process.exitCode ?? 0, stdout, stderr };
    } finally {
      for (const spy of spies) spy.mockRestore();
      for (const name of SIGNALS)
        for (const added of process.listeners(name)) if (!listeners.includes(added)) process.off(name, added);
      process.chdir(folder);
      [process.argv, process.exitCode] = [argv, undefined];
    }
  });
}
