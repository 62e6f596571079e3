import { isAtLeast, type Release } from "../../model/release.js";
import type { Protocol } from "../../provider/protocol.js";
import { InputError } from "../../support/errors.js";
import type { Dictionary } from "../../support/records.js";

/** What every engine command gets, whatever the user's own environment holds. */
export const QUIET: Dictionary<string> = {
  TF_IN_AUTOMATION: "1",
  TF_INPUT: "0",
  CHECKPOINT_DISABLE: "1",
  // Without credentials, the AWS provider would ask the machine's metadata service for some.
  AWS_EC2_METADATA_DISABLED: "true",
  // A command lives for a second or so: collecting its garbage often is wasted time.
  GOGC: "400",
};

/**
 * Halves what a command with a real provider costs. Each start of one would make keys for a socket that is in our own
 * scratch folder, and its SDK would write a log that the engine throws away.
 */
export const LEAN_PROVIDERS: Dictionary<string> = {
  TF_DISABLE_PLUGIN_TLS: "1",
  ...Object.fromEntries(
    ["", "_PROTO", "_FRAMEWORK", "_HELPER_SCHEMA", "_MUX"].map((part) => [`TF_LOG_SDK${part}`, "off"]),
  ),
};

/** These would send the engine to another state, configuration or provider than ours, or change what it prints. */
const OURS = /^(TF_(CLI_|DATA_DIR|WORKSPACE|REATTACH_|ENCRYPTION|LOG|PLUGIN_)|TERRAFORM_CONFIG)/;

/** The variables that `--pass-env` names, with their values. */
export function passedEnvironment(names: readonly string[] = []): Dictionary<string> {
  const entries = names.map((name) => {
    // Whatever follows an equals sign may be a credential, and is not repeated.
    if (!/^\w+$/.test(name)) throw new InputError("--pass-env takes the name of a variable, without a value");
    if (OURS.test(name)) throw new InputError(`--pass-env can't pass ${name}: planfuzz sets up the engine itself`);
    const value = process.env[name];
    if (value === undefined) throw new InputError(`--pass-env names ${name}, which is not set`);
    return [name, value];
  });
  return Object.fromEntries(entries);
}

export function newestProtocol(release: Release): Protocol {
  return isAtLeast(release, "1.1.0") ? 6 : 5;
}

/** The provider answers as `planfuzz` in the newest protocol that the engine speaks, as `planfuzz5` in 5, and as each of `simulated`. */
export function reattachSetting(
  release: Release,
  socket: string,
  pid: number | undefined,
  simulated: readonly string[] = [],
): string {
  const namespace = isAtLeast(release, "0.13.0") ? "hashicorp" : "-";
  const at = (version: number): object => ({
    Protocol: "grpc",
    ProtocolVersion: version,
    Pid: pid,
    Test: true,
    Addr: { Network: "unix", String: socket },
  });
  return JSON.stringify({
    [`${namespace}/planfuzz`]: at(newestProtocol(release)),
    [`${namespace}/planfuzz5`]: at(5),
    ...Object.fromEntries(simulated.map((source) => [source, at(newestProtocol(release))])),
  });
}
