import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { replayFiles } from "../../campaign/replay.js";
import { formatDefect } from "../../corpus/format.js";
import { readDefects } from "../../corpus/store.js";
import { locateProviders, nameOf } from "../../engine/install/providers.js";
import { providerOf } from "../../model/findings/finding.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { scratch } from "../scratch.js";

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** The options of a run on a provider's release, with these settings and no other hint. */
export async function optionsFor(source, version, provider) {
  const [{ path }] = await locateProviders([`${nameOf(source)}@${version}`]);
  const hints = join(folderOf({ "hints.json": JSON.stringify({ format: 1, provider }) }), "hints.json");
  return { engines: [TOFU], providers: [`${source}=${path}`], allowReal: true, hints, corpus: scratch() };
}

export async function shippedFor(source) {
  const all = await readDefects(join(PACKAGE_ROOT, "corpus", "cases"));
  return all.map(({ defect }) => defect).filter((defect) => providerOf(defect) === source);
}

/** The ids of those that show. */
export async function showing(defects, options) {
  const copies = folderOf(Object.fromEntries(defects.map((defect) => [`${defect.id}.json`, formatDefect(defect)])));
  const { replayed } = await replayFiles(copies, options);
  return replayed.filter(({ outcome }) => outcome === "violated").map(({ id }) => id);
}
