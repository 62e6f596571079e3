import { expect, it, vi } from "vitest";
import { judgeSettingApart } from "../../campaign/scheduling/set-apart.js";
import { schema, story } from "../builders.js";

it("runs alone what is known to kill the provider, and keeps the order of the cases", async () => {
  const thing = schema({ size: "number" }, { real: "cloud_thing" });
  const scenarios = [-1, 1, -2, 2].map((size) => ({
    ...story(thing, { config: { size } }),
    kind: "provider",
    provider: "a/cloud",
  }));
  const judge = vi.fn(async (all) => all.map((scenario) => ({ scenario })));
  const needs = ["at cloud_thing", "cloud_thing.size is negative"];
  const known = [{ property: "no-crash", code: "provider-dies", needs }];
  const judged = await judgeSettingApart({ provider: {}, judge }, scenarios, known, {});
  expect(judged.map(({ scenario }) => scenario)).toEqual(scenarios);
  expect(judge.mock.calls.map(([batch]) => batch.map((one) => scenarios.indexOf(one)))).toEqual([[1, 3], [0], [2]]);
});
