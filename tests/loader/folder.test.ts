import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { runBatch } from "../../engine/batch/batch.js";
import { locateEngines } from "../../engine/install/locate.js";
import { Workspace } from "../../engine/process/workspace.js";
import { prepareFolder } from "../../loader/prepare.js";
import type { StepTrace } from "../../model/trace/trace.js";
import { textOf } from "../../model/values/value.js";
import { InputError } from "../../support/errors.js";

type Files = Record<string, string | Uint8Array>;

const CASES = join(import.meta.dirname, "../cases");
const ENGINES = ["tofu@1.11.5", "terraform@1.15.5", "terraform@0.13.7"];
const TOFU = "tofu@1.11.5";
const workspaces = new Map<string, Workspace>();

beforeAll(async () => {
  for (const name of ENGINES) {
    for (const engine of await locateEngines([name])) {
      workspaces.set(name, await Workspace.open(engine, { timeoutMs: 20_000 }));
    }
  }
}, 600_000);

afterAll(() => {
  for (const workspace of workspaces.values()) workspace.close();
});

function folder(files: Files): string {
  const dir = mkdtempSync(join(tmpdir(), "planfuzz été "));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return dir;
}

const read = (dir: string, engine = TOFU, allowReal = false) =>
  prepareFolder(dir, workspaces.get(engine) as Workspace, { allowReal });

/** The steps' traces, none of which may have failed. */
async function run(dir: string, engine = TOFU, allowReal = false): Promise<readonly StepTrace[]> {
  const { prepared } = await read(dir, engine, allowReal);
  const [trace] = await runBatch(workspaces.get(engine) as Workspace, [prepared]);
  expect(trace?.steps.flatMap(({ failures }) => failures)).toEqual([]);
  return trace?.steps ?? [];
}

const namesAfter = (step: StepTrace | undefined) =>
  Object.fromEntries(step?.apply?.after.objects.map(({ address, value }) => [address, textOf(value, "name")]) ?? []);

const ID = { type: "string", computed: true };
const TEXT = { type: "string", optional: true };
const schemaOf = (block: object): string => JSON.stringify({ resource_schemas: { planfuzz_thing: { block } } });
const SCHEMA = { "schema.json": schemaOf({ attributes: { id: ID, name: TEXT } }) };
const thing = (label: string, ...lines: string[]): string =>
  `resource "planfuzz_thing" "${label}" {\n${lines.join("\n")}\n}\n`;
const data = (...lines: string[]): string => `resource "terraform_data" "a" {\n${lines.join("\n")}\n}\n`;
const call = (label: string, source: string): string => `module "${label}" { source = "${source}" }\n`;
const IGNORE_NAME = "lifecycle { ignore_changes = [name] }";

