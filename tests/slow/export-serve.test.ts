import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, it, onTestFinished } from "vitest";
import { selectFeatures } from "../../features/features.js";
import { generateCase } from "../../generators/synthetic/scenario.js";
import { textOfLines, writeStep } from "../../hcl/write/step.js";
import { parseRelease } from "../../model/release.js";
import { readSchemas, writeSchemas } from "../../provider/schema-json.js";
import { prepareScenario } from "../../targets/prepare-scenario.js";
import { schema, story } from "../builders.js";
import { BIN, planfuzz } from "../cli/planfuzz.js";
import { TOFU } from "../engines.js";
import { fileOf, pathOf } from "../export/exporting.js";
import { scratch } from "../scratch.js";

describe("serve", () => {
  it("serves one command after another, and makes each step's events happen in turn", async () => {
    const scenario = story(
      schema({ name: "string" }),
      { config: { name: "a" } },
      { config: { name: "a" }, events: [{ kind: "drift", values: { name: "drifted" } }, { kind: "fail" }] },
    );
    const cwd = scratch();
    writeFileSync(join(cwd, "main.tf"), textOfLines(writeStep(scenario, 0)[0].lines));
    const server = execa(process.execPath, [BIN, "serve", fileOf(scenario, "idempotent", "")], { cwd });
    onTestFinished(() => void server.kill());
    const lines = server[Symbol.asyncIterator]();
    const { value: setting } = await lines.next();
    const options = { cwd, all: true, reject: false, env: { CHECKPOINT_DISABLE: "1", TOFU: await pathOf(TOFU) } };
    const apply = async () =>
      (await execa("sh", ["-c", `${setting}; "$TOFU" apply -no-color -auto-approve`], options)).all;

    expect(await apply()).toContain("1 added");
    expect(await apply()).toContain("No changes");
    server.stdin.write("\n");
    while (!(await lines.next()).value.startsWith("# Serving step 2"));
    expect(await apply()).toMatch(/"drifted" -> "a".*Simulated failure/s);
    server.stdin.write("quit\n");
    expect((await server).exitCode).toBe(0);
  });

  it("leaves a real state alone", async () => {
    const cwd = scratch();
    const state = JSON.stringify({ resources: [{ type: "aws_instance", name: "web", instances: [] }] });
    writeFileSync(join(cwd, "terraform.tfstate"), state);
    const outcome = await planfuzz(cwd, "serve", "matches-oracle-cac8e799");
    expect(outcome).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("aws_instance.web") });
    expect(readFileSync(join(cwd, "terraform.tfstate"), "utf8")).toBe(state);
  });
});

it("schema.json holds all that a generated schema says", () => {
  const features = selectFeatures(["all", "contested-fields"], parseRelease(TOFU));
  for (let number = 0; number < 300; number++) {
    const { schemas } = prepareScenario(generateCase("schemas", number, features)[0]);
    expect(readSchemas("schema.json", writeSchemas(schemas))).toEqual(schemas);
  }
});
