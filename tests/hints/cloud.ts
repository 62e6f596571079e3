import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { selectFeatures } from "../../features/features.js";
import { loadHints } from "../../hints/load.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { listOf, mapOf, schema } from "../builders.js";

// A made-up provider with what makes a big one hard. The example in docs/hints.md is written for it.

const required = (type) => ({ type, presence: "required" });
const body = (fields) => ({ kind: "object", fields });

export const CLOUD = {
  provider: "acme/cloud",
  settings: body({
    region: { type: "string" },
    proxy: { type: listOf(body({ url: required("string") })), syntax: "block" },
  }),
  schemas: {
    cloud_network: schema({ name: required("string"), cidr: required("string") }),
    cloud_subnet: schema({ network_id: required("string") }),
    cloud_server: schema({
      id: { type: "string", presence: "optional-computed" },
      name: required("string"),
      subnet_ids: { kind: "set", element: "string" },
      image: "string",
      snapshot: "string",
      policy: "string",
      count_min: "number",
      count_max: "number",
      tags: mapOf("string"),
      last_seen: { type: "string", presence: "computed" },
      disk: { type: listOf(body({ size: required("number") })), syntax: "block", minItems: 1, maxItems: 2 },
      timeouts: { type: body({ create: { type: "string" } }), syntax: "block" },
    }),
  },
};

export const ALL_FEATURES = selectFeatures(["all"], { product: "terraform", version: "1.15.5" });

export const EXAMPLE = /```jsonc\n(.*?)```/s.exec(readFileSync(join(PACKAGE_ROOT, "docs", "hints.md"), "utf8"))[1];

/** Loads text or bytes as they are, and an object as the sections of a file. */
export function load(content, target = CLOUD) {
  const dir = mkdtempSync(join(tmpdir(), "planfuzz-test-"));
  const file = join(dir, "hints.json");
  const isRaw = typeof content === "string" || Buffer.isBuffer(content);
  writeFileSync(file, isRaw ? content : JSON.stringify({ format: 1, ...content }));
  return loadHints(file, target).finally(() => rmSync(dir, { recursive: true }));
}

export const server = (hint, sections = {}) => ({ resources: { cloud_server: hint }, ...sections });
export const attribute = (name, hint, sections) => server({ properties: { [name]: hint } }, sections);
