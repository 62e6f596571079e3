import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { readDefects } from "../../../corpus/store.js";
import { isOffline, locateProviders } from "../../../engine/install/providers.js";
import { isAboutImport, isBeyondCheck } from "../../../export/exporter.js";
import { MOST_TRIES } from "../../../export/reproduction.js";
import { PACKAGE_ROOT } from "../../../support/package.js";
import { ref, resource, schema, story } from "../../builders.js";
import { TOFU } from "../../engines.js";
import { checked, exported, fileOf, pathOf, script } from "../../export/exporting.js";
import { scratch } from "../../scratch.js";

const shipped = (await readDefects(join(PACKAGE_ROOT, "corpus", "cases"))).filter(
  // No script is written for a provider that needs a server.
  ({ defect }) => defect.witness && isOffline(defect.witness.scenario.provider ?? "hashicorp/random"),
);

const ENGINE_ONLY = [
  "idempotent-adaabec8",
  "idempotent-bda37605",
  "ignored-never-diffed-7623a211",
  "ignored-never-diffed-d9b45f72",
  "no-crash-915ee7be",
  "plan-equals-apply-088d60ad",
  "plan-equals-apply-4b502b19",
  "plan-equals-apply-9e46b42a",
  "plan-equals-apply-b623e0b3",
  "plan-text-true-9e1f2fbb",
  "report-a-ignored-user-data",
];

/** For a release that conda-forge lacks, a later one that it has. */
const STAND_INS = { "terraform@1.11.4": "terraform@1.13.5" };

describe("every shipped finding with a scenario", () => {
  it.each(shipped.map(({ defect }) => defect))("exports: $id", async ({ id, witness, statuses, origin, flaky }) => {
    const folder = await exported(join(PACKAGE_ROOT, "corpus", "cases", `${id}.json`));
    const { property, symptom, step } = witness.violation;
    if (ENGINE_ONLY.includes(id)) expect(folder.needsOnlyEngine).toBe(true);
    const [provider] = witness.scenario.provider ? await locateProviders([origin.provider]) : [];
    const flags = provider ? ["--provider", provider.spec] : [];
    if (!isAboutImport(witness) && !isBeyondCheck(witness)) {
      // `check` runs the steps once, and what depends on timing does not show in every run.
      const tries = flaky || property === "operations-ordered" ? MOST_TRIES : 1;
      const isIt = (one) => one.property === property && one.symptom === symptom && one.step === step;
      const seen = [];
      for (let tried = 0; tried < tries && !seen.some(isIt); tried++) seen.push(...(await checked(folder, ...flags)));
      expect(seen).toContainEqual(expect.objectContaining({ property, symptom, step }));
    }
    expect(folder.read("reproduce.sh")).not.toContain("planfuzz check");
    expect(await script(folder, folder.engine, { PROVIDER: provider?.path })).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining("THE DEFECT SHOWS"),
    });
    await execa(await pathOf(TOFU), ["fmt", "-check", "-recursive", folder.dir], { env: { CHECKPOINT_DISABLE: "1" } });
    for (const { product, from } of statuses.filter(({ status }) => status === "fixed" && !provider)) {
      const release = STAND_INS[`${product}@${from}`] ?? `${product}@${from}`;
      expect((await script(folder, release, { TRIES: "3" })).exitCode, `fixed in ${release}`).toBe(0);
    }
  });
});

describe("what no shipped finding has", () => {
  const faulty = (fault, options = {}) => schema({ name: "string" }, { fault, ...options });
  const [a, b] = [{ config: { name: "a" } }, { config: { name: "b" } }];
  const failing = { ...b, events: [{ kind: "fail" }] };
  const tainted = { ...a, mode: "no-refresh", events: [{ kind: "taint" }] };

  it.each([
    [
      "a known value that apply changes",
      story(faulty("apply-alters-strings", { legacySdk: true, protocol5: true }), a),
      ["plan-equals-apply", "the new state is not what was planned"],
    ],
    [
      "a taint and a failed apply on the way",
      story(faulty("always-replaces"), a, tainted, failing),
      ["matches-oracle", "the plan is not what the configuration calls for"],
    ],
    [
      "a child module",
      {
        kind: "synthetic",
        schemas: { source: schema({}), thing: faulty("remote-alters-strings") },
        steps: [
          {
            mode: "normal",
            resources: [
              resource("source", {}, { repeat: 2 }),
              resource("thing", { name: ref("source", "id", "module") }, { repeat: ["it's"] }),
            ],
          },
        ],
      },
      ["idempotent", "the second plan is not empty"],
    ],
  ])("exports, and its script tells when it is gone: %s", async (_, scenario, [property, symptom]) => {
    const folder = await exported(fileOf(scenario, property, symptom));
    expect(await checked(folder)).toContainEqual(expect.objectContaining({ property, symptom }));
    expect((await script(folder)).exitCode).toBe(1);
    folder.edit("schema.json", /"fault": "[^"]*"/, '"other": 0');
    expect((await script(folder)).exitCode).toBe(0);
  });

  it("exports a real provider's finding", async () => {
    const offset = schema({ base_rfc3339: "string", offset_years: "number" }, { real: "time_offset" });
    const steps = [1, 2].map((offset_years) => ({
      config: { base_rfc3339: "2030-01-01T00:00:00+00:00", offset_years },
    }));
    const [property, symptom] = ["plan-equals-apply", "Provider produced invalid plan"];
    const file = fileOf({ ...story(offset, ...steps), provider: "hashicorp/time" }, property, symptom);
    const folder = await exported(file, "--provider", "time@0.14.0");
    expect(folder.read("step1/versions.tf")).toContain('version = "0.14.0"');
    expect(folder.read("issue.md")).toContain("maintainers of the provider `time@0.14.0`");
    expect(await checked(folder, "--provider", "time@0.14.0")).toMatchObject([{ property, symptom }]);
    const [{ path }] = await locateProviders(["time@0.14.0"]);
    expect((await script(folder, TOFU, { PROVIDER: path })).exitCode).toBe(1);
    expect((await script(folder)).exitCode).toBe(125);

    const remote = fileOf({ ...story(offset, ...steps), provider: "hashicorp/aws" }, property, symptom);
    await expect(exported(remote)).rejects.toThrow("not known to be offline");
  });

  it("exports a hang", async () => {
    const engine = join(scratch(), "tofu");
    const wrapper = `#!/bin/sh\n[ "$1" = apply ] && exec sleep 600\nexec '${await pathOf(TOFU)}' "$@"\n`;
    writeFileSync(engine, wrapper, { mode: 0o755 });
    const file = fileOf(story(schema({ name: "string" }), a), "no-crash", "apply does not end");
    const folder = await exported(file, "--engine", engine, "--timeout", "5s");
    expect((await script(folder, engine)).exitCode).toBe(1);
    expect((await script(folder, TOFU)).exitCode).toBe(0);
  });
});
