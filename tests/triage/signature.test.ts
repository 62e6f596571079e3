import { describe, expect, it } from "vitest";
import { Minimiser } from "../../triage/shrink/minimise.js";
import { explains, idOf, rootViolations, signatureOf, viewsOf } from "../../triage/signatures/signature.js";
import { mapOf, schema, story, unknown } from "../builders.js";

const at = (property, field, step = 1) => ({
  property,
  code: "s",
  step,
  resource: "planfuzz_thing.thing",
  path: [field],
});
const scenario = story(schema({ tags: mapOf("string"), name: "string" }), {
  config: { tags: unknown({}), name: "a" },
  ignore: [["tags"], ["name"]],
});

describe("a signature", () => {
  const defect = { property: "ignored-never-diffed", code: "s", needs: ["ignore", "map", "unknown"] };

  it("explains a hit in the field that has its traits", () => {
    expect(explains(defect, signatureOf(scenario, at("ignored-never-diffed", "tags")))).toBe(true);
  });

  it("does not explain a hit in another field of the same scenario", () => {
    expect(explains(defect, signatureOf(scenario, at("ignored-never-diffed", "name")))).toBe(false);
  });

  it.each([
    ["name", "at cloud_thing.name"],
    ["id", "at cloud_thing"],
    ["unlisted", "at cloud_thing"],
  ])("of a real provider's hit in %s has the place %s", (field, place) => {
    const real = {
      ...story(schema({ name: "string" }, { real: "cloud_thing" }), { config: {} }),
      kind: "provider",
      provider: "a/cloud",
    };
    const { needs } = signatureOf(real, { ...at("idempotent", field, 0), resource: "cloud_thing.thing" });
    expect(needs).toContain(place);
  });

  it("needs one field with all its traits, where the hit names none", () => {
    const spread = story(schema({ tags: mapOf("string"), name: "string" }), {
      config: { name: unknown("a") },
      ignore: [["name"]],
    });
    const nowhere = { ...at("ignored-never-diffed"), path: undefined };
    const isExplained = (one) => viewsOf(one, nowhere).some((view) => explains(defect, view));
    expect([scenario, spread].map(isExplained)).toEqual([true, false]);
  });

  it("gives the id that released corpus files have", () => {
    const needs = ["ignore", "map", "unknown", "unknown-in-ignored"];
    expect(idOf({ ...defect, code: "diffed", needs })).toBe("ignored-never-diffed-d9b45f72");
  });
});

describe("of several violations", () => {
  it("those that follow from another at the same place are left out", () => {
    const all = [at("ignored-never-diffed", "tags"), at("matches-oracle", "tags"), at("matches-oracle", "tags", 2)];
    expect(rootViolations(all)).toEqual([all[0]]);
  });

  it("one at the place of an earlier notice stays", () => {
    const all = [at("ignored-drift", "tags"), at("matches-oracle", "tags", 2)];
    expect(rootViolations(all)).toEqual(all);
  });

  it("those at other places, or of another kind in a later step, stay", () => {
    const all = [at("ignored-never-diffed", "tags"), at("matches-oracle", "name"), at("idempotent", "tags", 2)];
    expect(rootViolations(all)).toEqual(all);
  });
});

describe("confirming a hit", () => {
  const violation = at("idempotent", "tags");
  const confirm = (...shows) => {
    const target = { judge: async () => [{ scenario, violations: shows.shift() ? [violation] : [], outputs: [] }] };
    return new Minimiser(
      target,
      () => ({}),
      () => false,
    ).confirm({ scenario, violation });
  };

  it("marks it flaky only if it comes and goes", async () => {
    expect(await confirm(true)).toMatchObject({ violation, flaky: undefined });
    expect(await confirm(false, false, true)).toMatchObject({ violation, flaky: true });
  });

  it("gives nothing if it never shows alone", async () => {
    expect(await confirm()).toBeUndefined();
  });
});
