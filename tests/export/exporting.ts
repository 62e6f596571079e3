import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { formatDefect } from "../../corpus/format.js";
import { symptomFromWords } from "../../corpus/format-1/symptoms.js";
import { locateEngines } from "../../engine/install/locate.js";
import { BIN, planfuzz } from "../cli/planfuzz.js";
import { defectOf } from "../corpus/sample.js";
import { scratch } from "../scratch.js";

export const pathOf = async (engine) => (await locateEngines([engine]))[0].path;

/** Exports with the command, to a path that a careless script would trip over. */
export async function exported(name, ...flags) {
  const cwd = scratch();
  const dir = join(cwd, "a réport's $HOME");
  const { exitCode, stdout, stderr } = await planfuzz(cwd, "export", name, "--out", dir, ...flags);
  if (exitCode !== 0) throw new Error(stderr);
  const read = (file) => readFileSync(join(dir, file), "utf8");
  return {
    dir,
    stdout,
    engine: /shows it on (\S+)\./.exec(stdout)[1],
    needsOnlyEngine: stdout.includes("only the engine"),
    read,
    edit: (file, from, to) => writeFileSync(join(dir, file), read(file).replace(from, to)),
  };
}

/** Runs a folder's script. One that needs only the engine can't reach planfuzz. */
export async function script({ dir, engine, needsOnlyEngine }, other = engine, env = {}) {
  const own = { PATH: process.env.PATH, PLANFUZZ: needsOnlyEngine ? "false" : BIN, ...env };
  return execa("sh", [join(dir, "reproduce.sh"), await pathOf(other)], { env: own, extendEnv: false, reject: false });
}

/** The violations that `check` finds in a folder. */
export async function checked({ dir, engine }, ...flags) {
  const { stdout, stderr } = await planfuzz(dir, "check", dir, "--engine", engine, "--json", ...flags);
  if (!stdout) throw new Error(stderr);
  const { findings, notices } = JSON.parse(stdout);
  return [...findings, ...notices].map(({ violation }) => violation);
}

/** A corpus file in which a scenario is on record with a symptom. */
export function fileOf(scenario, property, symptom, more = {}) {
  const file = join(scratch(), "case.json");
  writeFileSync(
    file,
    formatDefect(
      defectOf({ property, signatures: [{ ...symptomFromWords(property, symptom), needs: [] }], ...more }, scenario),
    ),
  );
  return file;
}
