import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { startsFor } from "../../targets/module/inputs/starts.js";
import { planfuzz } from "../cli/planfuzz.js";
import { TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { scratch } from "../scratch.js";
import { judged, variable, withModule } from "./fuzzing.js";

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

it("hides what a message shows of a value that is made from a private one", async () => {
  const files = {
    "main.tf": `${variable("conn", "string")}${variable("on", "bool", "false")}
locals { password = replace(split(":", var.conn)[1], "9", "7") }
output "a" { value = var.on ? tonumber(local.password) : 0 }
output "b" { value = var.on ? tonumber(split(":", var.conn)[1]) : 0 }`,
    "terraform.tfvars": 'conn = "admin:DUMMYPART99"',
  };
  const [result] = await judged(files, [{ on: true }]);
  expect(result.violations[0].observed).toContain(
    "It also reads what a variable file or the environment sets: var.conn.",
  );
  expect(JSON.stringify(result)).not.toContain("DUMMYPART");
});

it("takes no input from the examples of a folder that only happens to lie above the module", async () => {
  const top = folderOf({
    "examples/prod/prod.tfvars": 'name = "DUMMY-outside"',
    "b/m/main.tf": variable("name", "string", '"a"'),
  });
  const cases = await withModule({}, { module: join(top, "b/m") }, (target) =>
    [0, 1, 2, 3].map((number) => target.generate("a", number, [])),
  );
  expect(JSON.stringify(cases)).not.toContain("DUMMY");
});

it("holds fixed what reaches a file's path through a template", async () => {
  const files = {
    "main.tf": `${variable("part", "string", '"t.tpl"')}${variable("other", "bool", "true")}output "a" { value = templatefile("\${path.module}/t.tpl", { p = "\${path.module}/\${var.part}" }) }`,
    "t.tpl": `\${file(p)}`,
  };
  expect(await withModule(files, {}, ({ remarks }) => remarks)).toContain(
    "Held fixed, since each reaches the path of a file: var.part.",
  );
});
