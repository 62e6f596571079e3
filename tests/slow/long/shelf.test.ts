import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { locateEngines } from "../../../engine/install/locate.js";
import {
  acceptanceEnvironment,
  buildShelf,
  buildTests,
  copyShelf,
  PLANTED,
  TESTS,
} from "../../../examples/provider/shelf.js";
import { check, run } from "../../../index.js";
import { planfuzz } from "../../cli/planfuzz.js";
import { TERRAFORM, TOFU } from "../../engines.js";
import { folderOf } from "../../folder.js";
import { scratch } from "../../scratch.js";

const fuzz = async (provider, more) =>
  run({
    engines: [TOFU],
    providers: [provider],
    allowReal: true,
    seed: "a",
    corpus: scratch(),
    ...more,
  });

const ofProvider = ({ findings }) => findings.filter(({ blame }) => blame === "provider");
const placeOf = ({ violation: { resource, path = [] } }) =>
  resource && [resource.replace(".alpha", ""), ...path.slice(0, 1)].join(".");

it("the repaired build has no finding, though each check of an object's life judges it", async () => {
  const upgradeFrom = await buildShelf(scratch(), { release: "old" });
  const result = await fuzz(await buildShelf(scratch()), { upgradeFrom, cases: 300 });
  expect(ofProvider(result)).toEqual([]);
  expect(result.notices.filter(({ property }) => property === "import-unchecked")).toEqual([]);
  for (const property of ["import-round-trips", "drift-is-repaired", "data-source-agrees", "upgrade-is-quiet"]) {
    expect(result.coverage.properties[property], property).toBeGreaterThan(20);
  }
  expect(result.cases.rejected).toBeLessThan(30);
});

it("to ignore a computed-only attribute is the configuration's mistake, and not the provider's", async () => {
  const step = (name) => `terraform {
      required_providers {
        shelf = { source = "planfuzz/shelf" }
      }
    }
    resource "shelf_bookcase" "a" {
      name = "${name}"
      lifecycle { ignore_changes = [revision] }
    }`;
  const dir = folderOf({ "step1/main.tf": step("a"), "step2/main.tf": step("b") });
  expect(
    await check(dir, { engines: [TOFU], providers: [await buildShelf(scratch())], allowReal: true }),
  ).toMatchObject({
    findings: [],
    notices: [{ property: "redundant-ignore" }],
  });
});

it.each(Object.entries(PLANTED))("%s is found once, and its test fails until it is repaired", async (bug, sought) => {
  const [property, place] = sought;
  const provider = await buildShelf(scratch(), { bugs: [bug] });
  const isUpgrade = property === "upgrade-is-quiet";
  const upgradeFrom = isUpgrade ? await buildShelf(scratch(), { release: "old" }) : undefined;
  const resources = [place?.split(".")[0] ?? "shelf_bookcase"];
  const findings = ofProvider(await fuzz(provider, { upgradeFrom, resources, cases: 60 }));
  expect(findings.map((finding) => [finding.property, placeOf(finding)])).toEqual([
    [expect.stringMatching(property), place],
  ]);

  const source = scratch();
  copyShelf(source);
  const flags = ["--provider", provider, "--allow-real", "--engine", TOFU, "--out", TESTS];
  const exported = await planfuzz(source, "export", findings[0].file, ...flags);
  // A test takes an earlier version only from a registry.
  expect(exported.exitCode, exported.stderr).toBe(isUpgrade ? 2 : 0);
  if (isUpgrade) return;
  const [{ path }] = await locateEngines([TERRAFORM]);
  const test = async (bugs) => {
    await buildTests(join(source, "tests"), { bugs }, source);
    const options = { cwd: source, env: acceptanceEnvironment(path), reject: false, all: true };
    return (await execa(join(source, "tests"), ["-test.v", "-test.run", "TestAccPlanfuzz"], options)).all;
  };
  expect(await test([bug])).toMatch(/^(--- FAIL|panic: )/m);
  expect(await test([])).toMatch(/^--- PASS/m);
  expect((await execa("gofmt", ["-l", TESTS], { cwd: source })).stdout).toBe("");
});
