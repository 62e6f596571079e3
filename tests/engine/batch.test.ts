import { describe, expect, it } from "vitest";
import { selectFeatures } from "../../features/features.js";
import { generateCase } from "../../generators/synthetic/scenario.js";
import { sharesUpstream } from "../../model/scenario/schemas.js";
import { resource, schema, story, synthetic, tomap, unknown } from "../builders.js";
import { broken, judged, TERRAFORM, TOFU } from "../engines.js";

const twoNames = [{ config: { name: "a" } }, { config: { name: "b" } }];
const named = (options = {}) => story(schema({ name: "string" }, options), ...twoNames);
const panics = story(
  schema({ input: "dynamic" }),
  ...[tomap({ k: "a", m: "a" }), tomap({ k: 1, m: 1 })].map((input) => ({
    config: { input },
    ignore: [["input", { key: "k" }]],
  })),
);
const invalid = story(schema({ name: "string" }), { config: { name: "a" } }, { config: { name: ["a", "list"] } });

describe("a batch", () => {
  it.each([TOFU, TERRAFORM])(
    "on %s keeps every verdict beside panics, plan errors and apply errors",
    async (engine) => {
      const needless = named({ fault: "always-replaces" });
      const inconsistent = named({ fault: "apply-alters-strings" });
      const verdicts = await judged(
        engine,
        named(),
        panics,
        needless,
        invalid,
        inconsistent,
        panics,
        needless,
        named(),
      );
      expect(verdicts.map(broken)).toEqual([
        [],
        ["no-crash"],
        ["matches-oracle"],
        ["accepts-valid"],
        ["plan-equals-apply"],
        ["no-crash"],
        ["matches-oracle"],
        [],
      ]);
      expect(verdicts[7].unspecified).toHaveLength(2);
    },
  );

  it("lets no case wait for a mate whose destroy fails", async () => {
    const replaced = schema({ name: { type: "string", forcesReplace: true } });
    const turnsUnknown = (events?) => story(replaced, twoNames[0], { config: { name: unknown("b") }, events });
    const verdicts = await judged(TOFU, turnsUnknown([{ kind: "fail" }]), turnsUnknown(), turnsUnknown());
    expect(verdicts.map(broken)).toEqual([[], [], []]);
  });

  it("leaves the shared upstream resource out of the state of a case that has its own", async () => {
    const thing = schema({ name: "string" });
    const shares = story(thing, { config: { name: unknown("a") } });
    const outlasts = story(thing, twoNames[0], { ...twoNames[1], events: [{ kind: "fail" }] });
    expect((await judged(TOFU, shares, outlasts)).map(broken)).toEqual([[], []]);
  });

  it("keeps its verdicts where Terraform's state is behind a server, and after that", async () => {
    const many = Array.from({ length: 40 }, () => named());
    const verdicts = await judged(TERRAFORM, named({ fault: "remote-alters-strings" }), panics, ...many);
    expect(verdicts.map(broken)).toEqual([["idempotent"], ["no-crash"], ...many.map(() => [])]);
  });

  it("gives generated scenarios the verdicts that they get alone", async () => {
    const features = selectFeatures(["all"], { product: "tofu", version: "1.11.5" });
    const generated = Array.from({ length: 6 }, (_, n) => generateCase("mates", n * 50, features)[0]);
    const scenarios = [...generated, panics, named({ fault: "remote-alters-strings" })];
    const outline = (verdict) => [broken(verdict), verdict.applied, verdict.unspecified];
    const alone = [];
    for (const scenario of scenarios) alone.push(...(await judged(TOFU, scenario)));
    expect(alone.flatMap(broken)).toEqual(expect.arrayContaining(["no-crash", "idempotent"]));
    expect((await judged(TOFU, ...scenarios)).map(outline)).toEqual(alone.map(outline));
  });
});

it("keeps create_before_destroy from reaching the resources that a batch shares", () => {
  const withOptions = (options) => synthetic({}, { mode: "normal", resources: [resource("a", {}, options)] });
  expect([{}, { createBeforeDestroy: true }].map((options) => sharesUpstream(withOptions(options)))).toEqual([
    true,
    false,
  ]);
});
