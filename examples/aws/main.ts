// Runs planfuzz with the real AWS provider against moto, an emulator on loopback. See docs/aws.md.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { EXIT } from "../../cli/exit-code.js";
import { interruption } from "../../cli/perform.js";
import { InputError, messageOf } from "../../model/errors.js";
import { PACKAGE_ROOT } from "../../model/package.js";
import { confinedTo, withMoto } from "./moto.js";

const PROVIDER = "aws@6.46.0";
const DEMONSTRATION = ["check", join(PACKAGE_ROOT, "examples", "aws", "volume-tags")];
/** Those that the shipped hints use. Older providers don't read AWS_ENDPOINT_URL. */
const SERVICES = ["cloudwatchlogs", "ec2", "iam", "kms", "s3", "s3control", "sns", "sqs", "ssm", "sts"];

/** A hints file that only configures the provider. It lies over the shipped one. */
function hintsFor(url: string): object {
  const provider = {
    region: "us-east-1",
    max_retries: 1,
    skip_credentials_validation: true,
    skip_metadata_api_check: true,
    skip_requesting_account_id: true,
    endpoints: Object.fromEntries(SERVICES.map((service) => [service, url])),
  };
  return { format: 1, provider };
}

async function main(args: readonly string[]): Promise<number> {
  const has = (flag: string): boolean => args.some((arg) => arg.split("=")[0] === flag);
  if (!["check", "run", "replay"].includes(args[0] ?? "")) throw new InputError("the command is check, run or replay");
  const unsafe = ["--hints", "--pass-env"].find(has);
  if (unsafe) throw new InputError(`${unsafe} could lead the provider away from moto, so this example sets it itself`);

  const scratch = mkdtempSync(join(tmpdir(), "planfuzz-aws-"));
  process.once("exit", () => rmSync(scratch, { recursive: true, force: true }));
  const signal = interruption();
  return withMoto(signal, async (url) => {
    const hints = join(scratch, "hints.json");
    writeFileSync(hints, JSON.stringify(hintsFor(url)));
    const env = { ...confinedTo(url), TF_VAR_moto: url };
    const flags = [
      "--allow-real",
      ...Object.keys(env).flatMap((name) => ["--pass-env", name]),
      ...(has("--provider") ? [] : ["--provider", PROVIDER]),
      ...(args[0] === "check" || has("--module") ? [] : ["--hints", hints]),
    ];
    // An interrupted planfuzz takes the time that it needs to destroy its objects.
    const patiently = { cancelSignal: signal, forceKillAfterDelay: false } as const;
    const planfuzz = [join(PACKAGE_ROOT, "dist", "cli", "main.js"), ...args, ...flags];
    const { exitCode } = await execa(process.execPath, planfuzz, {
      ...patiently,
      env,
      stdio: "inherit",
      reject: false,
    });
    return exitCode ?? EXIT.broken;
  });
}

process.exitCode = await main(process.argv.length > 2 ? process.argv.slice(2) : DEMONSTRATION).catch((error) => {
  process.stderr.write(`planfuzz: ${messageOf(error)}\n`);
  return error instanceof InputError ? EXIT.usage : EXIT.broken;
});
