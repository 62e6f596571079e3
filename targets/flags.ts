import type { Provider } from "../engine/install/providers.js";
import { InputError } from "../support/errors.js";
import type { TargetOptions } from "./options.js";

/** Refuses flags that would otherwise be passed over in silence. */
export function checkTarget({
  module,
  providers = [],
  resources,
  varFiles,
  hints,
  against,
  simulate,
  upgradeFrom,
  from,
  source,
}: TargetOptions): void {
  const problem = [
    from &&
      [module, resources, hints, against, upgradeFrom].some((one) => one !== undefined) &&
      "--from does not go with --module, --resource, --hints, --against or --upgrade-from",
    module && resources && "--resource chooses among a provider's types, and does not go with --module",
    source !== undefined &&
      (module || from || providers.length === 0) &&
      "--source is the repository of the one provider that --provider fuzzes",
    !module && simulate && "--simulate needs --module",
    !module && providers.length === 0 && upgradeFrom !== undefined && "--upgrade-from needs --module or --provider",
    against &&
      (module || providers.length > 0) &&
      "--against compares engines on generated schemas, and does not go with --module or --provider",
    !module && varFiles && "--var-file needs --module",
    !module && !from && providers.length > 1 && "a run fuzzes one provider. Several go only with --module",
    !module && providers.length === 0 && (resources || hints) && "--resource and --hints need --provider or --module",
  ].find(Boolean);
  if (problem) throw new InputError(problem);
}

/** The arguments that give `options` again. */
export function targetFlags(options: TargetOptions, providers: readonly Provider[]): string[] {
  const each = (flag: string, values: readonly (string | undefined)[] = []): string[] =>
    values.flatMap((value) => (value === undefined ? [] : [flag, value]));
  return [
    ...each("--module", [options.module]),
    ...each("--from", options.from),
    ...each(
      "--provider",
      providers.map(({ spec }) => spec),
    ),
    ...each("--resource", options.resources),
    ...each("--var-file", options.varFiles),
    ...each("--source", [options.source]),
    ...each("--hints", [options.hints]),
    ...each("--upgrade-from", [options.upgradeFrom]),
    ...(options.simulate ? ["--simulate"] : []),
    ...each("--pass-env", options.passEnv),
    ...(options.allowReal ? ["--allow-real"] : []),
  ];
}
