import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { run } from "../../campaign/run.js";
import { TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { scratch } from "../scratch.js";

it("refuses an example with a provisioner, as check does", async () => {
  const dir = folderOf({
    "main.tf": 'resource "terraform_data" "a" {\nprovisioner "local-exec" { command = "touch marker" }\n}',
  });
  await expect(run({ engines: [TOFU], from: [dir], cases: 1, corpus: scratch() })).rejects.toThrow(/--allow-real/);
  expect(existsSync(join(dir, "marker"))).toBe(false);
});

it("refuses a folder whose only example the engine refuses", async () => {
  const dir = folderOf({ "main.tf": 'output "a" {\n  value = var.missing\n}\n' });
  await expect(run({ engines: [TOFU], from: [dir], cases: 1, corpus: scratch() })).rejects.toThrow(
    /refuses .*undeclared/,
  );
});
