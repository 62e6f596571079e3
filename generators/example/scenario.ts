import fc from "fast-check";
import { withDependents } from "../../hcl/edit/dependents.js";
import { showsNames } from "../../hcl/edit/prefixed.js";
import type { BlockSite } from "../../hcl/edit/sites.js";
import { addressableIn, blocksOfStep, NATIVE_FILE } from "../../hcl/edit/sites.js";
import { sets } from "../../hcl/tree/block.js";
import type { Release } from "../../model/release.js";
import type { EditOf, Setting, Wrapping } from "../../model/scenario/example.js";
import {
  type ExampleEdit,
  type ExampleScenario,
  type ExampleStep,
  isOneOf,
  SCHEMA_FILE,
  SPOILINGS,
} from "../../model/scenario/example.js";
import { Chance } from "../../support/chance.js";
import { memoized } from "../../support/records.js";
import { caseOf, ScenarioArbitrary, sampleOnce } from "../arbitrary.js";
import { drawCourse, type Turn } from "./course.js";
import { alike, canUse, type Example, type Pair, pairsIn } from "./pairs.js";
import { EXAMPLE_SHRINKING } from "./shrinking.js";

/** So many cases in a row have the same course. */
const RUN_OF_COURSE = 25;
/** One edit in one step costs far less than a course does, so a case has at least this many. */
const PAIRS_A_CASE = 3;
/** So many first cases have more, and between them every edit in every kind of place. */
const SWEEP = 300;

const INSTANCING: readonly Setting[] = ["count", "for-each", "enabled"];
const JSON_EDIT: ExampleEdit = { kind: "json" };
const WRAPS: readonly (readonly [by: Wrapping, instances: number])[] = [
  ["call", 1],
  ["count", 0],
  ["count", 1],
  ["for_each", 2],
  ["enabled", 0],
  ["depends_on", 1],
];

/** The cases that some examples give on one release. */
export class ExampleCases {
  private readonly pairs: ReadonlyMap<Example, readonly Pair[]>;
  /**
   * Every edit in every kind of place, and every edit to a whole example, in the order of a seed. None comes twice before
   * all have come once.
   */
  private readonly orderOf: (seed: string) => readonly ((chance: Chance) => ExampleScenario)[];

  constructor(
    private readonly examples: readonly Example[],
    private readonly release: Release,
  ) {
    this.pairs = new Map(examples.map((example) => [example, pairsIn(example, release)]));
    const pairs = alike([...this.pairs.values()].flat()).map((same) => (chance: Chance) => {
      const { example, edit } = chance.pick(same);
      // Some meet what has been applied without them.
      const isLater = chance.chance(edit.kind === "drop" ? 0.7 : 0.15);
      return scenarioOf(example, [{ ...edit, step: edit.step + Number(isLater) }]);
    });
    const wholes = examples.flatMap((example) =>
      [[], [JSON_EDIT], ...this.wrappings(example).map((edit) => [edit])].map(
        (edits) => () => scenarioOf(example, edits),
      ),
    );
    const all = [...pairs, ...wholes];
    this.orderOf = memoized((seed) => sampleOnce(fc.shuffledSubarray(all, { minLength: all.length }), `${seed}/pairs`));
  }

  /** The scenarios of the `nth` case of examples: one that goes through a course, and some with a single edit. */
  generate(seed: string, nth: number): ExampleScenario[] {
    const example = this.examples[nth % this.examples.length] as Example;
    const course = sampleOnce(
      fc.gen().map((draw) => drawCourse(new Chance(draw), this.release)),
      `${seed}/course/${Math.floor(nth / RUN_OF_COURSE)}`,
    );
    const drawn = (part: string, make: (chance: Chance) => ExampleScenario): ExampleScenario =>
      caseOf(new ScenarioArbitrary(new Map(), make, EXAMPLE_SHRINKING), `${seed}/${part}`, nth);
    const order = this.orderOf(seed);
    const inSweep = Math.max(PAIRS_A_CASE, Math.ceil(order.length / SWEEP));
    const before = (number: number): number =>
      inSweep * Math.min(number, SWEEP) + PAIRS_A_CASE * Math.max(0, number - SWEEP);
    const singles = Array.from({ length: Math.min(before(nth + 1) - before(nth), order.length) }, (_, at) =>
      drawn(`pair/${at}`, order[(before(nth) + at) % order.length] as (typeof order)[number]),
    );
    return [drawn("example", (chance) => scenarioOf(example, this.edits(chance, example, course))), ...singles];
  }

