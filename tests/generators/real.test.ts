import { join } from "node:path";
import { stripComments } from "jsonc-parser";
import { describe, expect, it } from "vitest";
import { flawOf } from "../../features/features.js";
import { caseOf } from "../../generators/arbitrary.js";
import { providerScenarios } from "../../generators/hinted/provider.js";
import { strayFromHints } from "../../hints/fit.js";
import { loadHints } from "../../hints/load.js";
import { sitesOf } from "../../model/scenario/expression.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { ALL_FEATURES, attribute, CLOUD, EXAMPLE, load } from "../hints/cloud.js";
import { providerTarget } from "../hints/providers.js";

const sample = (hints, count, types = hints.types, features = ALL_FEATURES) =>
  Array.from({ length: count }, (_, n) => caseOf(providerScenarios(features, { ...hints, types, hints }), "laws", n));
const subjects = (scenarios) => scenarios.flatMap(({ steps }) => steps.map(({ resources }) => resources.at(-1)));
const sites = (scenarios) => subjects(scenarios).flatMap(({ config }) => sitesOf("dynamic", config));
const valuesOf = (scenarios, name) =>
  sites(scenarios).flatMap(({ path, expression }) => (path.at(-1) === name ? (expression.value ?? []) : []));

describe("scenarios for a provider", async () => {
  const hints = await load(EXAMPLE);
  const scenarios = sample(hints, 200);

  it("depend on their arguments alone", async () => {
    expect(sample(await load(EXAMPLE), 20)).toEqual(scenarios.slice(0, 20));
  });

  it("don't depend on the order of the file's keys", async () => {
    const reversed = (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
    const text = JSON.stringify(JSON.parse(stripComments(EXAMPLE)), reversed);
    expect(JSON.stringify(sample(await load(text), 20))).toBe(JSON.stringify(scenarios.slice(0, 20)));
  });

  it("have no flaw, and keep the hints", () => {
    expect(scenarios.map((one) => flawOf(one) ?? strayFromHints(one, hints)).filter(Boolean)).toEqual([]);
  });

  it("bring their prerequisites, with only the fields that are used", () => {
    const [{ schemas, steps }] = scenarios;
    expect(steps[1].resources.map(({ name }) => name)).toEqual(["network", "subnet", "alpha"]);
    expect(Object.keys(schemas.subnet.type.fields)).toEqual(["id", "network_id"]);
    expect(schemas.alpha.real).toBe("cloud_server");
  });

  it("set what is hinted, and nothing else", () => {
    const names = new Set(sites(scenarios).map(({ path }) => path[0]));
    expect([...names].sort()).toEqual(["disk", "image", "name", "policy", "snapshot", "subnet_ids", "tags"]);
  });

  it("reach the bounds, and leave room for the suffix of a unique name", () => {
    const sizes = valuesOf(scenarios, "size").map(Number);
    expect([Math.min(...sizes), Math.max(...sizes)]).toEqual([1, 64]);
    expect(Math.max(...valuesOf(scenarios, "name").map(({ length }) => length))).toBe(20);
  });

  it("use unknowns, sensitive values and ignores, and never create a unique name twice", () => {
    expect(sites(scenarios).some(({ expression }) => expression.unknown)).toBe(true);
    expect(sites(scenarios).some(({ expression }) => expression.sensitive)).toBe(true);
    expect(subjects(scenarios).some(({ ignore }) => ignore)).toBe(true);
    expect(subjects(scenarios).some(({ createBeforeDestroy }) => createBeforeDestroy)).toBe(false);
    expect(sites(sample(hints, 40, hints.types, [])).some(({ expression }) => expression.unknown)).toBe(false);
  });

  it("keep numbers small and leave id and timeouts alone, without hints", async () => {
    const bare = sample(await load({}), 100, ["cloud_server"]);
    expect(Math.max(...valuesOf(bare, "size").map(Math.abs))).toBeLessThanOrEqual(100);
    expect(valuesOf(bare, "size")).toEqual(expect.arrayContaining(["0", "-1"]));
    expect(sites(bare).filter(({ path }) => ["id", "timeouts"].includes(path[0]))).toEqual([]);
  });

  it("draw networks whose host bits are zero", async () => {
    const networks = valuesOf(sample(await load(attribute("name", { format: "cidr" })), 30), "name");
    const hostBits = (network) => {
      const [a, b, c, d, length] = network.split(/[./]/).map(Number);
      return Buffer.from([a, b, c, d]).readUInt32BE() % 2 ** (32 - length);
    };
    expect(new Set(networks.map(hostBits))).toEqual(new Set([0]));
  });

  it("name the place of a hint that turns out impossible", async () => {
    const properties = { count_min: { minimum: 5 }, count_max: { maximum: 1, atLeastSumOf: ["count_min"] } };
    const impossible = await load(
      { resources: { cloud_server: { properties, required: Object.keys(properties) } } },
      CLOUD,
    );
    expect(() => sample(impossible, 1)).toThrow(/hints\.json:1: resources\.cloud_server: no valid value/);
  });
});

describe.each(["cloudinit", "local", "null", "random", "time", "tls"])("the shipped hints for %s", (name) => {
  const target = providerTarget(name);

  it("cover every type, with nothing skipped", async () => {
    const file = join(PACKAGE_ROOT, "hints", "shipped", `${name}.json`);
    const asOwn = await loadHints(file, { ...target, provider: "acme/other" });
    expect(asOwn.types).toEqual(Object.keys(target.schemas).sort());
  });

  it("give scenarios that have no flaw and pass the gate", async () => {
    const hints = await loadHints(undefined, target);
    expect(
      sample(hints, 60)
        .map((one) => flawOf(one) ?? strayFromHints(one, hints))
        .filter(Boolean),
    ).toEqual([]);
  });
});

it("draws the ends of a 64-bit range exactly", async () => {
  const scenarios = sample(await loadHints(undefined, providerTarget("random")), 150, ["random_integer"]);
  expect(valuesOf(scenarios, "max")).toContain("9223372036854775807");
  expect(valuesOf(scenarios, "min")).toContain("-9223372036854775808");
});
