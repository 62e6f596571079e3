import { isDeepStrictEqual } from "node:util";
import type fc from "fast-check";
import { FEATURES, type Feature } from "../../features/features.js";
import {
  CONDITIONS,
  CONSTRAINTS,
  type Formula,
  formulaFlaw,
  isCondition,
  ROUTES,
  type Twin,
  typeOfData,
  UNKNOWNS,
  USES,
} from "../../model/language/formula.js";
import { type Functions, isDeterministic } from "../../model/language/functions.js";
import { argsOf, isClosed, mapArgs, type Term, termsIn, variedIn } from "../../model/language/term.js";
import type { ResourceScenario } from "../../model/scenario/scenario.js";
import { expressionScenario } from "../../model/scenario/scenario.js";
import { fieldsIn } from "../../model/values/type.js";
import { mapValues } from "../../support/records.js";
import { ScenarioArbitrary } from "../arbitrary.js";
import type { Random } from "../random.js";
import { SYNTHETIC_SHRINKING } from "../shrink/shrinking.js";
import { type Maker, makersOf, TermDrawer } from "./term.js";

const ANY = { parameters: ["dynamic"], result: "dynamic" } as const;
const SYNTHETIC: Functions = {
  "provider::planfuzz::echo": ANY,
  "provider::planfuzz::gather": { parameters: [], variadic: "string", result: { kind: "list", element: "string" } },
};
const BUILT_IN: Functions = {
  "provider::terraform::encode_expr": { ...ANY, result: "string" },
  "provider::terraform::encode_tfvars": ANY,
  "provider::terraform::decode_tfvars": ANY,
};

/** The functions that expressions call, of those that an engine has. */
export function callable(functions: Functions, features: readonly Feature[]): Functions {
  return {
    ...mapValues(functions, (signature, name) => (isDeterministic(name) ? signature : undefined)),
    ...(features.includes("provider-functions") && SYNTHETIC),
    ...(features.includes("built-in-provider-functions") && BUILT_IN),
  };
}

/** Scenarios that have nothing but an expression and its twins. */
export function formulaScenarios(functions: Functions, features: readonly Feature[]): fc.Arbitrary<ResourceScenario> {
  const makers = makersOf(callable(functions, features));
  const shares = new Map(features.filter((feature) => FEATURES[feature].inExpressions).map((feature) => [feature, 1]));
  const draw = (random: Random): ResourceScenario => expressionScenario(drawFormula(random, makers));
  return new ScenarioArbitrary(shares, draw, SYNTHETIC_SHRINKING);
}

function drawFormula(random: Random, makers: readonly Maker[]): Formula {
  const term = withVariedParts(random, new TermDrawer(random, makers));
  const isValid = (formula: Formula): boolean => !formulaFlaw(formula);
  const mistaken = random.chance(0.2) ? drawMistake(random, term) : undefined;
  if (mistaken && isValid(mistaken)) return mistaken;
  const twins: Twin[] = [
    { unknown: random.pick(UNKNOWNS) },
    drawWithDefaults(random, term) ?? (random.chance(0.6) ? { mark: "sensitive" } : drawTwin(random)),
  ];
  return { term, twins: twins.filter((twin) => isValid({ term, twins: [twin] })) };
}

/** Most often a whole argument of the outermost call, and else a part at any depth. */
function withVariedParts(random: Random, drawer: TermDrawer): Term {
  const term = drawer.whole();
  const canVary = (part: Term): boolean => drawer.sorts.has(part) && part.kind !== "type" && isClosed(part);
  const chosen = random.several(1, random.weighted([3, 1], [1, 2]), () => {
    const candidates = (random.chance(0.5) ? argsOf(term) : termsIn(term)).filter(canVary);
    return candidates.length > 0 ? random.pick(candidates) : term;
  });
  const otherFor = (part: Term): Term => {
    const others = random.several(3, 3, () =>
      drawer.draw(drawer.sorts.get(part) ?? "string", Number.POSITIVE_INFINITY),
    );
    return others.find((other) => !isDeepStrictEqual(other, part) && isClosed(other)) ?? part;
  };
  const mark = (part: Term): Term => (chosen.includes(part) ? { ...part, other: otherFor(part) } : mapArgs(part, mark));
  return mark(term);
}

function drawTwin(random: Random): Twin {
  const mark = random.weighted([3, undefined], [2, "sensitive"], [random.has("ephemeral-values") && 1, "ephemeral"]);
  const hasVariables = random.has("variables") && mark !== "ephemeral";
  const route = random.chance(0.5)
    ? random.pick(hasVariables ? [...ROUTES, "module" as const] : ["local" as const])
    : undefined;
  const uses = USES.filter((use) => (isCondition({ use }) ? random.has("conditions") : mark !== "ephemeral"));
  return {
    unknown: random.chance(0.4) ? random.pick(UNKNOWNS) : undefined,
    mark,
    route,
    constraint: route && route !== "local" && random.chance(0.8) ? random.pick(CONSTRAINTS) : undefined,
    use: uses.length > 0 && (mark === "ephemeral" || random.chance(route ? 0.1 : 0.5)) ? random.pick(uses) : undefined,
  };
}

/** Only an object can have optional attributes, and few terms vary one, so those that do often get such a twin. */
function drawWithDefaults(random: Random, term: Term): Twin | undefined {
  const types = variedIn(term).map(typeOfData);
  const fits = types.every((type) => type !== undefined) && types.flatMap(fieldsIn).length > 0;
  if (!fits || !random.uses("variables", 0.6)) return undefined;
  return {
    ...drawTwin(random),
    route: random.pick(ROUTES.filter((route) => route !== "local")),
    constraint: "optional",
  };
}

function drawMistake(random: Random, term: Term): Formula {
  const { unknown, mark = "sensitive", route, constraint } = drawTwin(random);
  if (!random.has("conditions") || random.chance(0.8))
    return { term, twins: [{ unknown, mark, route, constraint }], mistake: "undeclared-mark" };
  const condition: Twin = constraint ? { route, constraint: "validation" } : { use: random.pick(CONDITIONS) };
  return { term, twins: [{ unknown, ...condition }], mistake: "false-condition" };
}
