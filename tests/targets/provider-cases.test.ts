import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { caseOf } from "../../generators/arbitrary.js";
import { providerScenarios } from "../../generators/hinted/provider.js";
import { strayFromHints } from "../../hints/fit.js";
import { loadHints } from "../../hints/load.js";
import { batchSizeFor } from "../../targets/provider/batch-size.js";
import { realProvider } from "../../targets/provider/kind.js";
import { formShownBy } from "../../targets/provider/life/import-id.js";
import { sharingBatches } from "../../targets/provider/shared-batches.js";
import { lostName } from "../../targets/provider/singletons.js";
import { valueFor } from "../builders.js";
import { folderOf } from "../folder.js";
import { CLOUD, load } from "../hints/cloud.js";

it.each([
  ["nothing", [{}, {}], 100],
  ["a token", [{}, { TOKEN: "abc" }], 20],
  ["a token and a mock", [{ endpoints: [{ api: "http://127.0.0.1:8080/v1" }] }, { TOKEN: "abc" }], 100],
  ["a proxy on loopback", [{}, { HTTPS_PROXY: "http://localhost:3128" }], 20],
  ["a host that only starts like loopback", [{ url: "https://localhost.example.com" }, {}], 20],
])("a provider that is told %s has its size of batch", (_, settings, size) => {
  expect(batchSizeFor("acme/cloud", settings)).toBe(size);
});

it("a scenario that is being confirmed shares its batch only with other types", async () => {
  const batches = [];
  const pool = { use: (work) => Promise.resolve().then(work) };
  const judge = sharingBatches(pool, 20, async (_, scenarios) => {
    batches.push(scenarios.map(({ schemas }) => schemas.alpha.real).join(""));
    return scenarios;
  });
  const of = (...types) => types.map((real) => ({ schemas: { alpha: { real } } }));
  await Promise.all([of("a"), of("a", "a"), of("b"), of("a", "c")].map((scenarios) => judge(scenarios)));
  expect(batches).toEqual(["ab", "aaac"]);
});

describe("the cases of a type with ten optional attributes, and two of which it needs one", () => {
  const optional = [..."abcdefghij", "url", "mailbox"].map((name) => [name, { type: "string" }]);
  const fields = { name: { type: "string", presence: "required" }, ...Object.fromEntries(optional) };
  const schemas = { post_route: { type: { kind: "object", fields } } };
  const text = JSON.stringify({ format: 1, resources: { post_route: { exactlyOne: [["url", "mailbox"]] } } });
  const drawn = async (count, more) => {
    const hints = await loadHints(join(folderOf({ "h.json": text }), "h.json"), { provider: "acme/post", schemas });
    const all = providerScenarios([], { provider: "acme/post", schemas, types: ["post_route"], hints, ...more });
    return { hints, cases: Array.from({ length: count }, (_, number) => caseOf(all, "a", number)) };
  };
  const entriesIn = ({ steps }) => steps.map(({ resources }) => resources[0].config.entries);

  it("remove each attribute within a hundred, while the name stays", async () => {
    const updates = (await drawn(100)).cases.map(entriesIn).filter(([a, b]) => a.name.value === b.name.value);
    for (const name of "abcdefghij")
      expect(
        updates.filter(([a, b]) => a[name] && !b[name]),
        name,
      ).not.toEqual([]);
  });

  it("call required what the hints do, so that shrinking keeps it", async () => {
    const file = join(
      folderOf({ "h.json": '{"format": 1, "resources": {"post_route": {"required": ["a"]}}}' }),
      "h.json",
    );
    const hints = await loadHints(file, { provider: "acme/post", schemas });
    for (const one of (await drawn(5, { hints })).cases)
      expect(one.schemas.alpha.type.fields.a.presence).toBe("required");
  });

  it("have only what they must when bare", async () => {
    for (const one of (await drawn(10, { isBare: true })).cases)
      expect(entriesIn(one).map(Object.keys)).toEqual([["name", expect.stringMatching(/url|mailbox/)]]);
  });

  it("can be cut down to one attribute within the hints", async () => {
    const { cases, hints } = await drawn(30);
    const wide = cases.find((one) => Object.keys(entriesIn(one)[1]).length > 6 && entriesIn(one)[1].a);
    const cuts = realProvider.focus({ property: "idempotent", path: ["a"] })(wide);
    expect(cuts.map((cut) => strayFromHints(cut(wide), hints))).toEqual([undefined, undefined]);
    expect(Object.keys(entriesIn(cuts[0](wide))[0])).toHaveLength(3);
  });

  it("tell a crash by the optional attributes that it needs", async () => {
    const [bare] = (await drawn(1, { isBare: true })).cases;
    const crash = {
      property: "no-crash",
      code: "provider-dies",
      symptom: "the provider crashes",
      step: 0,
      suspect: "Create",
    };
    expect(realProvider.summarise(bare, crash)).toMatch(
      /^post_route: the provider crashes(?!.*\b(name|url|mailbox)[,)]).*Look at Create$/,
    );
  });
});

it("has a parent ignore what a type is documented to change in it", async () => {
  const network = { type: "cloud_network", config: { name: "a", cidr: "10.0.0.0/16" } };
  const subnet = { properties: { network_id: { reference: "network.id" } }, contests: ["cloud_network.cidr"] };
  const hints = await load({ prerequisites: { network }, resources: { cloud_subnet: subnet } });
  const { steps } = caseOf(providerScenarios([], { ...CLOUD, types: ["cloud_subnet"], hints }), "a", 0);
  expect(steps[0].resources[0]).toMatchObject({ name: "network", ignore: [["cidr"]] });
});

it("refuses a scenario that has lost the name which its type can take", async () => {
  const typed = (fields) => ({ type: { kind: "object", fields } });
  const schemas = { dns_record: typed({ name: { type: "string" } }), dns_settings: typed({ ttl: { type: "number" } }) };
  const text = JSON.stringify({ format: 1, resources: { dns_record: { properties: { name: { unique: true } } } } });
  const hints = await loadHints(join(folderOf({ "h.json": text }), "h.json"), { provider: "acme/dns", schemas });
  const scenario = (real, entries) => ({
    schemas: { alpha: { ...schemas[real], real } },
    steps: [{ resources: [{ name: "alpha", type: "alpha", config: { kind: "mapping", entries } }] }],
  });
  expect(lostName(scenario("dns_record", {}), hints)).toContain("no unique dns_record.name");
  expect(lostName(scenario("dns_record", { name: { kind: "string", value: "www" } }), hints)).toBeDefined();
  expect(
    lostName(scenario("dns_record", { name: { kind: "string", value: "a", unique: true } }), hints),
  ).toBeUndefined();
  expect(lostName(scenario("dns_settings", {}), hints)).toBeUndefined();
});

it.each([
  ["a.example.com.", { name: "a", zone: "example.com." }, "{name}.{zone}"],
  ["kv/data/b", { mount: "kv", name: "b" }, "{mount}/data/{name}"],
  ["7f3a", { name: "a" }, undefined],
])("learns the form of the id %s from %j", (id, planned, form) => {
  expect(formShownBy(id, valueFor("dynamic", planned))).toBe(form);
});
