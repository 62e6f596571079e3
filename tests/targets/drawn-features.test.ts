import { expect, it, onTestFinished, vi } from "vitest";
import { locateProviders } from "../../engine/install/providers.js";
import { Random } from "../../generators/random.js";
import { openTarget } from "../../targets/pick.js";
import { TOFU, withPool } from "../engines.js";
import { folderOf } from "../folder.js";
import { ALL_FEATURES } from "../hints/cloud.js";

/** The features that a target says it draws, and those that its generator asks about. */
async function featuresOf(specs, options) {
  const providers = await locateProviders(specs);
  const target = await withPool(TOFU, (pool) => openTarget(pool, providers, options));
  const has = vi.spyOn(Random.prototype, "has");
  onTestFinished(() => has.mockRestore());
  for (let number = 0; number < 100; number++) target.generate("s", number, ALL_FEATURES);
  return { said: target.features.toSorted(), asked: [...new Set(has.mock.calls.flat())].sort() };
}

it("lists the features that a module's cases are drawn with", async () => {
  const module = folderOf({ "main.tf": 'variable "a" { type = list(string) }\nvariable "b" { type = number }' });
  const { said, asked } = await featuresOf([], { module });
  expect(asked).toEqual(said);
});

it("lists the features that a provider's cases are drawn with", async () => {
  const { said, asked } = await featuresOf(["random@3.9.0"], {});
  // This provider has neither blocks nor write-only attributes.
  expect(said.filter((name) => !["dynamic-blocks", "write-only"].includes(name))).toEqual(asked);
});
