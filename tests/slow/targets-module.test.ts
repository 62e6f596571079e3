import { once } from "node:events";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { locateProviders } from "../../engine/install/providers.js";
import { check, replayFiles, run } from "../../index.js";
import { prepareFolder } from "../../loader/prepare.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { redact } from "../../support/redact.js";
import { rootViolations } from "../../triage/signatures/signature.js";
import { TERRAFORM, TOFU, withPool } from "../engines.js";
import { folderOf } from "../folder.js";
import { scratch } from "../scratch.js";

const engines = [TOFU];

it("catches the example module's planted bug, and shrinks it to the variable that matters", async () => {
  const target = { engines, module: join(PACKAGE_ROOT, "examples", "module"), providers: ["local@2.9.0"] };
  const corpus = scratch();
  const { findings } = await run({ ...target, corpus, seed: "a", cases: 12 });
  // Each of the two files is overwritten in its turn.
  expect(findings.map(({ violation }) => violation.resource)).toEqual([
    "local_file.settings",
    "local_file.debug_settings",
  ]);
  expect(findings[0]).toMatchObject({ property: "idempotent", blame: "module", status: "new" });
  expect(findings[0].hits).toBeLessThan(12);
  // `service` has no default, so it can't go.
  expect(findings[0].hcl).toEqual([expect.arrayContaining([expect.stringMatching(/^debug += true$/)])]);
  expect(findings[0].hcl[0]).toHaveLength(2);
  expect(findings[0].summary).toMatch(/needs: at local_file.settings, var.debug\)/);

  expect((await replayFiles(findings[0].file, { ...target, corpus })).replayed[0].outcome).toBe("violated");
  await expect(replayFiles(findings[0].file, { engines, corpus })).rejects.toThrow(/needs --module/);
});

it("takes a finding for fixed once the module refuses its inputs, and another resource's for another", async () => {
  const rule = 'condition = !var.debug\nerror_message = "No debugging."';
  const moduleWith = ({ validation = "", more = "", name = "a" }) =>
    folderOf({
      "main.tf": `
        variable "debug" {
          type = bool
          ${validation}
        }
        resource "random_pet" "${name}" { prefix = var.debug ? "" : "a" }
        ${more}`,
    });
  const options = { engines, providers: ["random@3.9.0"], corpus: scratch() };
  const { findings } = await run({ ...options, module: moduleWith({}), seed: "a", cases: 2 });
  const outcomeOn = async (parts) =>
    (await replayFiles(findings[0].file, { ...options, module: moduleWith(parts) })).replayed[0].outcome;

  expect(await outcomeOn({})).toBe("violated");
  expect(await outcomeOn({ name: "b" })).toBe("fails-differently");
  expect(await outcomeOn({ validation: `validation {\n${rule}\n}` })).toBe("held");
  expect(await outcomeOn({ more: `output "a" {\nvalue = 1\nprecondition {\n${rule}\n}\n}` })).toBe("held");
  expect(await outcomeOn({ more: 'output "a" { value = 1 + "a" }' })).toBe("rejected");
});

