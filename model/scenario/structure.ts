import type { Edges } from "../../support/graph.js";
import { type Formula, isCondition, showsMarks, type Twin, twinName } from "../language/formula.js";
import { isForm, type Term, termsIn, variedIn } from "../language/term.js";
import type { Declared } from "../trace/declared.js";
import { addressOf, inSameModule } from "./address.js";
import { possibleDependencies, sureDependencies } from "./dependencies.js";
import { plainlySpelled, referencesIn } from "./expression.js";
import type { SyntheticScenario } from "./scenario.js";
import { callNamed, findResource, type Resource, type ResourceScenario, type Step } from "./scenario.js";
import { schemaOf } from "./schemas.js";

const GENERATED: Declared = { isValid: true, neverFails: true };

/** What a generated step says of its graph and its plan, in the terms of a trace. */
export function declaredIn(scenario: ResourceScenario, index: number): Declared {
  if (scenario.kind === "expression") return { ...declaredBy(scenario.formula), ...GENERATED };
  const step = scenario.steps[index] as Step;
  const addresses = new Map(step.resources.map((one) => [one.name, addressOf(scenario, one)]));
  const at = (names: readonly string[]): string[] => names.flatMap((name) => addresses.get(name) ?? []);
  const edges = (of: (resource: Resource) => readonly string[]): Edges =>
    Object.fromEntries(step.resources.map((one) => [addressOf(scenario, one), at(of(one))]));
  const those = (has: (resource: Resource) => unknown): string[] =>
    at(step.resources.filter(has).map(({ name }) => name));
  const isData = ({ type }: Resource): boolean => schemaOf(scenario, type).dataSource === true;
  const readsAfter = (resource: Resource): string[] => {
    const direct = referencesIn(resource.config).filter(({ via, local }) => via !== "module" && !local);
    const named = [...direct.map((reference) => reference.resource), ...(resource.dependsOn ?? [])];
    return step.resources
      .filter((one) => named.includes(one.name) && inSameModule(one, resource) && !isData(one))
      .map(({ name }) => name);
  };
  return {
    ...(scenario.kind === "synthetic" && GENERATED),
    structure: {
      dependencies: edges((one) => sureDependencies(step, one)),
      possibleDependencies: edges((one) => possibleDependencies(step, one)),
      readsAfter: edges((one) => (isData(one) ? readsAfter(one) : [])),
      createdFirst: those(({ createBeforeDestroy }) => createBeforeDestroy),
      protected: those(({ preventDestroy }) => preventDestroy),
      aliased: those(({ aliased, module }) => aliased ?? module?.some((call) => callNamed(step, call).aliased)),
      forgotten: forgottenIn(scenario, index).map((one) => addressOf(scenario, one)),
    },
    targets: step.mode === "targeted" ? those(({ chosen }) => chosen) : undefined,
    excludes: step.mode === "excluding" ? those(({ chosen }) => chosen) : undefined,
    expect: step.mistake ? "refused" : undefined,
    mistake: step.mistake?.kind,
  };
}

function declaredBy(formula: Formula): Declared {
  const { twins, mistake } = formula;
  const isKnown = twins.every(({ unknown }) => !unknown);
  if (mistake === "false-condition" && !isKnown) return { twins: [], mustFail: true };
  if (mistake)
    return { twins: [], expect: "refused", mistake, leaks: (mistake === "undeclared-mark" && isKnown) || undefined };
  const declared = twins.map((twin, at) => ({
    output: twinName(at),
    isDirect: !twin.unknown && !twin.route && !twin.use,
    showsMarks: showsMarks(formula, twin),
  }));
  return {
    twins: declared.filter((_, at) => !isCondition(twins[at] as Twin)),
    expect: "accepted",
    mayShortCircuit: (!isKnown && termsIn(formula.term).some(hasVariedOperand)) || undefined,
  };
}

function hasVariedOperand(term: Term): boolean {
  return isForm(term, "&&", "||") && variedIn(term).length > 0;
}

/** The resources that a step forgets, as the step before declared them. */
export function forgottenIn({ steps }: ResourceScenario, index: number): Resource[] {
  return (steps[index]?.forgotten ?? []).flatMap((name) => findResource(steps[index - 1], name) ?? []);
}

const OUTER = "outer";

/** The same configuration inside one more module, and plainly spelled. */
export function wrapped({ schemas, steps }: ResourceScenario): SyntheticScenario {
  const moved = (one: Resource): Resource => ({
    ...one,
    module: [OUTER, ...(one.module ?? [])],
    config: plainlySpelled(one.config),
  });
  return {
    kind: "synthetic",
    schemas,
    steps: steps.map((step) => ({ ...step, resources: step.resources.map(moved) })),
  };
}

/** The address that an object of the wrapped configuration has in the scenario itself. */
export function unwrapped(address: string): string {
  return address.replace(`module.${OUTER}.`, "");
}
