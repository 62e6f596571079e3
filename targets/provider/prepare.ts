import { randomBytes } from "node:crypto";
import type { PreparedCase, PreparedStep } from "../../engine/batch/prepared-case.js";
import { isOffline, type Provider } from "../../engine/install/providers.js";
import { BUILT_IN_SCHEMAS } from "../../engine/process/provider-schemas.js";
import { writeProviderSettings } from "../../hcl/write/provider.js";
import { FUZZED } from "../../hints/hint.js";
import type { Hints } from "../../hints/load.js";
import { addressOf } from "../../model/scenario/address.js";
import { childExpressions } from "../../model/scenario/expression.js";
import type { ResourceScenario, Step } from "../../model/scenario/scenario.js";
import { sequelsOf } from "../../model/scenario/scenario.js";
import type { Schema } from "../../model/values/schema.js";
import { textOf } from "../../model/values/value.js";
import { type Dictionary, lookup } from "../../support/records.js";
import { prepareScenario } from "../prepare-scenario.js";
import { declaredBy } from "./declared.js";
import { idIn } from "./life/import-id.js";
import type { Importer } from "./life/importers.js";
import { sequelOf } from "./life/sequel.js";

/** A provider's binary, and its schemas with those of its data sources. */
export interface Build {
  readonly provider: Provider;
  readonly schemas: Dictionary<Schema>;
}

/** A real provider as it is set up for a run. */
export interface Configured extends Build {
  readonly hints: Hints;
  /** What `--upgrade-from` names. */
  readonly earlier?: Build;
  importerOf(type: string): Importer;
}

/** The build that a scenario's own steps run on. */
export function buildFor(scenario: ResourceScenario, configured: Configured): Build {
  return (sequelsOf(scenario).includes("upgrade") && configured.earlier) || configured;
}

export function prepareForProvider(scenario: ResourceScenario, configured: Configured): PreparedCase {
  const { provider, hints } = configured;
  const build = buildFor(scenario, configured);
  const settings = { "provider.tf.json": writeProviderSettings(scenario, provider.product, hints.providerConfig) };
  const type = lookup(scenario.schemas, FUZZED)?.real ?? "";
  const suffix = `pf${randomBytes(4).toString("hex")}`;
  const stepsOf = (whole: ResourceScenario): PreparedStep[] =>
    prepareScenario(whole, suffix).steps.map((step) => ({
      ...step,
      files: (prefix: string) => ({ ...settings, ...step.files(prefix) }),
    }));
  return {
    schemas: usedSchemas(scenario, build),
    steps: stepsOf(scenario).map((step, index) => ({
      ...step,
      declared: { ...step.declared, ...declaredBy(scenario, scenario.steps[index] as Step, hints) },
    })),
    sequel: (progress) =>
      sequelOf(scenario, progress, {
        life: hints.life(type),
        importer: configured.importerOf(type),
        schemas: usedSchemas(scenario, configured),
        provider,
        isUpgrade: build !== configured,
        bare: () => settings,
        prepareLast: (longer) => stepsOf(longer).at(-1) as PreparedStep,
      }),
    renamed: () => prepareForProvider(scenario, configured),
    identify({ type: real, resource }, value) {
      const versions = scenario.steps.flatMap(({ resources }) =>
        resources.filter((one) => addressOf(scenario, one) === resource),
      );
      const named = versions.flatMap(({ config }) => childExpressions(config).filter(([, { unique }]) => unique));
      const name = named.map(([attribute]) => textOf(value, String(attribute))).find((text) => text?.includes(suffix));
      if (name === undefined) return undefined;
      const { form, shownForm } = configured.importerOf(real);
      const ids = [hints.life(real).importId || form, shownForm].map((one) => one && idIn(one, value, []));
      return { name, importId: ids.find((id) => id?.includes(name)) };
    },
    providers: [build.provider],
    reach: isOffline(provider.product) ? "scratch" : "world",
    // With no resources to validate or plan, a destroy can't meet what ended the case.
    teardown: { files: () => settings },
  };
}

function usedSchemas(scenario: ResourceScenario, { schemas }: Build): Dictionary<Schema> {
  const used = Object.values(scenario.schemas)
    .flatMap(({ real = "" }) => [real, `data.${real}`])
    .flatMap((name) => {
      const schema = lookup(schemas, name);
      return schema ? [[name, schema] as const] : [];
    });
  return { ...BUILT_IN_SCHEMAS, ...Object.fromEntries(used) };
}