describe.each(ENGINES)("on %s", (engine) => {
  it("stays on the scratch state and the synthetic provider, whatever the settings say", async () => {
    let connections = 0;
    const mock = createServer((socket) => {
      connections++;
      socket.destroy();
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void mock.close());
    await once(mock, "listening");
    const host = `127.0.0.1:${(mock.address() as AddressInfo).port}`;
    const dir = folder({
      ...SCHEMA,
      "main.tf": `terraform {
        required_version = "< 0.1"
        backend "http" { address = "http://${host}/state" }
        required_providers {
          planfuzz = { source = "${host}/me/planfuzz", version = "9.9.9" }
          renamed  = { source = "${host}/me/planfuzz" }
          unused   = { source = "${host}/me/unused" }
        }
        encryption {
          key_provider "openbao" "key" {
            address  = "http://${host}"
            key_name = "key"
          }
          method "aes_gcm" "aes" { keys = key_provider.openbao.key }
          state { method = method.aes_gcm.aes }
        }
      }\n${thing("a", 'name = "scratch"', "provider = renamed")}${call("m", "./m")}`,
      "m/main.tf": 'locals { text = file("${path.module}/text") }',
      "m/text": "",
      "tests/a.tftest.hcl": `run "a" {\n  module { source = "${host}/me/m/planfuzz" }\n}`,
      "override.tf.json": JSON.stringify({ terraform: [{ cloud: { hostname: host, organization: "me" } }] }),
      "terraform.tfstate": "the user's",
      ".terraform/terraform.tfstate": "the user's",
      ".terraform.lock.hcl": "the user's",
    });
    const before = readdirSync(dir, { recursive: true });
    expect(namesAfter((await run(dir, engine))[0])).toEqual({ "planfuzz_thing.a": "scratch" });
    expect(connections).toBe(0);
    expect(readdirSync(dir, { recursive: true })).toEqual(before);
  });

  it("runs steps whose modules and files lie outside the folder", async () => {
    const shared = call("outer", "../../modules/outer") + thing("file", 'name = file("../../notes/a b.txt")');
    const dir = folder({
      "case/schema.json": `\uFEFF${SCHEMA["schema.json"]}`,
      "case/step1/main.tf": `\uFEFF${shared}${thing("a", 'name = "old"')}`.replaceAll("\n", "\r\n"),
      "case/step2/main.tf": `${shared}${thing("a", 'name = "new"')}${thing("b", "name = var.name")}variable "name" {}`,
      "case/step2/x_override.tf": thing("a", IGNORE_NAME),
      "case/step2/x.auto.tfvars": 'name = "given"',
      "modules/outer/main.tf": 'module "inner" {\nsource = "../inner"\ncount = 1\n}',
      "modules/inner/main.tf": thing("a", 'name = templatefile("${path.module}/../t/é.tftpl", { n = 1 })', IGNORE_NAME),
      "modules/t/é.tftpl": "template ${n}",
      "notes/a b.txt": "note",
    });
    const [, second] = await run(join(dir, "case"), engine);
    expect(second?.ignores).toEqual({
      "planfuzz_thing.a": [["name"]],
      "module.outer.module.inner.planfuzz_thing.a": [["name"]],
    });
    expect(namesAfter(second)).toEqual({
      "planfuzz_thing.a": "old",
      "planfuzz_thing.b": "given",
      "planfuzz_thing.file": "note",
      "module.outer.module.inner[0].planfuzz_thing.a": "template 1",
    });
  });
});

it("prefers .tofu files on OpenTofu alone", async () => {
  const dir = folder({ "a.tf": "# tf", "a.tofu": "# tofu", "b.tf": "# both", ".hidden.tf": "{" });
  expect((await read(dir)).hcl).toEqual([["# a.tofu", "# tofu", "", "# b.tf", "# both"]]);
  expect((await read(dir, "terraform@1.15.5")).hcl).toEqual([["# a.tf", "# tf", "", "# b.tf", "# both"]]);
});

it("orders steps by number", async () => {
  const lines = Array.from({ length: 11 }, (_, at) => `# ${at + 1}`);
  const dir = folder(Object.fromEntries(lines.map((line, at) => [`step${at + 1}/main.tf`, line])));
  expect((await read(dir)).hcl.flat()).toEqual(lines);
});

it("copies what a module may read, but no state, lock file or repository", async () => {
  const unwanted = ["terraform.tfstate", "a.tfstate.backup", ".terraform/a", ".git/HEAD", ".terraform.lock.hcl"];
  const dir = folder({
    "main.tf": data('input = file("d/a")'),
    "d/a": "",
    ...Object.fromEntries(unwanted.map((name) => [name, ""])),
  });
  symlinkSync(dir, join(dir, "d/loop"));
  const [step] = (await read(dir)).prepared.steps;
  const names = Object.keys(step?.files("") ?? {}).map((name) => relative(step?.directory ?? "", name));
  expect(names.sort()).toEqual(["d/a", "main.tf"]);
});

it("serves every kind of attribute and block of a whole `providers schema` output", async () => {
  const body = { attributes: { name: TEXT } };
  const modes = ["single", "list", "set", "map"];
  const attributes = {
    id: ID,
    name: { type: "string", required: true, requires_replace: true },
    secret: { ...TEXT, sensitive: true, write_only: true },
    ...Object.fromEntries(
      modes.map((mode) => [`a_${mode}`, { optional: true, nested_type: { ...body, nesting_mode: mode } }]),
    ),
  };
  const block_types = Object.fromEntries(
    [...modes, "group"].map((mode) => [mode, { nesting_mode: mode, block: body }]),
  );
  const entry = {
    resource_schemas: { planfuzz_thing: { version: 0, block: { attributes, block_types } } },
    data_source_schemas: { planfuzz_thing: { block: { attributes: { id: ID } } } },
  };
  const values = ['secret = "s"', "a_single = {}", "a_list = [{}]", "a_set = [{}]", "a_map = { k = {} }"];
  const blocks = ["single {}", "list {}", "set {}", 'map "k" {}', "group {}"];
  const main = (name: string): string =>
    `data "planfuzz_thing" "d" {}\n${thing("a", `name = ${name}`, ...values, ...blocks)}`;
  const dir = folder({
    "schema.json": JSON.stringify({
      provider_schemas: { "a/b/planfuzz": entry, "terraform.io/builtin/terraform": {} },
    }),
    "step1/main.tf": main('"a"'),
    "step2/main.tf": main("data.planfuzz_thing.d.id"),
  });
  const [, second] = await run(dir);
  expect(second?.plan?.changes).toMatchObject([{ action: "replace", replacePaths: [["name"]] }]);
});

it("runs a provisioner when allowed, in the copy, and tells the trace what is volatile", async () => {
  const dir = folder({
    "main.tf": data("input = uuid()", 'provisioner "local-exec" { command = "sh a.sh" }'),
    "a.sh": "echo it ran; : > made",
  });
  const [step] = await run(dir, TOFU, true);
  expect(step?.printed).toContain("it ran");
  expect(step?.declared?.volatile).toEqual(["terraform_data.a.input"]);
  expect(existsSync(join(dir, "made"))).toBe(false);
});

const isSynthetic = (name) => !JSON.parse(readFileSync(join(CASES, name, "expected.json"), "utf8")).provider;

it.each(readdirSync(CASES).filter(isSynthetic))("reads the case %s", async (name) => {
  const steps = readdirSync(join(CASES, name)).filter((entry) => entry.startsWith("step"));
  expect((await read(join(CASES, name))).prepared.steps).toHaveLength(steps.length);
});

const PROVISIONER = 'provisioner "local-exec" { command = "echo hi" }';

it.each<[string, Files, RegExp]>([
  ["an empty folder", {}, /no configuration files/],
  ["a gap", { "step1/a.tf": "", "step3/a.tf": "" }, /step3\/ where step2\/ should come/],
  ["steps beside a module", { "step1/a.tf": "", "a.tf": "" }, /both step1\/ and a\.tf/],
  ["a syntax error", { "a.tf": "locals {" }, /a\.tf:1: invalid/],
  ["UTF-16", { "a.tf": Buffer.from("\uFEFF# a", "utf16le") }, /a\.tf: it is not UTF-8/],
  ["too much HCL", { "a.tf": "#".repeat(4 * 2 ** 20 + 1) }, /limit of 4 MiB/],
  [
    "a real resource",
    { "a.tf": 'resource "aws_vpc" "a" {}' },
    /aws_vpc\.a needs the provider hashicorp\/aws.*Run `init`/,
  ],
  ["a real provider", { "a.tf": 'provider "aws" {}' }, /"aws" needs the provider hashicorp\/aws/],
  ["an ephemeral resource", { "a.tf": 'ephemeral "random_password" "a" {}' }, /needs the provider hashicorp\/random/],
  ["remote state", { "a.tf": 'check "c" {\ndata "terraform_remote_state" "a" {}\n}' }, /would read a real state/],
  ["no schema.json", { "a.tf": thing("a") }, /schema\.json does not exist/],
  ["a missing type", { ...SCHEMA, "a.tf": 'data "planfuzz_thing" "a" {}' }, /schema for data\.planfuzz_thing/],
  [
    "a wrong type",
    { "a.tf": thing("a"), "schema.json": schemaOf({ attributes: { n: { ...TEXT, type: "text" } } }) },
    /"text" is not a type\s.*attributes\.n/,
  ],
  [
    "an attribute without flags",
    { "a.tf": thing("a"), "schema.json": schemaOf({ attributes: { n: { type: "bool" } } }) },
    /must be required/,
  ],
  ["a remote module", { "a.tf": call("m", "./m"), "m/a.tf": "", "override.tf": call("m", "a/b/c") }, /"a\/b\/c"/],
  ["a missing module", { "a.tf": call("m", "./m") }, /not a directory/],
  ["a module that calls itself", { "a.tf": call("m", "./m"), "m/a.tf": call("up", "../") }, /calls itself/],
  ["a source above the root", { "a.tf": call("m", "../".repeat(40)) }, /above the root/],
  [
    "a child's provisioner",
    { "a.tf": call("m", "./m"), "m/a.tf": data(PROVISIONER) },
    /terraform_data\.a: local-exec "echo hi"/,
  ],
  [
    "a provisioner on removal",
    { "a.tf": `removed {\nfrom = terraform_data.a\n${PROVISIONER}\n}` },
    /terraform_data\.a: local-exec "echo hi"/,
  ],
  [
    "a provisioner in JSON",
    { "a.tf.json": '{"resource":{"terraform_data":{"a":{"provisioner":[{"local-exec":{"command":"x"}}]}}}}' },
    /--allow-real/,
  ],
])("refuses %s", async (_, files, message) => {
  const reading = read(folder(files));
  await expect(reading).rejects.toThrow(InputError);
  await expect(reading).rejects.toThrow(message);
});
