import { join } from "node:path";
import { execa } from "execa";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { locateEngines } from "../../engine/install/locate.js";
import { schema, story } from "../builders.js";
import { setUpByAction } from "../engine/imitations.js";
import { script, wrappedEngine } from "../engine/machine.js";
import { broken, judged, TERRAFORM, TOFU } from "../engines.js";
import { exported } from "../export/exporting.js";
import { scratch } from "../scratch.js";

afterEach(() => vi.unstubAllEnvs());

const named = (options) => story(schema({ name: "string" }, options), { config: { name: "a" } });
const [SETTLES, NEVER_SETTLES] = [named(), named({ fault: "remote-alters-strings" })];

describe.each([TOFU, TERRAFORM])("%s as its setup action leaves it", (engine) => {
  it("is found on PATH, and its second plan is read", async () => {
    const { dir, variable } = await setUpByAction(engine);
    vi.stubEnv("PATH", `${dir}:${process.env.PATH}`);
    vi.stubEnv(variable, dir);
    expect((await judged(engine.split("@")[0], SETTLES, NEVER_SETTLES)).map(broken)).toEqual([[], ["idempotent"]]);
  });

  it("works without the action's variable", async () => {
    const { wrapper, variable } = await setUpByAction(engine);
    vi.stubEnv(variable, undefined);
    expect(await locateEngines([wrapper])).toMatchObject([{ path: `${wrapper}-bin` }]);
  });
});

it("runs an exported script on a setup action's wrapper", async () => {
  const { dir, variable, wrapper } = await setUpByAction(TOFU);
  const folder = await exported("ignored-never-diffed-7623a211", "--engine", TOFU);
  const run = await execa("sh", [join(folder.dir, "reproduce.sh"), wrapper], {
    env: { [variable]: dir },
    reject: false,
  });
  expect(run.exitCode).toBe(1);
});

it("does not go around a script of the user's own", async () => {
  const dir = scratch();
  script("tofu-bin", "echo OpenTofu v1.9.0", dir);
  const own = script("tofu", 'echo OpenTofu v1.9.1; : "$TOFU_CLI_PATH"', dir);
  expect(await locateEngines([own])).toMatchObject([{ path: own, release: { version: "1.9.1" } }]);
});

describe("behind a script that always exits with 0", () => {
  const flattening = () => wrappedEngine('"$real" "$@"; exit 0');

  it("a second plan that is not empty is a finding", async () => {
    expect((await judged(await flattening(), SETTLES, NEVER_SETTLES)).map(broken)).toEqual([[], ["idempotent"]]);
  });

  it("an error is still an error", async () => {
    const [verdict] = await judged(await flattening(), named({ fault: "apply-alters-strings" }));
    expect(broken(verdict)).toEqual(["plan-equals-apply"]);
  });
});

it("runs the binary behind a version manager's shim, which needs the user's environment", async () => {
  const [{ path, release }] = await locateEngines([TOFU]);
  const shim = script("tofu", '[ -n "$CHOSEN" ] || { echo "No version is set" >&2; exit 126; }\nexec "$CHOSEN" "$@"');
  vi.stubEnv("CHOSEN", path);
  onTestFinished(() => vi.unstubAllEnvs());
  expect(await locateEngines([shim])).toMatchObject([{ path, release, spec: shim }]);
  expect(await locateEngines([shim], undefined, undefined, ["CHOSEN"])).toMatchObject([{ path: shim, release }]);
});
