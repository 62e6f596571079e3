import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { formatDefect } from "../../corpus/format.js";
import { readDefect } from "../../corpus/store.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { TOFU } from "../engines.js";
import { exported, pathOf } from "../export/exporting.js";
import { scratch } from "../scratch.js";

/** Runs a script on a stand-in for the engine, whose tries end as `endings` says, and after those in the right order. */
async function tried({ dir, read }, endings, env = {}) {
  const cwd = scratch();
  const [, begun, complete] = /overtakes '(.+)' '(.+)'/.exec(read("reproduce.sh"));
  const engine = `#!/bin/sh
[ "$1" = version ] && exit
[ -e ending ] || { echo >>${cwd}/tries; echo "${endings} " | cut -d' ' -f$(wc -l <${cwd}/tries | tr -d ' ') >ending; }
echo "log of a $(cat ending) try" >>"$TF_LOG_PATH"
case $(cat ending) in
  broken) exit 1 ;;
  wrong) echo '${begun}' ;;
  *) echo '${complete}'; echo '${begun}' ;;
esac
`;
  writeFileSync(join(cwd, "engine"), engine, { mode: 0o755 });
  for (const file of ["tries", "log"]) writeFileSync(join(cwd, file), "");
  const options = { cwd, env: { TF_LOG_PATH: "log", ...env }, reject: false };
  const { exitCode } = await execa("sh", [join(dir, "reproduce.sh"), "./engine"], options);
  const [tries, log] = ["tries", "log"].map((file) => readFileSync(join(cwd, file), "utf8"));
  return { exitCode, tries: tries.length, log };
}

/** Now and then a race misses all the tries that its form for the engine alone gets, and is exported in another. */
async function exportedForEngineAlone(id, tries = 4) {
  const folder = await exported(id);
  return folder.needsOnlyEngine || tries === 1 ? folder : exportedForEngineAlone(id, tries - 1);
}

it("repeats the steps of a wrong order in a new folder until it shows, as the draft says", async () => {
  const folder = await exportedForEngineAlone("operations-ordered-8888b7d2");
  expect(folder.needsOnlyEngine).toBe(true);
  expect(folder.read("issue.md")).toContain("repeats its steps until it does, up to 40 times");
  expect(folder.read("issue.md")).not.toContain("=== Try");
  const third = await tried(folder, "right broken wrong");
  expect(third).toMatchObject({ exitCode: 1, tries: 3, log: expect.stringMatching(/^(log of a wrong try\n)+$/) });
  expect(await tried(folder, "right")).toMatchObject({ exitCode: 0, tries: 40 });
  expect(await tried(folder, "broken right", { TRIES: "2" })).toMatchObject({ exitCode: 125, tries: 2 });
  expect(await tried(folder, `${"broken ".repeat(9)}wrong`)).toMatchObject({ exitCode: 1, tries: 10 });
  expect(await tried(folder, "wrong", { TRIES: "0" })).toMatchObject({ exitCode: 125, tries: 0 });
});

it.each([
  ["once, though it is not on record as flaky", 1, undefined],
  ["ten times, if it is on record as flaky", 10, true],
])("exports a defect that fails to show %s", async (_, misses, flaky) => {
  const cwd = scratch();
  const [file, missed] = [join(cwd, "no-crash-8d6b22ca.json"), join(cwd, "missed")];
  const defect = await readDefect(join(PACKAGE_ROOT, "corpus", "cases", basename(file)));
  writeFileSync(file, formatDefect({ ...defect, flaky }));
  writeFileSync(missed, "");
  const engine = `#!/bin/sh
[ "$1" = plan ] && [ $(wc -l <${missed}) -lt ${misses} ] || exec '${await pathOf(TOFU)}' "$@"
'${await pathOf(TOFU)}' "$@" >${cwd}/out 2>&1
if grep -q CRASH ${cwd}/out; then echo >>${missed}; echo "Error: Not this time" >&2; exit 1; fi
exec '${await pathOf(TOFU)}' "$@"
`;
  writeFileSync(join(cwd, "tofu"), engine, { mode: 0o755 });
  const folder = await exported(file, "--engine", join(cwd, "tofu"));
  expect(readFileSync(missed, "utf8")).toHaveLength(misses);
  expect(folder.read("issue.md")).toContain("OPENTOFU CRASH");
});
