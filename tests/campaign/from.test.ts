import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { replayCase, replayFiles } from "../../campaign/replay.js";
import { run } from "../../campaign/run.js";
import { caseOf } from "../../generators/arbitrary.js";
import { exampleScenarios } from "../../generators/example/scenario.js";
import { describeExample } from "../../hcl/write/example.js";
import { TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { failing } from "../properties/faulty-engine.js";
import { scratch } from "../scratch.js";

const TEXT = 'resource "terraform_data" "a" {\n  count = 1\n}\n\noutput "unrelated" {\n  value = 1\n}\n';
const steps = [{ files: { "main.tf": TEXT } }];

it("makes an edit from its step on, and repeats the last step for it", () => {
  const at = { file: "main.tf", block: "terraform_data.a", nth: 0, argument: "count", part: 0 };
  const [first, second] = describeExample({ steps, edits: [{ kind: "rewrite", step: 1, at, as: "local" }] });
  expect(first).toContain("  count = 1");
  expect(second).toEqual(expect.arrayContaining(["  count = local.edit1", "  edit1 = 1"]));
});

it("makes up no value for an example that acts on the world", () => {
  const drawn = Array.from({ length: 200 }, (_, number) =>
    caseOf(exampleScenarios({ name: "a", steps, actsOnWorld: true }, true), "a", number),
  );
  const rewrites = new Set(drawn.flatMap(({ edits }) => edits.flatMap(({ as }) => as ?? [])));
  expect([rewrites.has("unknown"), rewrites.has("text"), rewrites.has("null")]).toEqual([true, false, false]);
});

it("refuses an example with a provisioner, as check does", async () => {
  const dir = folderOf({
    "main.tf": 'resource "terraform_data" "a" {\nprovisioner "local-exec" { command = "touch marker" }\n}',
  });
  await expect(run({ engines: [TOFU], from: [dir], cases: 1, corpus: scratch() })).rejects.toThrow(/--allow-real/);
  expect(existsSync(join(dir, "marker"))).toBe(false);
});

it("finds a panic that needs one edit, shrinks it to that, and replays it only with --from", async () => {
  const engines = [await failing('[ "$1" = plan ] && grep -qs "count = local" main.tf', "panic: no local here")];
  const options = { engines, from: [folderOf({ "main.tf": TEXT })], corpus: scratch(), jobs: 1 };
  const seed = "a";
  const number = Array.from({ length: 500 }, (_, at) => at + 1).find((at) =>
    describeExample(caseOf(exampleScenarios({ steps }, true), seed, at))[0].some((line) =>
      line.includes("count = local"),
    ),
  );
  const { findings } = await replayCase({ ...options, seed, case: number });
  expect(findings).toMatchObject([{ property: "no-crash", status: "new" }]);
  expect(findings[0].hcl.flat().join("\n")).not.toContain("unrelated");
  expect((await replayFiles(findings[0].file, options)).replayed).toMatchObject([{ outcome: "violated" }]);
  await expect(replayFiles(findings[0].file, { ...options, from: undefined })).rejects.toThrow(/needs --from/);
});
