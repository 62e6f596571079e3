import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, it, onTestFinished } from "vitest";
import { folderOf } from "../../folder.js";
import { freePort, optionsFor, shippedFor, showing } from "../real-servers.js";

// These need `vault`, `consul` and BIND's `named` on PATH. Each is told to contact no other host.

const TOKEN = "planfuzz-test";

/** Runs a server until the test ends. */
async function serve(command, args, ready, files = {}) {
  const server = spawn(command, args, { cwd: folderOf(files) });
  await once(server, "spawn");
  onTestFinished(() => server.kill("SIGKILL"));
  let log = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (text) => (log += text));
  await expect.poll(() => log, { timeout: 60_000 }).toMatch(ready);
}

async function vault(port) {
  const flags = ["-dev", "-dev-no-store-token", `-dev-root-token-id=${TOKEN}`, `-dev-listen-address=127.0.0.1:${port}`];
  await serve("vault", ["server", ...flags], /Root Token/);
  return { address: `http://127.0.0.1:${port}`, token: TOKEN, skip_child_token: true };
}

async function consul(port) {
  const settings = {
    disable_update_check: true,
    ports: { http: port, serf_lan: await freePort(), server: await freePort(), dns: -1, grpc: -1, serf_wan: -1 },
    acl: { enabled: true, default_policy: "deny", tokens: { master: TOKEN, agent: TOKEN } },
  };
  const flags = ["-dev", "-bind=127.0.0.1", "-client=127.0.0.1", "-config-file=consul.json"];
  await serve("consul", ["agent", ...flags], /Synced node info/, { "consul.json": JSON.stringify(settings) });
  return { address: `127.0.0.1:${port}`, token: TOKEN };
}

async function named(port) {
  await serve("named", ["-g", "-c", "named.conf"], / running$/m, {
    "named.conf": `
      options {
        pid-file none; session-keyfile none; listen-on port ${port} { 127.0.0.1; }; listen-on-v6 { none; };
        recursion no; notify no; dnssec-validation no;
      };
      controls { };
      zone "example.com" { type primary; file "zone"; allow-update { 127.0.0.1; }; };`,
    zone: "$TTL 60\n@ SOA ns host 1 60 60 60 60\n@ NS ns\nns A 127.0.0.1\n",
  });
  return { update: [{ server: "127.0.0.1", port }] };
}

it.each([
  ["hashicorp/vault", "5.9.0", vault],
  ["hashicorp/consul", "2.23.0", consul],
  ["hashicorp/dns", "3.5.0", named],
])("shows each defect that is shipped for %s", async (source, version, start) => {
  const shipped = await shippedFor(source);
  const options = await optionsFor(source, version, await start(await freePort()));
  expect(shipped).not.toEqual([]);
  expect(await showing(shipped, options)).toEqual(shipped.map(({ id }) => id));
});
