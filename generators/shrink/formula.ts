import { type Formula, hasRootVariable, type Twin } from "../../model/language/formula.js";
import { argsOf, form, isForm, mapArgs, type Term, text } from "../../model/language/term.js";
import type { Edit, Pass } from "../../model/scenario/edit.js";
import { formulaIn } from "../../model/scenario/scenario.js";

// Passes for a scenario that has a formula. No value is known here, so a call can only be replaced by a guess.

const A = text("a");
const GUESSES: readonly Term[] = [
  A,
  { kind: "number", value: "1" },
  { kind: "bool", value: true },
  { kind: "bool", value: false },
  form("tuple", A),
  form("object", A, A),
  { kind: "number", value: "0" },
  { kind: "null" },
  form("tuple"),
];

function editFormula(change: (formula: Formula) => Formula): Edit {
  return (scenario) => (scenario.kind === "expression" ? { ...scenario, formula: change(scenario.formula) } : scenario);
}

export const plainerTwins: Pass = (scenario) => {
  const formula = formulaIn(scenario);
  if (!formula) return [];
  const plainer: Twin[] = [
    { route: undefined, constraint: undefined },
    ...[{ use: undefined }, { mark: undefined }, { unknown: undefined }, { constraint: undefined }],
    ...([{ use: "argument" }, { use: "output-precondition" }, { route: "default" }, { constraint: "type" }] as const),
  ];
  const each = (change: (twin: Twin) => Twin): Edit => editFormula((one) => ({ ...one, twins: one.twins.map(change) }));
  return [
    editFormula(({ term }) => ({ term, twins: [] })),
    ...formula.twins.map((twin) => editFormula((one) => ({ ...one, twins: [twin] }))),
    editFormula((one) => ({ ...one, mistake: undefined })),
    ...plainer.map((settings) => each((twin) => ({ ...twin, ...settings }))),
    each((twin) => ({ ...twin, unknown: twin.unknown && "typed", mark: twin.mark && "sensitive" })),
    each((twin) => ({ ...twin, unknown: twin.unknown && "typed" })),
  ];
};

/** A root variable is unknown while the engine validates, and an ephemeral value comes from one. */
export const unknownInsteadOfVariable: Pass = () => [
  editFormula((one) => ({
    ...one,
    twins: one.twins.map((twin) =>
      hasRootVariable(twin) || twin.mark === "ephemeral" ? { unknown: "untyped", use: twin.use } : twin,
    ),
  })),
];

/** An edit for each thing that could stand in the place of each part. */
function replacing(substitutes: (part: Term) => readonly Term[]): Pass {
  const replaceAt = (term: Term, [at, ...rest]: readonly number[], by: Term): Term =>
    at === undefined ? by : mapArgs(term, (arg, index) => (index === at ? replaceAt(arg, rest, by) : arg));
  const below = (part: Term, path: readonly number[]): Edit[] => [
    ...substitutes(part).map((by) => editFormula((one) => ({ ...one, term: replaceAt(one.term, path, by) }))),
    ...argsOf(part).flatMap((arg, at) => below(arg, [...path, at])),
  ];
  return (scenario) => (scenario.kind === "expression" ? below(scenario.formula.term, []) : []);
}

/** What takes a varied part's place is varied too. */
const inPlaceOf = ({ other }: Term, by: Term): Term => (other ? { ...by, other } : by);

export const hoistTerms: Pass = replacing((part) => argsOf(part).map((arg) => inPlaceOf(part, arg)));

export const dropArguments: Pass = replacing((part) => {
  if (!("args" in part)) return [];
  const width = isForm(part, "object") ? 2 : 1;
  const shorter = part.args.flatMap((_, at) =>
    at % width === 0 ? [{ ...part, args: part.args.toSpliced(at, width) }] : [],
  );
  const isExpanded = part.kind === "call" && part.expands;
  const args = [...part.args.slice(0, -1), ...argsOf(part.args.at(-1) ?? A)];
  return isExpanded ? [{ ...part, args, expands: undefined }] : shorter;
});

export const varyLess: Pass = replacing((part) =>
  part.other
    ? [
        { ...part, other: undefined },
        ...GUESSES.filter(({ kind }) => kind === part.kind).map((other) => ({ ...part, other })),
      ]
    : [],
);

export const guessValues: Pass = replacing((part) =>
  GUESSES.filter(({ kind }) => "args" in part || part.kind === "null" || kind === part.kind).map((guess) =>
    inPlaceOf(part, guess),
  ),
);
