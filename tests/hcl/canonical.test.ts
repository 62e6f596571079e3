import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { functionsOf } from "../../engine/process/functions.js";
import { selectFeatures } from "../../features/features.js";
import { generateCase } from "../../generators/synthetic/scenario.js";
import { textOfLines, writeStep } from "../../hcl/write/step.js";
import { TOFU, withPool } from "../engines.js";
import { pathOf } from "../export/exporting.js";
import { scratch } from "../scratch.js";

/** `fmt` makes these harder to read: `"a" [0]` and `"${- 1}"`. */
const SPOILT_BY_FMT = /[^ ([]"\[|\$\{-/;

it("writes what `fmt` leaves as it is", async () => {
  const features = selectFeatures(["all"], { product: "tofu", version: "1.11.5" });
  const functions = await withPool(TOFU, (pool) => pool.use(functionsOf));
  const modules = Array.from({ length: 300 }, (_, number) => generateCase("s", number, features, functions))
    .flat()
    .flatMap((scenario) => scenario.steps.flatMap((_, step) => writeStep(scenario, step)))
    .map(({ lines }) => textOfLines(lines))
    .filter((text) => !SPOILT_BY_FMT.test(text));
  expect(modules.length).toBeGreaterThan(1000);
  const dir = scratch();
  for (const [at, text] of modules.entries()) writeFileSync(join(dir, `${at}.tf`), text);
  const options = { env: { CHECKPOINT_DISABLE: "1" }, reject: false };
  expect(await execa(await pathOf(TOFU), ["fmt", "-check", "-diff", dir], options)).toMatchObject({
    stdout: "",
    exitCode: 0,
  });
});
