import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { EnvironmentError } from "../../support/errors.js";
import { WorkerPool } from "../../targets/synthetic/worker-pool.js";
import { schema, story } from "../builders.js";
import { fakeEngine } from "../engine/machine.js";
import { broken, TOFU, withPool } from "../engines.js";
import { scratch } from "../scratch.js";

const faulty = story(schema({ name: "string" }, { fault: "remote-alters-strings" }), { config: { name: "a" } });
const onThread = (engine, options) =>
  withPool(engine, (pool) => new WorkerPool(pool).judge([faulty], options), { jobs: 4 });

it("judges a batch on another thread", async () => {
  expect((await onThread(TOFU)).map(broken)).toEqual([["idempotent"]]);
});

it("keeps the kind of an error that is the machine's", async () => {
  await expect(onThread(fakeEngine("exit 7"))).rejects.toThrow(EnvironmentError);
});

it("ends a batch that is aborted", async () => {
  const started = join(scratch(), "started");
  const controller = new AbortController();
  const judging = onThread(fakeEngine(`touch '${started}'; exec sleep 600`), { signal: controller.signal });
  await expect.poll(() => existsSync(started), { timeout: 60_000 }).toBe(true);
  controller.abort(new Error("enough"));
  await expect(judging).rejects.toThrow("enough");
});