  private edits(chance: Chance, example: Example, course: readonly Turn[]): ExampleEdit[] {
    const { steps } = example;
    const last = steps.length - 1;
    const written = (step: number): ExampleStep => steps[Math.min(step, last)] as ExampleStep;
    const earlyStep = (): number => (chance.chance(0.6) ? 0 : chance.between(0, last + course.length - 1));
    const laterStep = (): number => chance.between(1, last + course.length - 1);
    const [pairs, wrappings] = [
      this.pairs.get(example) ?? [],
      this.wrappings(example).filter(({ by }) => by === "call" || !configures(example)),
    ];
    const editing = (step: () => number, isWanted: (pair: Pair) => boolean) => (): ExampleEdit[] => {
      const kinds = alike(pairs.filter(isWanted));
      return kinds.length > 0 ? [{ ...chance.pick(chance.pick(kinds)).edit, step: step() }] : [];
    };
    const own = chance.several(0, 2, () =>
      chance.weighted<() => ExampleEdit[]>(
        [
          5,
          editing(earlyStep, ({ edit, isOpen }) => isOpen && edit.kind === "rewrite" && !isOneOf(SPOILINGS, edit.as)),
        ],
        [2, editing(laterStep, ({ edit, isOpen }) => isOpen && edit.kind === "rewrite" && edit.as === "another")],
        [1, editing(laterStep, ({ edit }) => edit.kind === "rewrite" && isOneOf(SPOILINGS, edit.as))],
        [4, editing(earlyStep, ({ edit, isOpen }) => isOpen && edit.kind === "set")],
        [
          1,
          editing(
            laterStep,
            ({ edit }) => edit.kind === "drop" || (edit.kind === "set" && INSTANCING.includes(edit.setting)),
          ),
        ],
        [3, () => removing(chance, written, laterStep())],
        [wrappings.length > 0 && 2, () => [{ ...chance.pick(wrappings), step: chance.chance(0.4) ? 0 : laterStep() }]],
        [1, () => [JSON_EDIT]],
      )(),
    );
    const isServed = course.some(({ event }) => event && event !== "interrupt") || chance.chance(0.15);
    const turns = course.flatMap((turn, at) => editsOfTurn(chance, turn, last + at, written(last + at)));
    const all: ExampleEdit[] = [
      ...own.flat(),
      ...turns,
      ...(isServed && canBeServed(example) ? [{ kind: "serve" } as const] : []),
    ];
    // Of the edits to the whole, a case has one of each kind.
    return all.filter(
      (edit, at) =>
        "at" in edit || !["wrap", "json"].includes(edit.kind) || all.findIndex(({ kind }) => kind === edit.kind) === at,
    );
  }

  /** Only the root module may import. */
  private wrappings(example: Example): EditOf<"wrap">[] {
    const { steps, actsOnWorld } = example;
    const types = steps.flatMap((one) => blocksOfStep(one).map(({ block }) => block.type));
    const isRead = steps.every(({ files }) =>
      Object.keys(files).every((path) => path === SCHEMA_FILE || NATIVE_FILE.test(path)),
    );
    if (types.includes("import") || !isRead || actsOnWorld || showsNames(example)) return [];
    return WRAPS.filter(([by]) => canUse(this.release, by)).map(([by, instances]) => ({
      kind: "wrap",
      step: 0,
      by,
      instances,
    }));
  }
}

/** A module with a `provider` block is called once, or else refused. */
function configures({ steps }: Example): boolean {
  return steps.flatMap(blocksOfStep).some(({ block }) => block.type === "provider");
}

function scenarioOf({ name, steps }: Example, edits: readonly ExampleEdit[]): ExampleScenario {
  return { kind: "example", name, steps, edits, isWhole: true };
}

function removing(chance: Chance, written: (step: number) => ExampleStep, step: number): ExampleEdit[] {
  const sites = blocksOfStep(written(step)).filter((site) => withDependents(written(step), site));
  return sites.length > 0
    ? [{ kind: chance.pick(["remove", "postpone"] as const), step, at: chance.pick(sites).at }]
    : [];
}

function editsOfTurn(chance: Chance, turn: Turn, step: number, written: ExampleStep): ExampleEdit[] {
  const blocks = addressableIn(written).filter(({ block }) => turn.address !== "replace" || block.type === "resource");
  const { at, block } = turn.address && blocks.length > 0 ? chance.pick(blocks) : ({} as Partial<BlockSite>);
  const key = block && sets(block, "count") && (turn.address === "replace" || chance.chance(0.4)) ? "[0]" : "";
  const flags = [...(turn.switch ? [turn.switch] : []), ...(at ? [`-${turn.address}=${at.block}${key}`] : [])];
  return [{ kind: "plan", step, flags }, ...(turn.event ? [{ kind: "event", step, event: turn.event } as const] : [])];
}

/** The served type has no `output`, and can import only what exists. */
function canBeServed({ steps, actsOnWorld }: Example): boolean {
  return (
    !actsOnWorld && !steps.some(({ files }) => Object.values(files).some((text) => /\.output\b|^import\b/m.test(text)))
  );
}
