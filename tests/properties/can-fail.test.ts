import { describe, expect, it } from "vitest";
import { mapOf, schema, sensitive, story, tomap, unknown } from "../builders.js";
import { broken, judged, TERRAFORM, TOFU } from "../engines.js";

const twoNames = [{ config: { name: "a" } }, { config: { name: "b" } }];
const faulty = (fault, options = {}) => schema({ name: "string" }, { fault, ...options });

describe.each([TOFU, TERRAFORM])("each property fails on %s", (engine) => {
  const first = async (scenario) => (await judged(engine, scenario))[0].violations[0];

  it("plan-equals-apply, by the engine's own check, when apply returns other values", async () => {
    expect(await first(story(faulty("apply-alters-strings"), ...twoNames))).toMatchObject({
      property: "plan-equals-apply",
      symptom: "Provider produced inconsistent result after apply",
      resource: "planfuzz_thing.thing",
      path: ["name"],
    });
  });

  it("plan-equals-apply, by our comparison, where the engine lets a legacy provider off", async () => {
    expect(await first(story(faulty("apply-alters-strings", { legacySdk: true }), ...twoNames))).toMatchObject({
      property: "plan-equals-apply",
      expected: { value: "a" },
      observed: { value: "a!" },
    });
  });

  it("idempotent, when the remote system stores other values", async () => {
    expect(await first(story(faulty("remote-alters-strings"), ...twoNames))).toMatchObject({
      property: "idempotent",
      step: 0,
      path: ["name"],
    });
  });

  it("matches-oracle, when the provider replaces needlessly", async () => {
    expect(await first(story(faulty("always-replaces"), ...twoNames))).toMatchObject({
      property: "matches-oracle",
      step: 1,
      expected: "an update is planned",
      facts: { action: "replace" },
    });
  });

  it("sensitive-hidden, when the provider prints its configuration", async () => {
    const violation = await first(story(faulty("prints-config"), { config: { name: sensitive("canary-12345") } }));
    expect(violation).toMatchObject({ property: "sensitive-hidden", observed: "canary-12345" });
  });

  it("ignored-never-diffed and ignored-hidden-from-provider, when a wholly ignored map turns unknown", async () => {
    const ignore = [["tags"]];
    const steps = [{ k: "a" }, unknown({ k: "b" })].map((tags) => ({ config: { tags }, ignore }));
    const [verdict] = await judged(engine, story(schema({ tags: mapOf("string") }), ...steps));
    expect(broken(verdict)).toEqual(["ignored-never-diffed", "ignored-hidden-from-provider", "matches-oracle"]);
  });

  it("no-crash, when an ignored key changes type", async () => {
    const ignore = [["input", { key: "k" }]];
    const steps = [tomap({ k: "a", m: "a" }), tomap({ k: 1, m: 1 })].map((input) => ({ config: { input }, ignore }));
    expect(await first(story(schema({ input: "dynamic" }), ...steps))).toMatchObject({ property: "no-crash", step: 1 });
  });

  it("ignored-drift, when a refresh shows drift that is ignored", async () => {
    const step = { config: { name: "a" }, ignore: [["name"]] };
    const drifted = { ...step, mode: "refresh-only", events: [{ kind: "drift", values: { name: "b" } }] };
    expect(await first(story(schema({ name: "string" }), step, drifted))).toMatchObject({
      property: "ignored-drift",
      path: ["name"],
    });
  });
});
