import { expect, it } from "vitest";
import { Singletons } from "../../targets/provider/singletons.js";
import { schema, story, valueFor } from "../builders.js";

const named = (name) => story(schema({ name: "string" }, { real: "vault_cors" }), { config: { name } });
const unique = () => {
  const scenario = named("a");
  scenario.steps[0].resources[0].config.entries.name.unique = true;
  return scenario;
};
const created = (id) => ({
  steps: [
    {
      apply: { after: { objects: [{ type: "vault_cors", address: "a", value: valueFor("dynamic", { id }) }] } },
      plan: { changes: [{ address: "a", after: valueFor("dynamic", {}) }] },
    },
  ],
});

it("runs the cases of a type with no name of ours one at a time, until the server gives two ids", async () => {
  const singletons = new Singletons();
  const batches = async () => {
    const sizes = [];
    await singletons.judge([named("a"), unique(), named("b"), unique()], async (some) => {
      sizes.push(some.length);
      return some.map((scenario) => ({ scenario }));
    });
    return sizes;
  };
  for (const id of ["config/cors", "config/cors"]) singletons.note(created(id));
  expect(await batches()).toEqual([1, 1, 2]);
  singletons.note(created("config/other"));
  expect(await batches()).toEqual([4]);
});
