import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { replayFiles } from "../../campaign/replay.js";
import { run } from "../../campaign/run.js";
import { formatDefect } from "../../corpus/format.js";
import { readDefects } from "../../corpus/store.js";
import { locateProviders } from "../../engine/install/providers.js";
import { providerOf } from "../../model/findings/finding.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { scratch } from "../scratch.js";

const NOBODY = 65534;
const dir = mkdtempSync(join(tmpdir(), "planfuzz-postgres-"));
const bin = execFileSync("pg_config", ["--bindir"], { encoding: "utf8" }).trim();
// The server refuses to run as root.
const asOwner = { cwd: dir, ...(process.getuid() === 0 && { uid: NOBODY, gid: NOBODY }) };
const postgres = (command, ...args) => execFileSync(join(bin, command), args, { ...asOwner, encoding: "utf8" });
let port = 0;

beforeAll(async () => {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  port = probe.address().port;
  await once(probe.close(), "close");
  chmodSync(dir, 0o777);
  postgres("initdb", "--pgdata=data", "--username=postgres", "--auth=trust", "--no-sync");
  postgres("pg_ctl", "start", "--pgdata=data", "--log=log", "--options", `-p ${port} -h 127.0.0.1 -k ${dir} -F`);
});

afterAll(() => {
  postgres("pg_ctl", "stop", "--pgdata=data", "--mode=immediate");
  rmSync(dir, { recursive: true });
});

async function optionsFor(more) {
  const [{ path }] = await locateProviders(["postgresql@1.26.0"]);
  const provider = { host: "127.0.0.1", port, username: "postgres", sslmode: "disable" };
  const hints = join(folderOf({ "hints.json": JSON.stringify({ format: 1, provider }) }), "hints.json");
  return {
    engines: [TOFU],
    providers: [`cyrilgdn/postgresql=${path}`],
    allowReal: true,
    hints,
    corpus: scratch(),
    ...more,
  };
}

it("learns which objects need which with no hints, finds a real defect, and leaves nothing behind", async () => {
  const options = await optionsFor({ fresh: true });
  const resources = ["postgresql_role", "postgresql_grant_role", "postgresql_physical_replication_slot"];
  const { cases, findings, warnings } = await run({ ...options, resources, seed: "a", cases: 12, jobs: 2 });
  expect(warnings?.filter((one) => one.includes("could be created")) ?? []).toEqual([]);
  expect(cases.checked).toBeGreaterThan(cases.rejected);
  expect(findings.length).toBeGreaterThan(0);
  const { file } = findings.find((one) => one.file);
  expect((await replayFiles(file, options)).replayed).toMatchObject([{ outcome: "violated" }]);
  const query = "select rolname from pg_roles where rolname like '%pf%'";
  expect(postgres("psql", "-h", dir, "-p", String(port), "-U", "postgres", "-Atc", query)).toBe("");
});

const shipped = (await readDefects(join(PACKAGE_ROOT, "corpus", "cases"))).filter(
  ({ defect }) => providerOf(defect) === "cyrilgdn/postgresql",
);

it("shows each defect that is shipped for it", async () => {
  const copies = folderOf(Object.fromEntries(shipped.map(({ defect }) => [`${defect.id}.json`, formatDefect(defect)])));
  const { replayed } = await replayFiles(copies, await optionsFor());
  expect(shipped).not.toEqual([]);
  expect(replayed.map(({ outcome }) => outcome)).toEqual(shipped.map(() => "violated"));
});

it("does not replay a file whose object has a name that the server may use", async () => {
  const { defect } = shipped.find(({ defect }) => defect.id === "no-crash-76cf2a0d");
  const text = formatDefect(defect).replaceAll(/,\s*"unique": true/g, "");
  await expect(replayFiles(folderOf({ [`${defect.id}.json`]: text }), await optionsFor())).rejects.toThrow(
    "no unique postgresql_role.name",
  );
});
