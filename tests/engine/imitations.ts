import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { locateEngines } from "../../engine/install/locate.js";
import { scratch } from "../scratch.js";

/** A Node script that runs `binary`, an expression, and then `after` with its `args`, `stdout`, `stderr` and `status`. */
function nodeWrapper(path, binary, after) {
  const text = `#!/usr/bin/env node
    const fs = require("node:fs");
    const args = process.argv.slice(2);
    const options = { encoding: "utf8", stdio: ["ignore", "pipe", "pipe"], maxBuffer: 2 ** 28 };
    let { stdout, stderr, status, error } = require("node:child_process").spawnSync(${binary}, args, options);
    if (error) throw error;
    ${after}
    process.stdout.write(stdout);
    process.stderr.write(stderr);
    process.exitCode = status;`;
  writeFileSync(path, text, { mode: 0o755 });
  return path;
}

/**
 * The folder that the action setup-terraform or setup-opentofu leaves: the binary under another name, and in its place a
 * script that finds it by a variable, gives it no input, prints commands for the runner, and exits with only 0 or 1.
 */
export async function setUpByAction(engine) {
  const [{ path, release }] = await locateEngines([engine]);
  const [dir, variable] = [scratch(), `${release.product.toUpperCase()}_CLI_PATH`];
  symlinkSync(path, join(dir, `${release.product}-bin`));
  const wrapper = nodeWrapper(
    join(dir, release.product),
    `process.env.${variable} + "/${release.product}-bin"`,
    `stdout += "\\n::set-output name=exitcode::" + status + "\\n";
    status = status === 0 || status === 2 ? 0 : 1;`,
  );
  return { dir, variable, wrapper };
}

/**
 * A real engine whose answers are edited. Each edit is a function that uses nothing outside itself: `plan`, `schemas`
 * and `state` change that JSON in place. `version` is what it claims to be.
 */
export async function editedEngine(engine, { plan, schemas, state, version }) {
  const [{ path, release }] = await locateEngines([engine]);
  return nodeWrapper(
    join(scratch(), release.product),
    JSON.stringify(path),
    `const edited = (text, edit) => {
      const json = JSON.parse(text);
      edit?.(json);
      return JSON.stringify(json);
    };
    const file = "terraform.tfstate";
    if (args[0] === "version") stdout = stdout.replace("${release.version}", "${version ?? release.version}");
    if (args[0] === "show" && args.includes("-json")) stdout = edited(stdout, ${plan});
    if (args[0] === "providers") stdout = edited(stdout, ${schemas});
    if (args[0] === "apply") fs.writeFileSync(file, edited(fs.readFileSync(file, "utf8"), ${state}));`,
  );
}
