import type { PreparedCase, PreparedStep } from "../engine/batch/prepared-case.js";
import { addressFlags, childFiles, formulaOf, textOfLines, writeStep, writeUpstreams } from "../hcl/write/step.js";
import { hasResource } from "../model/language/formula.js";
import { addressOf, typeName } from "../model/scenario/address.js";
import { BUILT_IN_SCHEMA, BUILT_IN_TYPE } from "../model/scenario/built-in.js";
import type { ExpressionScenario, ResourceScenario, Scenario, SyntheticScenario } from "../model/scenario/scenario.js";
import { formulaIn } from "../model/scenario/scenario.js";
import { SHARED, schemaOf, sharesUpstream, typesOf } from "../model/scenario/schemas.js";
import { declaredIn } from "../model/scenario/structure.js";
import { schemaKey } from "../model/values/schema.js";
import { type Dictionary, memoized } from "../support/records.js";
import { enactEvents } from "./events.js";

/** `suffix` ends each name of a real object. */
export function prepareScenario(scenario: ResourceScenario, suffix: string = ""): PreparedCase {
  const schemas = typesOf(scenario).map((type) => {
    const schema = schemaOf(scenario, type);
    return [schemaKey(typeName(scenario, type), schema.dataSource), schema] as const;
  });
  const { twins } = formulaIn(scenario) ?? {};
  if (twins?.some(hasResource)) schemas.push([BUILT_IN_TYPE, BUILT_IN_SCHEMA]);
  const formula = memoized((prefix) => formulaOf(scenario, prefix));
  const shares = sharesUpstream(scenario);
  const steps = scenario.steps.map((step, index): PreparedStep => {
    const written = memoized((prefix) => writeStep(scenario, index, prefix, suffix));
    const ignores = step.resources.flatMap((one) =>
      one.ignore ? [[addressOf(scenario, one), one.ignore] as const] : [],
    );
    return {
      mode: step.mode,
      declared: declaredIn(scenario, index),
      ignores: Object.fromEntries(ignores),
      modules: (prefix) =>
        written(prefix)
          .slice(1)
          .map(({ path, source, directory }) => ({ Key: path.join("."), Source: source, Dir: directory })),
      files: (prefix) => ({
        [`${prefix}main.tf`]: textOfLines(written(prefix)[0].lines),
        ...(prefix && shares ? sharedFiles(scenario, index) : {}),
        ...childFiles(written(prefix)),
        ...formula(prefix)?.files,
      }),
      flags: (prefix) => formula(prefix)?.flags ?? addressFlags(scenario, index, prefix),
      skipsReplan: twins && (!twins.some(hasResource) || twins.some(({ route }) => route === "flag")),
      // The data source of a `check` block waits for all else, so a batch mate that fails would hold it up.
      company: step.resources.some(({ checked }) => checked === "scoped") ? "waiting" : undefined,
      prepare: (world) => enactEvents(scenario, index, world),
    };
  });
  return { schemas: Object.fromEntries(schemas), steps, sharesUpstream: shares };
}

function sharedFiles(scenario: ResourceScenario, index: number): Dictionary<string> {
  const blocks = Object.entries(writeUpstreams(scenario, index, SHARED));
  return Object.fromEntries(blocks.map(([address, lines]) => [`${address}.tf`, textOfLines(lines)]));
}

/** Whether the synthetic provider is the one that serves its types. */
export function isServed(scenario: Scenario): scenario is SyntheticScenario | ExpressionScenario {
  return scenario.kind === "synthetic" || scenario.kind === "expression";
}