describe("a module as people have it", () => {
  async function initialised(port: number): Promise<string> {
    const Modules = [
      { Key: "remote", Source: "modules.test/acme/pets/random", Version: "1.2.0", Dir: ".terraform/modules/remote" },
    ];
    const dir = folderOf({
      "live/main.tf": `
        terraform {
          backend "http" { address = "http://127.0.0.1:${port}/state" }
        }
        variable "length" { type = number }
        variable "shape" {
          type    = object({ name = string, size = optional(number, 1) })
          default = { name = "a" }
        }
        module "shared" { source = "../shared" }
        module "remote" {
          source  = "acme/pets/random"
          version = "~> 1.0"
          length  = var.length
        }`,
      "live/.terraform/modules/modules.json": JSON.stringify({ Modules }),
      "live/.terraform/modules/remote/main.tf": `
        terraform {
          required_providers {
            random = { source = "providers.test/hashicorp/random", version = ">= 3" }
          }
        }
        variable "length" {}
        resource "random_pet" "a" { prefix = var.length == 7 ? "" : "a" }`,
      "shared/main.tf": 'resource "terraform_data" "a" {}',
      "values.tfvars": "\uFEFFlength = 7\r\n",
    });
    const [{ path }] = await locateProviders(["random@3.9.0"]);
    const platform = `${process.platform}_${process.arch === "x64" ? "amd64" : process.arch}`;
    const fetched = join(dir, "live/.terraform/providers/providers.test/hashicorp/random/3.9.0", platform);
    mkdirSync(fetched, { recursive: true });
    symlinkSync(path, join(fetched, "terraform-provider-random_v3.9.0_x5"));
    return dir;
  }

  it.each([TOFU, TERRAFORM])(
    "is checked on %s with what init fetched, and its backend is not contacted",
    async (engine) => {
      let connections = 0;
      const backend = createServer((socket) => socket.destroy(void connections++)).listen(0, "127.0.0.1");
      onTestFinished(() => void backend.close());
      await once(backend, "listening");
      const dir = await initialised(backend.address().port);
      const { findings } = await check(join(dir, "live"), {
        engines: [engine],
        varFiles: [join(dir, "values.tfvars")],
      });
      expect(findings.map(({ violation }) => violation.resource)).toEqual(["module.remote.random_pet.a"]);
      expect(connections).toBe(0);
      expect(readdirSync(join(dir, "live")).sort()).toEqual([".terraform", "main.tf"]);
    },
  );

  it("is fuzzed in the variables that no --var-file sets", async () => {
    const dir = await initialised(1);
    const options = { engines, module: join(dir, "live"), varFiles: [join(dir, "values.tfvars")], corpus: scratch() };
    const { findings } = await run({ ...options, seed: "a", cases: 3, shrink: false });
    expect(findings).toMatchObject([{ blame: "provider" }]);
    expect(findings[0].hcl.flat().join()).not.toMatch(/^length/m);
  });

  it("is told to run init where it has not", async () => {
    const dir = folderOf({ "main.tf": 'module "remote" { source = "acme/pets/random" }' });
    await expect(check(dir, { engines })).rejects.toThrow(/Run `init` in /);
  });
});

it("fuzzes no variable that decides where a run acts, and keeps a --var-file's strings out of reports", async () => {
  const dir = folderOf({
    "main.tf": `
      ${["region", "path", "free", "key"].map((name) => `variable "${name}" { default = "a" }`).join("\n")}
      locals { url = "http://127.0.0.1:1/\${var.region}" }
      provider "tls" {
        proxy { url = local.url }
      }
      resource "terraform_data" "a" { input = [var.free, var.key] }
      module "child" {
        source = "./child"
        where  = var.path
      }`,
    "child/main.tf": `
      variable "where" {}
      resource "terraform_data" "a" {
        provisioner "local-exec" { command = "echo \${var.where}" }
      }`,
    "good.tfvars": 'key = { token = "hunter2" }',
    "typo.tfvars": 'kye = "a"',
  });
  const providers = await locateProviders(["tls@4.3.0"]);
  const read = (file) =>
    withPool(TOFU, (pool) =>
      pool.use((workspace) =>
        prepareFolder(dir, workspace, { providers, allowReal: true, varFiles: [join(dir, file)] }),
      ),
    );
  const { variables, prepared } = await read("good.tfvars");
  expect(variables.map(({ labels }) => labels[0])).toEqual(["free"]);
  expect(redact(`hunter2 ${btoa("hunter2")}`, prepared.secrets)).toBe("<var.key> <var.key>");
  await expect(read("typo.tfvars")).rejects.toThrow(/sets "kye", which is no variable/);
});

it("takes two resources of one type for two places", () => {
  const at = (resource) => ({ property: "idempotent", code: "a", step: 0, resource, expected: "", observed: "" });
  expect(rootViolations([at("local_file.a"), at("local_file.z")])).toHaveLength(2);
});
