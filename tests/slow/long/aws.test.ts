import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, it, vi } from "vitest";
import { locateProviders } from "../../../engine/install/providers.js";
import { schemasOf } from "../../../engine/process/provider-schemas.js";
import { flawOf } from "../../../features/features.js";
import { caseOf } from "../../../generators/arbitrary.js";
import { providerScenarios } from "../../../generators/hinted/provider.js";
import { strayFromHints } from "../../../hints/fit.js";
import { loadHints } from "../../../hints/load.js";
import { PACKAGE_ROOT } from "../../../support/package.js";
import { TOFU, withPool } from "../../engines.js";
import { ALL_FEATURES } from "../../hints/cloud.js";
import { scratch } from "../../scratch.js";

const MAIN = join(PACKAGE_ROOT, "dist", "examples", "aws", "main.js");

const example = (args, options = {}) =>
  execa(process.execPath, [MAIN, ...args, "--engine", TOFU, "--json"], {
    cwd: join(PACKAGE_ROOT, "examples", "aws"),
    reject: false,
    ...options,
  });

const resultOf = ({ stdout, stderr }) => (stdout ? JSON.parse(stdout) : expect.fail(stderr));
const checked = async (folder, version) => resultOf(await example(["check", folder, "--provider", `aws@${version}`]));
const places = (findings) =>
  findings.map(({ property, violation }) => `${property} ${violation.resource}.${violation.path?.[0]}`);

describe("the AWS provider on moto", () => {
  it.each(["6.46.0", "5.20.0"])("shows an attached volume as drift though it is ignored, on %s", async (version) => {
    const { findings, notices } = await checked("attached-volume", version);
    expect(places(notices)).toContain("ignored-drift aws_instance.server.ebs_block_device");
    expect(places(findings)).toEqual([]);
  });

  it.each(["6.46.0", "3.24.0"])("never settles volume_tags against a volume's tags, on %s", async (version) => {
    const { findings } = await checked("volume-tags", version);
    expect(places(findings)).toEqual(["idempotent aws_instance.server.volume_tags"]);
  });

  it("changes the id and the arn of a renamed user, which the plan kept, on 5.20.0", async () => {
    const { findings } = await checked("renamed-user", "5.20.0");
    expect(places(findings).sort()).toEqual([
      "plan-equals-apply aws_iam_user.person.arn",
      "plan-equals-apply aws_iam_user.person.id",
    ]);
  });
});

it("has shipped hints that suit 6.46.0 with nothing skipped, and give scenarios without a flaw", async () => {
  const [provider] = await locateProviders(["aws@6.46.0"]);
  const { schemas } = await withPool(TOFU, (pool) => pool.use((workspace) => schemasOf(provider, workspace)));
  // Under another name, the file is read as a user's, in which every misfit is an error.
  const hints = await loadHints(join(PACKAGE_ROOT, "hints", "shipped", "aws.json"), {
    provider: "acme/other",
    schemas,
  });
  const scenarios = Array.from({ length: 300 }, (_, n) =>
    caseOf(providerScenarios(ALL_FEATURES, { ...hints, hints }), "aws", n),
  );
  expect(new Set(scenarios.map(({ schemas }) => schemas.alpha.real)).size).toBe(14);
  expect(scenarios.flatMap((one) => flawOf(one) ?? strayFromHints(one, hints) ?? [])).toEqual([]);
  expect(hints.providerConfig).toEqual({});
});

describe("the example's command", () => {
  it("destroys its objects after Ctrl-C, and only then stops moto", async () => {
    const TMPDIR = scratch();
    const running = example(["check", "volume-tags", "--provider", "aws@3.24.0"], { env: { TMPDIR }, detached: true });
    const instances = async (url) => {
      const Authorization = "AWS4-HMAC-SHA256 Credential=moto/20200101/us-east-1/ec2/aws4_request";
      const body = new URLSearchParams({ Action: "DescribeInstances", Version: "2016-11-15" });
      return (await fetch(url, { method: "POST", headers: { Authorization }, body })).text();
    };
    const onceThereIsAnInstance = async () => {
      const folder = readdirSync(TMPDIR).find((name) => name.startsWith("planfuzz-aws-"));
      const { ec2 } = JSON.parse(readFileSync(join(TMPDIR, folder, "hints.json"), "utf8")).provider.endpoints;
      expect(await instances(ec2)).toContain("m5.large");
      return ec2;
    };
    const url = await vi
      .waitFor(onceThereIsAnInstance, { timeout: 900_000, interval: 500 })
      .finally(() => process.kill(-running.pid, "SIGINT"));
    const destroyed = async () => expect(await instances(url)).toContain("terminated");
    await vi.waitFor(destroyed, { timeout: 240_000, interval: 500 });

    expect(resultOf(await running).gaps).toEqual(["The run was interrupted."]);
    expect(readdirSync(TMPDIR)).toEqual([]);
    await expect(instances(url)).rejects.toMatchObject({ cause: { code: expect.stringMatching(/^ECONN/) } });
  });

  it.each(["--hints=own.json", "--pass-env"])("refuses %s", async (flag) => {
    const { exitCode, stderr } = await example(["run", flag]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("away from moto")]);
  });
});
