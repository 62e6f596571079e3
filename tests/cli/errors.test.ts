import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { VERSION } from "../../support/package.js";
import { scratch } from "../scratch.js";
import { type Outcome, planfuzz } from "./planfuzz.js";

function expectOneLine({ exitCode, stdout, stderr }: Outcome, code: number, cause: string): void {
  expect(stderr).toMatch(/^planfuzz: .*$/);
  expect(stderr).toContain(cause);
  expect({ exitCode, stdout }).toEqual({ exitCode: code, stdout: "" });
}

it("prints its version", async () => {
  expect(await planfuzz(scratch(), "--version")).toEqual({ exitCode: 0, stdout: VERSION, stderr: "" });
});

it.each([
  ["fuzz", "unknown command 'fuzz'"],
  ["run --case 3", "unknown option '--case'"],
  ["run --time 10", "with a unit"],
  ["run --cases 0", "1 or more"],
  ["run --fail-on idempotent", "Only a notice"],
  ["run --engine tofu@newest", "names no engine"],
  ["replay --seed s", "--seed and --case go together"],
  ["replay file.json --seed s --case 0", "not both"],
  ["check", "missing required argument 'dir'"],
  ["corpus accept", "name the defects"],
  ["corpus fixed one", "--engine"],
  ["corpus show nothing-like-it", "neither a defect"],
])("refuses `%s` as bad usage", async (line, cause) => {
  expectOneLine(await planfuzz(scratch(), ...line.split(" ")), 2, cause);
});

it("blames the environment for a missing engine", async () => {
  expectOneLine(await planfuzz(scratch(), "run", "--engine", "./tofu", "--json"), 3, '"./tofu" does not exist');
});

it.each([
  ['{"format": 1, "id": ', "bad.json is damaged"],
  ['{"format": 3}', "bad.json has the newer format 3"],
])("names the file that holds %s", async (text, cause) => {
  const dir = scratch();
  writeFileSync(join(dir, "bad.json"), text);
  expectOneLine(await planfuzz(dir, "corpus", "list", "--corpus", "."), 2, cause);
  expectOneLine(await planfuzz(dir, "replay", "bad.json"), 2, cause);
});
