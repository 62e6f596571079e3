import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, describe, expect, it, vi } from "vitest";
import { locateProviders } from "../../engine/install/providers.js";
import { check, run } from "../../index.js";
import { BIN } from "../cli/planfuzz.js";
import { TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { scratch } from "../scratch.js";

// The "real world" of these tests is a folder of their own. Under another namespace, `local` is not known to be offline.

const engines = [TOFU];
let stranger: string;
let random: string;

beforeAll(async () => {
  const [local, offline] = await locateProviders(["local@2.9.0", "random@3.9.0"]);
  [stranger, random] = [`acme/local=${local.path}`, `acme/random=${offline.path}`];
});

const requires = (name) => `terraform {\nrequired_providers {\n${name} = { source = "acme/${name}" }\n}\n}\n`;
const file = (world, ...lines) =>
  `resource "local_file" "a" {\nfilename = "${world}/a"\ncontent = "a"\n${lines.join("\n")}\n}\n`;
const exec = (command, when = "create") => `provisioner "local-exec" {\nwhen = ${when}\ncommand = "${command}"\n}`;

/** Starts `check`, with its temporary folders in a place that the test can look at. */
function start(dir, ...flags) {
  const tmp = scratch();
  const args = [BIN, "check", dir, "--engine", TOFU, "--provider", stranger, "--allow-real", ...flags];
  return { tmp, child: execa(process.execPath, args, { env: { TMPDIR: tmp }, reject: false }) };
}

describe("without --allow-real", () => {
  it("a provider that is not known to be offline is not fuzzed", async () => {
    await expect(run({ engines, providers: [stranger], cases: 1, corpus: scratch() })).rejects.toThrow(
      /acme\/local is not known to be offline.*create, change and destroy.*--allow-real/,
    );
  });

  it.each([
    ["an unknown provider", (world) => requires("local") + file(world), () => stranger, /acme\/local, which is not/],
    ["a file outside the copy", file, () => "local@2.9.0", /would overwrite and then delete/],
    [
      "an import",
      (world) => `${requires("local") + file(world)}import {\nto = local_file.a\nid = "a"\n}`,
      () => stranger,
      /local_file\.a would import a real object/,
    ],
  ])("%s is refused, and nothing is made", async (_, config, provider, message) => {
    const world = scratch();
    const checking = check(folderOf({ "main.tf": config(world) }), { engines, providers: [provider()] });
    await expect(checking).rejects.toThrow(message);
    expect(readdirSync(world)).toEqual([]);
  });
});

describe("what was created is destroyed", () => {
  it.each([
    ["at the end, in spite of prevent_destroy", "lifecycle { prevent_destroy = true }", 0],
    ["after a failure", exec("exit 1"), 2],
  ])("%s", async (_, line, exitCode) => {
    const world = scratch();
    const config = requires("local") + file(world, exec(`cp ${world}/a ${world}/proof`), line);
    const { child, tmp } = start(folderOf({ "main.tf": config }));
    expect((await child).exitCode).toBe(exitCode);
    expect(readdirSync(world)).toEqual(["proof"]);
    expect(readdirSync(tmp)).toEqual([]);
  });

  it("after Ctrl-C in the middle of an apply", async () => {
    const world = scratch();
    const config =
      requires("local") +
      file(world, exec(`touch ${world}/begun; until [ -e ${world}/go ]; do sleep 0.1; done; touch ${world}/finished`));
    const { child, tmp } = start(folderOf({ "main.tf": config }));
    await vi.waitFor(() => expect(existsSync(join(world, "begun"))).toBe(true), 120_000);
    child.kill("SIGINT");
    for await (const line of child.iterable({ from: "stderr" })) {
      if (line.includes("stopping once")) writeFileSync(join(world, "go"), "");
    }
    await child;
    expect(readdirSync(world).sort()).toEqual(["begun", "finished", "go"]);
    expect(readdirSync(tmp)).toEqual([]);
  });

  it("by a provider that still has the settings which a data source gave it", async () => {
    const [tls] = await locateProviders(["tls@4.3.0"]);
    const world = scratch();
    const recording = join(scratch(), "terraform-provider-tls");
    const script = `#!/bin/sh\nTF_LOG_SDK_PROTO_DATA_DIR=${world} exec ${tls.path}\n`;
    writeFileSync(recording, script, { mode: 0o755 });
    const config = `
      data "local_file" "user" { filename = "user.txt" }
      provider "tls" {
        proxy {
          url      = "http://127.0.0.1:1"
          username = data.local_file.user.content
        }
      }
      resource "tls_private_key" "a" { algorithm = "ED25519" }`;
    const dir = folderOf({ "main.tf": config, "user.txt": "someone" });
    await check(dir, { engines, providers: [recording, "local@2.9.0"], allowReal: true });
    const calls = readdirSync(world).sort();
    const settings = calls.findLast((name) => /_Configure(Provider)?_/.test(name));
    expect(calls.slice(calls.indexOf(settings)).join()).toContain("ApplyResourceChange");
    expect(readFileSync(join(world, settings), "utf8")).toContain("someone");
  });

  it("or else its state is kept, and its place printed", async () => {
    const world = scratch();
    const { child } = start(folderOf({ "main.tf": requires("local") + file(world, exec("false", "destroy")) }));
    const { exitCode, stdout } = await child;
    const [, kept = ""] = /state is kept in (\S+), where/.exec(stdout) ?? [];
    expect(exitCode).toBe(3);
    expect(readFileSync(join(kept, "terraform.tfstate"), "utf8")).toContain(`${world}/a`);
    expect(readdirSync(kept)).toContain("main.tf");
  });

  describe("but not what was imported", () => {
    const integer = (world, name, max = 9) =>
      `resource "random_integer" "${name}" {\nmin = 1\nmax = ${max}\n${exec(`touch ${world}/${name}`, "destroy")}\n}\n`;
    const importing = (world, max?) =>
      `${requires("random")}${integer(world, "theirs", max)}import {\nto = random_integer.theirs\nid = "5,1,9"\n}`;
    const checking = (files) => check(folderOf(files), { engines, providers: [random], allowReal: true });

    it("even after it has moved", async () => {
      const world = scratch();
      const moved = `moved {\nfrom = random_integer.theirs\nto = random_integer.moved\n}`;
      await checking({
        "step1/main.tf": importing(world),
        "step2/main.tf": `${requires("random")}${integer(world, "ours")}${integer(world, "moved")}${moved}`,
      });
      expect(readdirSync(world)).toEqual(["ours"]);
    });

    it("and a plan that would replace it is not applied", async () => {
      const world = scratch();
      await expect(checking({ "main.tf": importing(world, 8) })).rejects.toThrow(
        /would replace random_integer\.theirs/,
      );
      expect(readdirSync(world)).toEqual([]);
    });
  });
});

describe("a credential", () => {
  const TOKEN = 'hunter2 "token"';
  const config = (world) => `
    variable "token" {}
    variable "size" { type = bool }
    resource "terraform_data" "a" {
      ${exec(`echo \\"$UNNAMED\\" > ${world}/seen`)}
    }
    resource "local_file" "a" {
      filename = "a"
      content  = var.token
    }
    resource "local_file" "b" {
      filename   = "a"
      content    = "b"
      depends_on = [local_file.a]
    }`;

  it("is passed only when named, and reaches neither the result nor the corpus", async () => {
    vi.stubEnv("TF_VAR_token", TOKEN).stubEnv("UNNAMED", "leaked");
    const [world, corpus] = [scratch(), scratch()];
    const module = folderOf({ "main.tf": config(world) });
    const options = { engines, providers: ["local@2.9.0"], allowReal: true, passEnv: ["TF_VAR_token"] };
    const result = await run({ ...options, module, corpus, cases: 1, seed: "a" }).finally(vi.unstubAllEnvs);
    const stored = readdirSync(corpus).map((name) => readFileSync(join(corpus, name), "utf8"));
    expect(stored.join()).toContain("<TF_VAR_token>");
    expect(JSON.stringify([result, stored])).not.toContain("hunter2");
    expect(readFileSync(join(world, "seen"), "utf8")).toBe("\n");
  });

  it.each([
    ["SOME_KEY=hunter2", /name of a variable, without a value$/],
    ["PLANFUZZ_NEVER_SET", /is not set/],
    ["TF_CLI_ARGS", /can't pass TF_CLI_ARGS/],
  ])("--pass-env %s is refused", async (name, message) => {
    await expect(check(folderOf({ "main.tf": "" }), { engines, passEnv: [name] })).rejects.toThrow(message);
  });
});
