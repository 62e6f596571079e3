import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { formatDefect } from "../../corpus/format.js";
import { readDefect } from "../../corpus/store.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { tofuFrom } from "../corpus/sample.js";
import { script } from "../engine/machine.js";
import { TOFU } from "../engines.js";
import { pickyModule } from "../picky-module.js";
import { scratch } from "../scratch.js";

const shipped = (id) => readDefect(join(PACKAGE_ROOT, "corpus", "cases", `${id}.json`));
const [SHOWS, HOLDS] = await Promise.all(["idempotent-5a2ddf2a", "idempotent-f8827cfa"].map(shipped));
const as = (id, defect, status?) => ({ ...defect, id, statuses: status ? [tofuFrom("1.9.0", status)] : [] });

/** Runs a user's suite in a project that depends on planfuzz. Gives each test's status and message by its title. */
async function runSuite(folders, body) {
  const cwd = scratch();
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(PACKAGE_ROOT, join(cwd, "node_modules", "planfuzz"));
  for (const [folder, defects] of Object.entries(folders)) {
    mkdirSync(join(cwd, folder));
    for (const defect of defects) writeFileSync(join(cwd, folder, `${defect.id}.json`), formatDefect(defect));
  }
  writeFileSync(join(cwd, "user.test.mjs"), `import { testCampaign, testCorpus } from "planfuzz/vitest";\n${body}`);
  const vitest = join(PACKAGE_ROOT, "node_modules", "vitest", "vitest.mjs");
  const args = [vitest, "run", "--reporter=default", "--reporter=json", "--outputFile=out.json"];
  const { stderr } = await execa(process.execPath, args, { cwd, reject: false });
  const [{ assertionResults }] = JSON.parse(readFileSync(join(cwd, "out.json"), "utf8")).testResults;
  const told = assertionResults.map(({ title, status, failureMessages }) => [
    title,
    [status, ...failureMessages].join(" "),
  ]);
  return { tests: Object.fromEntries(told), stderr };
}

it("gives each corpus file and campaign the verdict that its status calls for", async () => {
  const refuser = script("tofu", '[ "$1" = version ] && exec echo OpenTofu v1.10.0\necho "Error: No" >&2; exit 1');
  const folders = {
    lenient: [
      as("known", SHOWS, "known"),
      as("new", SHOWS, "new"),
      as("back", SHOWS, "fixed"),
      as("stays-fixed", HOLDS, "fixed"),
      as("gone", HOLDS, "known"),
      as("bare", { ...HOLDS, witness: undefined }, "known"),
    ],
    strict: [as("gone-too", HOLDS, "known")],
    refused: [as("recorded", HOLDS, "known"), as("unrecorded", HOLDS)],
  };
  const { tests, stderr } = await runSuite(
    folders,
    `const [engines, refusing] = ${JSON.stringify([[TOFU], [refuser]])};
    await testCorpus();
    await testCorpus({ engines, corpus: "lenient" });
    await testCorpus({ engines, corpus: "strict", whenFixed: "fail" });
    await testCorpus({ engines: refusing, corpus: "refused" });
    testCampaign({ engines, cases: 2, features: ["core"], jobs: 1 });
    testCampaign({ engines, seed: "fussy", module: ${JSON.stringify(pickyModule())}, cases: 6, jobs: 1 });
    testCampaign({ engine: engines[0], seed: "typo" });
    testCampaign({ engines: refusing, seed: "idle", cases: 1, jobs: 1 });`,
  );
  const failed = (text) => expect.stringMatching(new RegExp(`^failed .*${text}`, "s"));
  expect(tests).toEqual({
    "holds no files yet": "skipped",
    [`known on ${TOFU}`]: "passed",
    [`new on ${TOFU}`]: failed("corpus accept lenient/new"),
    [`back on ${TOFU}`]: failed("1 regression"),
    [`stays-fixed on ${TOFU}`]: "passed",
    [`gone on ${TOFU}`]: "passed",
    "bare holds no scenario to replay": "skipped",
    [`gone-too on ${TOFU}`]: failed("corpus fixed gone-too"),
    "recorded on tofu@1.10.0": failed("refused by the engine"),
    "unrecorded on tofu@1.10.0": "skipped",
    "planfuzz: seed vitest finds nothing new": "passed",
    "planfuzz: seed fussy finds nothing new": failed("rejected as invalid input"),
    "planfuzz: seed typo finds nothing new": failed('Did you mean "engines"'),
    "planfuzz: seed idle finds nothing new": failed("refuses even an empty configuration"),
  });
  expect(stderr).toContain(`npx --no-install planfuzz corpus fixed gone --engine ${TOFU} --corpus lenient`);
});
