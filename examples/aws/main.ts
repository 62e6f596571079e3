// Runs planfuzz with the real AWS provider against moto, an emulator on loopback. See docs/aws.md.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { EXIT } from "../../cli/exit-code.js";
import { complain } from "../../cli/output.js";
import { interruption } from "../../cli/perform.js";
import { locateEngines } from "../../engine/install/locate.js";
import { locateProviders } from "../../engine/install/providers.js";
import { InputError, messageOf } from "../../support/errors.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { confinedTo, withMoto } from "./moto.js";

const PROVIDER = "aws@6.46.0";
const DEMONSTRATION = ["check", join(PACKAGE_ROOT, "examples", "aws", "volume-tags")];
/** Those that the shipped hints use. Older providers don't read AWS_ENDPOINT_URL. */
const SERVICES = ["cloudwatchlogs", "ec2", "iam", "kms", "s3", "s3control", "sns", "sqs", "ssm", "sts"];

/** What moto gets wrong, and would pass for the provider's fault. */
const GAPS = {
  // It loses a user's tags in a renaming, and lacks a call that force_destroy makes.
  aws_iam_user: { properties: { tags: false, force_destroy: false } },
  // It drops the tags that a bucket is created with.
  aws_s3_bucket: { properties: { tags: false } },
};

/** A hints file that lies over the shipped one. */
function hintsFor(url: string): object {
  const provider = {
    region: "us-east-1",
    max_retries: 1,
    skip_credentials_validation: true,
    skip_metadata_api_check: true,
    skip_requesting_account_id: true,
    endpoints: Object.fromEntries(SERVICES.map((service) => [service, url])),
  };
  return { format: 1, provider, resources: GAPS };
}

async function main(args: string[]): Promise<void> {
  const many = { type: "string", multiple: true } as const;
  const { values } = parseArgs({ args, options: { engine: many, provider: many }, strict: false });
  if (!["check", "run", "replay"].includes(args[0] ?? "")) throw new InputError("the command is check, run or replay");
  const unsafe = ["hints", "pass-env"].find((flag) => flag in values);
  if (unsafe)
    throw new InputError(`--${unsafe} could lead the provider away from moto, so this example sets it itself`);

  // Nothing can be downloaded once moto is the proxy.
  const signal = interruption();
  const announce = (name: string): void => complain(`installing ${name}`);
  await locateEngines(values.engine?.map(String), announce, signal);
  await locateProviders(values.provider?.map(String) ?? [PROVIDER], announce, signal);

  const scratch = mkdtempSync(join(tmpdir(), "planfuzz-aws-"));
  process.once("exit", () => rmSync(scratch, { recursive: true, force: true }));
  await withMoto(signal, async (url) => {
    const hints = join(scratch, "hints.json");
    writeFileSync(hints, JSON.stringify(hintsFor(url)));
    const env = { ...confinedTo(url), TF_VAR_moto: url };
    Object.assign(process.env, env);
    process.argv = [
      ...process.argv.slice(0, 2),
      ...args,
      "--allow-real",
      ...Object.keys(env).flatMap((name) => ["--pass-env", name]),
      ...(values.provider ? [] : ["--provider", PROVIDER]),
      ...(args[0] === "check" || values.module ? [] : ["--hints", hints]),
    ];
    // This runs the command to its end and sets the exit code. In our own process, it hears each Ctrl-C just once.
    await import("../../cli/main.js");
  });
}

await main(process.argv.length > 2 ? process.argv.slice(2) : DEMONSTRATION).catch((error: unknown) => {
  complain(messageOf(error));
  process.exitCode = error instanceof InputError ? EXIT.usage : EXIT.broken;
});
