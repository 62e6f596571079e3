import PQueue from "p-queue";
import { attributeSlot, type Hints } from "../../hints/hint.js";
import { partsOfExpression } from "../../model/scenario/expression.js";
import type { Resource, ResourceScenario, Scenario } from "../../model/scenario/scenario.js";
import type { Trace } from "../../model/trace/trace.js";
import { currentAt } from "../../model/trace/trace.js";
import { fieldsOf } from "../../model/values/type.js";
import { partsOf, textOf } from "../../model/values/value.js";
import { firstOf, lookup } from "../../support/records.js";
import type { CaseResult } from "../run-cases.js";

// A type whose object depends on no name of ours may be a setting of the server itself, such as Vault's for CORS. To
// create one overwrites that setting, to destroy it removes it, and two cases at once would share it.

const isNamed = ({ config }: Resource): boolean =>
  partsOfExpression(config).some(({ unique, kind }) => unique || kind === "reference");

/** Whether each of a scenario's objects has a `unique` name, or refers to another object. */
export function isNamedByUs({ steps }: ResourceScenario): boolean {
  return steps.every(({ resources }) => resources.every(isNamed));
}

/** Why a scenario must not run: an object lacks the name that it could have, and its default may be one of the server's own. */
export function lostName({ steps, schemas }: ResourceScenario, hints: Hints): string | undefined {
  const unnamed = steps.flatMap(({ resources }) => resources.filter((one) => !isNamed(one)));
  return firstOf(unnamed, (resource) => {
    const { real = "", type = "dynamic" } = lookup(schemas, resource.type) ?? {};
    const key = Object.keys(fieldsOf(type)).find((name) =>
      attributeSlot(type, hints.of(real), name).hint.some(({ unique }) => unique),
    );
    return key && `it has no unique ${real}.${key}, and so may overwrite one of the server's own objects`;
  });
}

/** Takes the cases of such types one at a time, until the server shows that it gives each object an id of its own. */
export class Singletons {
  private readonly queue: PQueue = new PQueue({ concurrency: 1 });
  private readonly firstIds: Map<string, string> = new Map();
  private readonly numbered: Set<string> = new Set();

  /** Learns from the objects that a case made. An id that is made of configured values shows nothing. */
  note({ steps: [first] }: Trace): void {
    for (const { type, address, value } of first?.apply?.after.objects ?? []) {
      const id = textOf(value, "id");
      const planned = currentAt(first?.plan?.changes ?? [], address)?.after ?? value;
      const isConfigured = partsOf(planned).some(
        ({ value: part }) => part.kind === "string" && part.value.length > 2 && id?.includes(part.value),
      );
      if (id === undefined || isConfigured) continue;
      if ((this.firstIds.get(type) ?? id) !== id) this.numbered.add(type);
      this.firstIds.set(type, id);
    }
  }

  /** `judge` runs scenarios as one batch. */
  async judge(
    scenarios: readonly ResourceScenario[],
    judge: (scenarios: readonly ResourceScenario[]) => Promise<CaseResult[]>,
  ): Promise<CaseResult[]> {
    const mayShare = (scenario: ResourceScenario): boolean =>
      isNamedByUs(scenario) || Object.values(scenario.schemas).every(({ real = "" }) => this.numbered.has(real));
    const results = new Map<Scenario, CaseResult>();
    const run = async (some: readonly ResourceScenario[]): Promise<void> => {
      for (const result of some.length > 0 ? await judge(some) : []) results.set(result.scenario, result);
    };
    for (const scenario of scenarios) if (!mayShare(scenario)) await this.queue.add(() => run([scenario]));
    await run(scenarios.filter((scenario) => !results.has(scenario)));
    return scenarios.map((scenario) => results.get(scenario) as CaseResult);
  }
}
