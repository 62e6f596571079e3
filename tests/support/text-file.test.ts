import { execFileSync, spawn } from "node:child_process";
import { join } from "node:path";
import { expect, it } from "vitest";
import { readText } from "../../support/text-file.js";
import { scratch } from "../scratch.js";

const kind = { noun: "list", maxMebibytes: 1 };

it("reads a pipe only for a kind of file that may be one, and never a device", () => {
  const pipe = join(scratch(), "pipe");
  execFileSync("mkfifo", [pipe]);
  expect(() => readText(pipe, kind)).toThrow(`can't read the list ${pipe}: it is not a regular file`);

  spawn("sh", ["-c", 'printf piped > "$0"', pipe]);
  expect(readText(pipe, { ...kind, mayBePipe: true })).toBe("piped");
  expect(() => readText("/dev/zero", { ...kind, mayBePipe: true })).toThrow("not a regular file");
});
