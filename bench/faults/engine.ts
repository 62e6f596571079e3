import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import bigJson from "json-bigint";
import { FAULTS, type StoredInstance } from "./catalogue.js";

// A real engine with one fault: `engine.js FAULT ENGINE ARGUMENT...`. It needs the state to be in its usual file.

const JSONbig = bigJson({ protoAction: "preserve", constructorAction: "preserve" });
const STATE = "terraform.tfstate";

const [name = "", real = "", ...args] = process.argv.slice(2);
const { config, heeds = () => true, object, text: inText, json: inJson, progress } = FAULTS[name] ?? {};

const files = config ? readdirSync(".", { recursive: true, encoding: "utf8" }) : [];
const originals = files
  .filter((file) => file.endsWith(".tf"))
  .map((file) => ({ file, text: readFileSync(file, "utf8") }));
for (const { file, text } of originals) writeFileSync(file, config?.(text) ?? text);
const { status, stdout } = spawnSync(real, args.filter(heeds), {
  stdio: ["inherit", "pipe", "inherit"],
  encoding: "utf8",
  maxBuffer: Number.POSITIVE_INFINITY,
});
const edit = { plan: inText, show: args.includes("-json") ? inJson : inText, apply: progress }[args[0] ?? ""];
process.stdout.write(edit?.(stdout) ?? stdout);
for (const { file, text } of originals) writeFileSync(file, text);

if (object && args[0] === "apply" && existsSync(STATE)) {
  const state: { resources: { instances: StoredInstance[] }[] } = JSONbig.parse(readFileSync(STATE, "utf8"));
  for (const resource of state.resources)
    resource.instances = resource.instances.map(object).filter((one) => one !== undefined);
  writeFileSync(STATE, JSONbig.stringify(state));
}
process.exitCode = status ?? 1;
