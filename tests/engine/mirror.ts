import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { dirname } from "node:path";
import { zipSync } from "fflate";
import { onTestFinished, vi } from "vitest";
import { PLATFORM } from "../../engine/install/archive.js";
import { script } from "./machine.js";

/** What a mirror serves for a release, by path, as its vendor lays it out. The binary is a shell script. */
export function releaseFiles(product, version, body, archive = archiveOf(product, body)) {
  const [folder, extension] = product === "tofu" ? [`v${version}`, "tar.gz"] : [version, "zip"];
  const name = `${product}_${version}_${PLATFORM}.${extension}`;
  const sum = createHash("sha256").update(archive).digest("hex");
  const sums = `${"0".repeat(64)}  ${product}_${version}_solaris_amd64.${extension}\n${sum}  ${name}\n`;
  return { [`${folder}/${product}_${version}_SHA256SUMS`]: sums, [`${folder}/${name}`]: archive };
}

/** The same for a provider, whose zip has `binary` under a name with its version. */
export function providerFiles(name, version, binary) {
  const program = `terraform-provider-${name}`;
  const content = { "LICENSE.txt": Buffer.from("terms"), [`${program}_v${version}_x5`]: Buffer.from(binary) };
  const files = releaseFiles(program, version, "", zipSync(content, { level: 0 }));
  return Object.fromEntries(Object.entries(files).map(([path, file]) => [`${program}/${path}`, file]));
}

export function indexFile(product, versions) {
  if (product === "tofu")
    return { "api.json": JSON.stringify({ versions: versions.map((id) => ({ id, files: [] })) }) };
  const entries = versions.map((version) => [version, { name: product, version, builds: [] }]);
  return { "index.json": JSON.stringify({ name: product, versions: Object.fromEntries(entries) }) };
}

/** Serves files on loopback as the mirror of `terraform`, `tofu` or every `provider`. */
export async function serveMirror(product, files) {
  vi.stubEnv(`PLANFUZZ_${product.toUpperCase()}_MIRROR`, await serve(files));
  onTestFinished(() => vi.unstubAllEnvs());
}

/** On a machine of `machineWith`, turns this process's requests for what is below `base` to files on loopback. */
export async function serveInPlaceOf(base, files) {
  const [address, loopbackOnly] = [await serve(files), fetch];
  vi.stubGlobal("fetch", (url, options) => loopbackOnly(url.replace(`${base}/`, address), options));
}

/** A file may be a function that writes the response itself. */
async function serve(files) {
  const server = createServer(({ url }, response) => {
    const file = files[url.replace("/mirror/", "")];
    if (typeof file === "function") file(response);
    else response.writeHead(file === undefined ? 404 : 200).end(file);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/mirror/`;
}

function archiveOf(product, body) {
  if (product === "tofu") return execFileSync("tar", ["-czf", "-", "-C", dirname(script("tofu", body)), "tofu"]);
  return zipSync({ "LICENSE.txt": Buffer.from("terms"), terraform: Buffer.from(`#!/bin/sh\n${body}\n`) });
}
