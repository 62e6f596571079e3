import type { PreparedCase, PreparedStep } from "../engine/batch/prepared-case.js";
import {
  RELAY_MODULE,
  relayedReferences,
  relayName,
  replaceFlags,
  writeStep,
  writeUpstreams,
} from "../hcl/write/step.js";
import {
  addressOf,
  type Scenario,
  SHARED,
  schemaOf,
  sharesUpstream,
  typeName,
  UPSTREAM,
} from "../model/scenario/scenario.js";
import { schemaKey } from "../model/values/schema.js";
import type { Dictionary } from "../support/records.js";
import { enactEvents } from "./events.js";

/** `suffix` ends each name of a real object. */
export function prepareScenario(scenario: Scenario, suffix: string = ""): PreparedCase {
  const schemas = [...Object.keys(scenario.schemas), UPSTREAM].map((type) => {
    const schema = schemaOf(scenario, type);
    return [schemaKey(typeName(scenario, type), schema.dataSource), schema] as const;
  });
  const shares = sharesUpstream(scenario);
  const steps = scenario.steps.map((step, index): PreparedStep => {
    const relays = relayedReferences(scenario, step).map(relayName);
    const ignores = step.resources.flatMap((one) =>
      one.ignore ? [[addressOf(scenario, one), one.ignore] as const] : [],
    );
    return {
      mode: step.mode,
      ignores: Object.fromEntries(ignores),
      modules: (prefix) => relays.map((name) => ({ Key: prefix + name, Source: "./relay", Dir: "relay" })),
      files: (prefix) => ({
        [`${prefix}main.tf`]: writeStep(scenario, index, prefix, suffix),
        ...(prefix && shares ? sharedFiles(scenario, index) : {}),
        ...(relays.length > 0 ? RELAY_MODULE : {}),
      }),
      flags: (prefix) => replaceFlags(scenario, step, prefix),
      prepare: (world) => enactEvents(scenario, index, world),
    };
  });
  return { schemas: Object.fromEntries(schemas), steps, sharesUpstream: shares };
}

function sharedFiles(scenario: Scenario, index: number): Dictionary<string> {
  const blocks = Object.entries(writeUpstreams(scenario, index, SHARED));
  return Object.fromEntries(blocks.map(([address, lines]) => [`${address}.tf`, `${lines.join("\n")}\n`]));
}
