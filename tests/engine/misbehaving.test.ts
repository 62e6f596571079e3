import { readFileSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { DEFAULT_TIMEOUT_MS } from "../../engine/batch/workspace-pool.js";
import { run } from "../../index.js";
import { syntheticTarget } from "../../targets/synthetic/target.js";
import { judgeAlone } from "../../targets/target.js";
import { Minimiser } from "../../triage/shrink/minimise.js";
import { schema, story } from "../builders.js";
import { broken, withPool } from "../engines.js";
import { scratch } from "../scratch.js";
import { expectEnded, fakeEngine, hanging, wrappedEngine } from "./machine.js";

const named = (name, options) => story(schema({ name: "string" }, options), { config: { name } });
const alone = (engine, options) => withPool(engine, (pool) => judgeAlone(syntheticTarget(pool), named("a")), options);

const PLAN = '"format_version": "1.2", "planned_values": {}';
const showing = (json) => `[ "$1" != show ] || echo '${json}'`;
const leaving = (state) => `${showing(`{${PLAN}}`)}; [ "$1" != apply ] || echo '${state}' >terraform.tfstate`;

/** The clock stands still, but for `ms` that pass each time an engine begins to hang. Gives the file for `hanging`. */
function skippingHangs(ms) {
  const ids = join(scratch(), "ids");
  writeFileSync(ids, "");
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const watcher = watch(ids, () => vi.advanceTimersByTime(ms + 1));
  onTestFinished(() => {
    watcher.close();
    vi.useRealTimers();
  });
  return ids;
}

describe("an engine that", () => {
  it("hangs on one scenario is ended with its children, and the batch mates keep their verdicts", async () => {
    const ids = skippingHangs(DEFAULT_TIMEOUT_MS);
    const engine = await wrappedEngine(`if grep -q stuck ./*.tf; then ${hanging(ids)}; fi`);
    const batch = [named("a"), named("stuck"), named("c", { fault: "apply-alters-strings" })];
    const judged = await withPool(engine, (pool) => syntheticTarget(pool).judge(batch));
    expect(judged.map(broken)).toEqual([[], ["no-crash"], expect.arrayContaining(["plan-equals-apply"])]);
    expect(judged[1].violations).toMatchObject([{ symptom: "plan does not end" }]);
    vi.useRealTimers();
    await expectEnded(ids);
  });

  it("hangs in a batch that is cut short ends the run with a message", async () => {
    const ids = skippingHangs(DEFAULT_TIMEOUT_MS);
    const narrowing = join(scratch(), "narrowing");
    writeFileSync(narrowing, "");
    const controller = new AbortController();
    const watcher = watch(narrowing, () => {
      vi.useRealTimers();
      controller.abort();
    });
    onTestFinished(() => watcher.close());
    const engine = fakeEngine(`if [ -s '${ids}' ]; then ${hanging(narrowing)}; else ${hanging(ids)}; fi`);
    const judging = withPool(engine, (pool) =>
      syntheticTarget(pool).judge([named("a"), named("b")], { signal: controller.signal }),
    );
    await expect(judging).rejects.toThrow("hung in a batch");
  });

  it("leaves a process of another group holding its output is not waited for", async () => {
    const ids = join(scratch(), "ids");
    const leave = `console.log(require("child_process").spawn("sleep", ["600"], { detached: true, stdio: [0, 2, 2] }).pid); process.exit()`;
    onTestFinished(() => void process.kill(Number(readFileSync(ids, "utf8"))));
    const engine = fakeEngine(`'${process.execPath}' -e '${leave}' >'${ids}'; exit 7`);
    await expect(alone(engine)).rejects.toThrow("exited with 7");
  });

  it("has come to refuse everything ends the run with a message", async () => {
    const engines = [fakeEngine("echo 'Error: too many open files' >&2; exit 1")];
    await expect(run({ engines, cases: 10, corpus: scratch() })).rejects.toThrow(
      "refuses even an empty configuration: Error: too many open files",
    );
  });

  it("hangs is given a fortieth of the timeout when we are hasty", async () => {
    const engine = fakeEngine(hanging(skippingHangs(DEFAULT_TIMEOUT_MS / 40)));
    const judged = await withPool(engine, (pool) => judgeAlone(syntheticTarget(pool), named("a"), { hasty: true }));
    expect(broken(judged)).toEqual(["no-crash"]);
  });

  it("hangs gets the whole timeout only to confirm what was shrunk", async () => {
    const violation = {
      property: "no-crash",
      code: "hangs",
      about: "plan",
      symptom: "plan does not end",
      step: 0,
      expected: "",
      observed: "",
    };
    const judge = vi.fn(async (all) => all.map((scenario) => ({ scenario, violations: [violation], outputs: [] })));
    const minimiser = new Minimiser(
      { judge, batchSize: () => 100, objection: () => undefined },
      () => ({}),
      () => false,
    );
    await minimiser.minimise({ scenario: named("stuck"), violation, root: violation });
    expect(judge.mock.calls.length).toBeGreaterThan(2);
    expect(judge.mock.calls.filter(([, { hasty }]) => !hasty)).toHaveLength(2);
  });

  it("is killed once gets its batch again", async () => {
    const mark = join(scratch(), "killed");
    const engine = await wrappedEngine(`if [ "$1" = apply ] && mkdir '${mark}'; then "$real" "$@"; kill -9 $$; fi`);
    const judged = await withPool(engine, (pool) => syntheticTarget(pool).judge([named("a"), named("b")]));
    expect(judged.map(broken)).toEqual([[], []]);
  });

  it("is always killed gets one more try for a single scenario", async () => {
    const log = join(scratch(), "log");
    await expect(alone(fakeEngine(`echo "$1" >>'${log}'; kill -9 $$`))).rejects.toThrow("killed by SIGKILL");
    expect(readFileSync(log, "utf8")).toBe("plan\nplan\n");
  });

  it.each([
    ["fails without a word", "exit 7", "plan exited with 7 and no error message"],
    ["is taken away", 'rm "$0"', "did not finish `show`: spawn"],
    ["is killed inside its wrapper", "sh -c 'kill -9 $$'; exit", "killed by SIGKILL"],
    ["prints garbage", "echo garbage", "show -json printed something other than a plan"],
    ["prints nothing", "true", "other than a plan"],
    ...["{}", "[]", "null", "42"].map((json) => [`shows ${json}`, showing(json), "other than a plan"]),
    ["shows changes that are no list", showing(`{${PLAN}, "resource_changes": 5}`), "plan that can't be read"],
    ["shows a change of no shape", showing(`{${PLAN}, "resource_changes": [{}]}`), "plan that can't be read"],
    ...["garbage", "", "{}", "null", '{"resources": [null]}', '{"resources": [{}]}'].map((state) => [
      `leaves the state '${state}'`,
      leaving(state),
      "state that can't be read",
    ]),
    ["prints without end", "trap '' PIPE; yes; sleep 600", "printed over 128 MiB in `plan`"],
    [
      "finds the disk full",
      "echo 'Error: write x: no space left\non device' >&2; exit 1",
      "can't write to the scratch",
    ],
    ["finds the disk read-only", "echo 'Error: open x: read-only file system' >&2; exit 1", "TMPDIR says where"],
  ])("%s ends the run with a message, never with a pass", async (_, what, message) => {
    await expect(alone(fakeEngine(what), { timeoutMs: 600_000 })).rejects.toMatchObject({
      name: "EnvironmentError",
      message: expect.stringContaining(message),
    });
  });

  it("shows a well-formed plan of nothing gives a finding", async () => {
    expect(broken(await alone(fakeEngine(showing(`{${PLAN}}`))))).toContain("matches-oracle");
  });
});
