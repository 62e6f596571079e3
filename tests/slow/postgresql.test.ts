import { execFileSync } from "node:child_process";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { replayFiles } from "../../campaign/replay.js";
import { run } from "../../campaign/run.js";
import { formatDefect } from "../../corpus/format.js";
import { folderOf } from "../folder.js";
import { freePort, optionsFor, shippedFor, showing } from "./real-servers.js";

const NOBODY = 65534;
const dir = mkdtempSync(join(tmpdir(), "planfuzz-postgres-"));
const bin = execFileSync("pg_config", ["--bindir"], { encoding: "utf8" }).trim();
// The server refuses to run as root.
const asOwner = { cwd: dir, ...(process.getuid() === 0 && { uid: NOBODY, gid: NOBODY }) };
const postgres = (command, ...args) => execFileSync(join(bin, command), args, { ...asOwner, encoding: "utf8" });
let port = 0;

beforeAll(async () => {
  port = await freePort();
  chmodSync(dir, 0o777);
  postgres("initdb", "--pgdata=data", "--username=postgres", "--auth=trust", "--no-sync");
  postgres("pg_ctl", "start", "--pgdata=data", "--log=log", "--options", `-p ${port} -h 127.0.0.1 -k ${dir} -F`);
});

afterAll(() => {
  postgres("pg_ctl", "stop", "--pgdata=data", "--mode=immediate");
  rmSync(dir, { recursive: true });
});

const SOURCE = "cyrilgdn/postgresql";
const onServer = () =>
  optionsFor(SOURCE, "1.26.0", { host: "127.0.0.1", port, username: "postgres", sslmode: "disable" });

it("learns which objects need which with no hints, finds a real defect, and leaves nothing behind", async () => {
  const options = { ...(await onServer()), fresh: true };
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

const shipped = await shippedFor(SOURCE);

it("shows each defect that is shipped for it", async () => {
  expect(shipped).not.toEqual([]);
  expect(await showing(shipped, await onServer())).toEqual(shipped.map(({ id }) => id));
});

it("does not replay a file whose object has a name that the server may use", async () => {
  const defect = shipped.find(({ id }) => id === "no-crash-76cf2a0d");
  const text = formatDefect(defect).replaceAll(/,\s*"unique": true/g, "");
  await expect(replayFiles(folderOf({ [`${defect.id}.json`]: text }), await onServer())).rejects.toThrow(
    "no unique postgresql_role.name",
  );
});
