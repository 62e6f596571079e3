import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { startsFor } from "../../targets/module/inputs/starts.js";
import { planfuzz } from "../cli/planfuzz.js";
import { TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { scratch } from "../scratch.js";
import { variable } from "./fuzzing.js";

it("keeps the values of a module's variable files out of all that it writes", async () => {
  const module = folderOf({
    "main.tf": `${variable("login", "string", '""')}${variable("zones", "list(string)", '["a"]')}
${variable("users", "map(object({ pin = number, word = string }))", "{}")}
output "a" { value = "\${var.login}/\${var.zones[0]}" }
output "b" { value = length(var.zones) > 1 ? tonumber(upper(var.login)) : 0 }
resource "terraform_data" "user" {
  count = length(var.users)
  input = values(var.users)[count.index]
}`,
    "terraform.tfvars":
      'login = "dummy-token with spaces"\nusers = { dummy-key = { pin = 4444555, word = "dummy-w" } }',
    "envs/prod.tfvars": 'zones = ["dummy-zone"]',
  });
  const out = scratch();
  const flags = ["--engine", TOFU, "--seed", "a", "--cases", "12", "--corpus", "corpus", "--out", "out"];
  const { exitCode, stdout, stderr } = await planfuzz(out, "run", "--module", module, ...flags);
  const files = readdirSync(out, { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining("Invalid index")]);
  expect(files.length).toBeGreaterThan(4);
  const written = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "utf8"));
  expect([stdout, stderr, ...written].join().match(/.{0,60}(dummy|4444555).{0,60}/i)).toBeNull();
});

it("takes no input from a file among the examples that Git ignores", async () => {
  const dir = folderOf({
    ".gitignore": "*.local.tfvars",
    "examples/a/dev.tfvars": 'x = "shown"',
    "examples/a/mine.local.tfvars": 'x = "private"',
  });
  await execa("git", ["init"], { cwd: dir });
  const starts = await startsFor(dir, { kind: "object", fields: { x: { type: "string" } } }, () => {});
  expect(starts.map(({ values }) => values.x.value)).toEqual(["shown"]);
});
