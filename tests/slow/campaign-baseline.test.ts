import { join } from "node:path";
import { expect, it } from "vitest";
import { run } from "../../campaign/run.js";
import { TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { variable } from "../modules/fuzzing.js";
import { misreading } from "../properties/faulty-engine.js";
import { scratch } from "../scratch.js";

const RACKS = `${variable("racks", "list(string)", '["a", "b"]')}${variable("size", "number", "2")}
resource "terraform_data" "web" { input = element(var.racks, 0) }
resource "terraform_data" "db" { input = element(var.racks, 1) }
`;

async function against(changed, corpus = scratch()) {
  const dir = folderOf({ "base/main.tf": RACKS, "head/main.tf": changed });
  const { outcome, findings } = await run({
    engines: [TOFU],
    seed: "a",
    cases: 30,
    jobs: 1,
    corpus,
    module: join(dir, "head"),
    baseline: join(dir, "base"),
  });
  const found = findings.map(({ status, places }) => `${status} ${places.map(({ name }) => name).sort()}`);
  return [outcome, ...found.sort()];
}

const OLD = "inherited terraform_data.db.input,terraform_data.web.input";

it("passes a harmless change, and makes one finding of the places that one input breaks", async () => {
  expect(await against(`${RACKS}${variable("note", "string", '""')}output "a" { value = var.note }`)).toEqual([
    "passed",
    OLD,
  ]);
});

it("fails a change by the one bug that it adds, even at a place that already had one", async () => {
  const changed = RACKS.replace("element(var.racks, 1)", "[element(var.racks, 1), [1, 2, 3][var.size]]");
  expect(await against(changed)).toEqual(["failed", OLD, "new terraform_data.db.input"]);
});

it("inherits an engine's fault from a baseline that has it, and from no other", async () => {
  const faulty = await misreading("/ignore_changes/d");
  const statuses = async (baseline) => {
    const options = {
      engines: [faulty],
      baseline,
      seed: "night-1",
      cases: 1,
      features: ["core"],
    };
    return new Set((await run({ ...options, corpus: scratch() })).findings.map(({ status }) => status));
  };
  expect(await statuses(faulty)).toEqual(new Set(["inherited"]));
  expect(await statuses(TOFU)).toContain("new");
});
