import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { loadHints } from "../../hints/load.js";
import { planfuzz } from "../cli/planfuzz.js";
import { providerTarget } from "../hints/providers.js";
import { scratch } from "../scratch.js";

it("hints init writes a file that loads, and never overwrites one", async () => {
  const dir = scratch();
  const file = join(dir, "hints.json");
  const flags = ["--provider", "random@3.9.0", "--engine", "tofu@1.11.5", "--out", "hints.json", "--resource"];
  expect(await planfuzz(dir, "hints", "init", ...flags, "random_pet")).toMatchObject({ exitCode: 0 });
  expect((await loadHints(file, { ...providerTarget("random"), provider: "acme/other" })).types).toEqual([
    "random_pet",
  ]);

  const again = await planfuzz(dir, "hints", "init", ...flags, "random_id");
  expect(again).toMatchObject({ exitCode: 2, stderr: "planfuzz: hints.json exists already" });
  expect(readFileSync(file, "utf8")).toContain('"separator"');
});
