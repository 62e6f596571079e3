import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { replayFiles } from "../../campaign/replay.js";
import { formatDefect, parseDefect } from "../../corpus/format.js";
import { readSchemas } from "../../provider/schema-json.js";
import { object, schema, story } from "../builders.js";
import { planfuzz } from "../cli/planfuzz.js";
import { script } from "../engine/machine.js";
import { TOFU } from "../engines.js";
import { scratch } from "../scratch.js";
import { defectOf } from "./sample.js";

const plain = story(schema({ name: "string" }), { config: { name: "a" } });
const localFile = (step) => ({
  ...story(
    schema({ filename: { type: "string", presence: "required" }, content: "string" }, { real: "local_file" }),
    step,
  ),
  kind: "provider",
  provider: "hashicorp/local",
});

function textOf(scenario, provider) {
  const { origin, witness } = defectOf();
  return formatDefect(defectOf({ origin: { ...origin, provider }, witness: { ...witness, scenario } }));
}

function fileOf(scenario, provider, dir = scratch(), name = "stranger.json") {
  writeFileSync(join(dir, name), textOf(scenario, provider));
  return join(dir, name);
}

const replay = (file, options) => replayFiles(file, { engines: [TOFU], corpus: scratch(), ...options });

describe("a stranger's file", () => {
  it.each([
    `replay planfuzz-finding.json --engine ${TOFU}`,
    "export planfuzz-finding.json --out out",
    "serve planfuzz-finding.json",
    `bisect planfuzz-finding.json --engine tofu`,
    `check . --engine ${TOFU}`,
  ])("can't read a file through the engine's own data source in `%s`", async (line) => {
    const dir = scratch();
    const reader = schema(
      { backend: "string", config: "dynamic" },
      { real: "terraform_remote_state", dataSource: true },
    );
    const config = { backend: "local", config: { path: join(dir, "private.tfstate") } };
    fileOf(story(reader, { config }), undefined, dir, "planfuzz-finding.json");
    mkdirSync(join(dir, "step1"));
    writeFileSync(join(dir, "step1", "main.tf"), "");
    expect(await planfuzz(dir, ...line.split(" "))).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("a real type needs a provider"),
    });
  });

  it("can't pass off a program as the release that it was found on", async () => {
    const dir = scratch();
    const program = script("program", `touch '${join(dir, "ran")}'`, dir);
    const file = fileOf(localFile({ config: {} }), `local@2.9.0\n/hashicorp/local=${program}`);
    await expect(replay(file)).rejects.toThrow("it needs --provider for hashicorp/local");
    expect(existsSync(join(dir, "ran"))).toBe(false);
  });

  it.each([{}, { allowReal: true }])(
    "can't have a provider that it brought overwrite a file, with %j",
    async (flags) => {
      const filename = join(scratch(), "mine");
      writeFileSync(filename, "mine");
      const file = fileOf(localFile({ config: { filename, content: "theirs" } }), "local@2.9.0");
      await expect(replay(file, flags)).rejects.toThrow(/can't run: .*filename/);
      expect(readFileSync(filename, "utf8")).toBe("mine");
    },
  );

  it("has text that stays text, wherever it is put", async () => {
    const missing = join(scratch(), "missing");
    const text = `"\n}\n\${file("${missing}")} %{ if file("${missing}") } $\${file("${missing}")} \\`;
    const thing = schema({ name: "string", tags: { kind: "map", element: "string" } });
    const config = { name: text, tags: { [text]: text } };
    const events = [{ kind: "plant", as: "current", values: config }];
    const scenario = story(thing, { config, events, repeat: [text], replace: true, ignore: [["tags", { key: text }]] });
    expect((await replay(fileOf(scenario))).replayed).toMatchObject([{ outcome: "held" }]);
  });

  const [step] = plain.steps;
  const provisioner = { type: { kind: "map", element: object({ command: "string" }) }, syntax: "block" };
  const planted = { config: {}, events: [{ kind: "plant", as: "current", values: { filename: "any" } }] };
  it.each([
    ["a provisioner", story(schema({ provisioner }), { config: {} }), "can't be named"],
    ["a planted real object", localFile(planted), "only the synthetic provider's resources can have events"],
    ["a provider that is a path", { ...plain, kind: "provider", provider: "../.." }, "expected a provider"],
    ["a provider and a module", { ...localFile({ config: {} }), module: true }, 'Unrecognized key: "module"'],
    ["21 steps", { ...plain, steps: Array(21).fill(step) }, "more than 20 steps"],
    [
      "51 resources",
      { ...plain, steps: [{ ...step, resources: Array(51).fill(step.resources[0]) }] },
      "than 50 resources",
    ],
    ["a billion instances", story(schema({}), { config: {}, repeat: 1e9 }), "more than 100 instances"],
    ["101 events", story(schema({}), { config: {}, events: Array(101).fill({ kind: "taint" }) }), "than 100 events"],
  ])("is refused for %s", (_, scenario, cause) => {
    expect(() => parseDefect(textOf(scenario), "file")).toThrow(cause);
  });
});

describe("a schema", () => {
  const nested = (depth) => {
    const [open, close] = ['{"block_types": {"a": {"nesting_mode": "list", "block": ', "}}}"];
    return `{"resource_schemas": {"planfuzz_a": {"block": ${open.repeat(depth)}{}${close.repeat(depth)}}}}`;
  };

  it("may have 80 blocks inside each other", () => {
    expect(Object.keys(readSchemas("schema.json", nested(80)))).toEqual(["planfuzz_a"]);
  });

  it("is refused when it is nested beyond the limit", () => {
    expect(() => readSchemas("schema.json", nested(10_000))).toThrow("nested more than 250 levels deep");
  });
});
