import { Option } from "commander";
import type { TargetOptions } from "../targets/options.js";

/** The flags that choose a real provider or a module, as commander names them. */
export interface TargetFlags
  extends Pick<
    TargetOptions,
    | "module"
    | "from"
    | "source"
    | "against"
    | "baseline"
    | "hints"
    | "allowReal"
    | "passEnv"
    | "simulate"
    | "upgradeFrom"
  > {
  readonly provider?: readonly string[];
  readonly resource?: readonly string[];
  readonly varFile?: readonly string[];
}

export const repeatable = (flags: string, description: string): Option =>
  new Option(flags, `${description} (repeatable)`).argParser((text: string, earlier: readonly string[] = []) => [
    ...earlier,
    text,
  ]);

export function providerFlag(): Option {
  return repeatable(
    "--provider <provider>",
    "a real provider: a path, NAMESPACE/NAME=PATH or a release such as random@3.9.0",
  );
}

/** What hand-written HCL may need. */
export function realFlags(): Option[] {
  return [
    providerFlag(),
    repeatable("--var-file <file>", "values for the module's variables"),
    new Option("--simulate", "take only the schemas from the module's providers: no cloud, no credentials"),
    new Option("--allow-real", "let providers and provisioners act on the world outside the scratch folder"),
    repeatable("--pass-env <name>", "hand an environment variable, such as a credential, to the engine"),
  ];
}

/** What says where generated cases come from. */
export function targetFlags(): Option[] {
  return [
    ...realFlags(),
    repeatable("--resource <type>", "fuzz only this resource type of the provider"),
    new Option("--module <dir>", "fuzz this module's input variables"),
    repeatable("--from <dir>", "fuzz the engine around a hand-written example, or each one in a folder"),
    new Option(
      "--upgrade-from <version>",
      "a module's folder or Git ref, or a provider's build: check that upgrading from it is quiet",
    ),
    new Option(
      "--baseline <version>",
      "an engine, a provider's build, or a module's folder or Git ref: fail only on what it doesn't have",
    ),
    new Option(
      "--source <dir>",
      "the provider's repository: learn values from its docs, examples and acceptance tests",
    ),
    new Option("--hints <file>", "valid values for the provider's attributes or the module's variables"),
    new Option("--against <engine>", "compare each case's actions and values with this engine's"),
  ];
}

export function targetOptions(flags: TargetFlags): TargetOptions {
  const {
    provider,
    resource,
    varFile,
    module,
    from,
    against,
    baseline,
    hints,
    source,
    allowReal,
    passEnv,
    simulate,
    upgradeFrom,
  } = flags;
  return {
    providers: provider,
    resources: resource,
    varFiles: varFile,
    module,
    from,
    against,
    baseline,
    hints,
    source,
    allowReal,
    passEnv,
    simulate,
    upgradeFrom,
  };
}
