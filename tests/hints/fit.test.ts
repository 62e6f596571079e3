import { describe, expect, it } from "vitest";
import { strayFromHints } from "../../hints/fit.js";
import { loadHints } from "../../hints/load.js";
import { starterHints } from "../../hints/starter.js";
import { ref, resource, schema, unknown, written } from "../builders.js";
import { load } from "./cloud.js";
import { providerTarget } from "./providers.js";

const targets = Object.fromEntries(["local", "random", "time", "tls"].map((name) => [name, providerTarget(name)]));

/** A scenario of one step. Each resource is `[name, real type, config, options]`, and has its live schema. */
function scenarioOf(...resources) {
  const target = targets[resources[0][1].split("_")[0]];
  const schemas = resources.map(([name, real]) => [name, { ...target.schemas[real], real }]);
  const step = {
    mode: "normal",
    resources: resources.map(([name, , config, options]) => resource(name, config, options)),
  };
  return { kind: "provider", provider: target.provider, schemas: Object.fromEntries(schemas), steps: [step] };
}

const shipped = (scenario) => loadHints(undefined, targets[scenario.provider.split("/")[1]]);
const stray = async (scenario) => strayFromHints(scenario, await shipped(scenario));

/** The name is marked unique. */
function file(filename, others = { content: "a" }, options = {}) {
  const { entries } = written(others);
  const config = { kind: "mapping", entries: { filename: { ...written(filename), unique: true }, ...entries } };
  return scenarioOf(["alpha", "local_file", {}, { config, ...options }]);
}

const one = (type, config) => scenarioOf(["alpha", type, config]);
const key = (config = { algorithm: "ED25519" }, options = {}) => ["ed25519_key", "tls_private_key", config, options];
const request = (config = {}) => [
  "alpha",
  "tls_cert_request",
  { private_key_pem: ref("ed25519_key", "private_key_pem"), ...config },
];

describe("the gate", () => {
  it.each([
    ["a plain file", file("file-a")],
    ["an unknown value within its hint", one("random_bytes", { length: unknown(300) })],
    ["a reference to a prerequisite", scenarioOf(key(), request())],
    ["a prerequisite alone", scenarioOf(key())],
  ])("passes %s", async (_, scenario) => {
    expect(await stray(scenario)).toBeUndefined();
  });

  it.each([
    [file("../file-a"), "step 1: local_file.alpha.filename must match pattern"],
    [file(unknown("/file-a")), "filename must match pattern"],
    [file("file-a\n/.."), "filename must match pattern"],
    [one("local_file", { filename: "file-a", content: "a" }), "filename must be marked unique"],
    [file("file-a", { content: "a", source: "b" }), "source must not be set"],
    [file("file-a", { content: "a", content_base64: "" }), "must set only one of"],
    [file("file-a", { content: null }), "must set one of"],
    [file("file-a", { content: "a", provisioner: {} }), 'has no attribute "provisioner"'],
    [file("file-a", undefined, { repeat: 1e9 }), "more than 3 instances"],
    [one("time_sleep", { create_duration: "9999h" }), "create_duration must match pattern"],
    [one("random_bytes", { length: 1e11 }), "length must be at most 300"],
    [one("random_bytes", { length: "100000000000" }), "a value of the wrong type"],
    [one("random_bytes", {}), "a required field is missing"],
    [one("random_integer", { min: 2, max: 1 }), "max must be at least min"],
    [scenarioOf(request()), "not the prerequisite"],
    [scenarioOf(key({ algorithm: "RSA" }), request()), "not the prerequisite"],
    [scenarioOf(key(undefined, { repeat: 0 }), request()), "not the prerequisite"],
    [scenarioOf(key({ algorithm: "RSA", rsa_bits: 1e6 })), "rsa_bits must be at most 2048"],
    [scenarioOf(key(), request({ private_key_pem: "none" })), "must refer to"],
    [scenarioOf(key(), request({ dns_names: [ref("ed25519_key")] })), "dns_names[0] must not be this reference"],
  ])("refuses case %#", async (scenario, reason) => {
    expect(await stray(scenario)).toContain(reason);
  });

  it("doesn't trust the scenario's own schemas", async () => {
    const claiming = (scenario, claim) => ({
      ...scenario,
      schemas: { alpha: { ...scenario.schemas.alpha, ...claim } },
    });
    expect(await stray(claiming(file("file-a"), { dataSource: true }))).toContain("not of a resource type");
    expect(await stray(claiming(one("random_bytes", { length: "1" }), schema({ length: "string" })))).toContain(
      "wrong type",
    );
  });

  it("lets the user's file replace one attribute's hint, and keeps the others", async () => {
    const hints = await load({ resources: { local_file: { properties: { content: { const: "b" } } } } }, targets.local);
    expect(strayFromHints(file("file-a", { content: "b" }), hints)).toBeUndefined();
    expect(strayFromHints(file("file-a", { content: "a" }), hints)).toContain("content must be one of");
    expect(strayFromHints(file("/a", { content: "b" }), hints)).toContain("filename must match");
  });

  it("is as strict under an unedited starter file", async () => {
    const hints = await load(starterHints(await loadHints(undefined, targets.local)), targets.local);
    expect(strayFromHints(file("/a"), hints)).toContain("filename must match");
  });

  it("keeps a number without bounds small", async () => {
    const hints = await load({ resources: { random_bytes: { properties: { length: true } } } }, targets.random);
    expect(strayFromHints(one("random_bytes", { length: 101 }), hints)).toContain("must be small");
  });
});
