import fc from "fast-check";
import { withDependents } from "../../hcl/edit/dependents.js";
import { withSetting } from "../../hcl/edit/settings.js";
import type { BlockSite } from "../../hcl/edit/sites.js";
import { blocksOfStep } from "../../hcl/edit/sites.js";
import { sets } from "../../hcl/tree/block.js";
import type { Release } from "../../model/release.js";
import {
  type ExampleEdit,
  type ExampleScenario,
  type ExampleStep,
  isOneOf,
  SETTINGS,
  SPOILINGS,
  WRAPPINGS,
} from "../../model/scenario/example.js";
import { Chance } from "../../support/chance.js";
import { memoized } from "../../support/records.js";
import { caseOf, ScenarioArbitrary, sampleOnce } from "../arbitrary.js";
import { drawCourse, type Turn } from "./course.js";
import { alike, canUse, type Example, type Pair, pairsIn } from "./pairs.js";
import { EXAMPLE_SHRINKING } from "./shrinking.js";

/** So many cases in a row have the same course. */
const RUN_OF_COURSE = 25;
/** One rewrite in one step costs far less than a course does, so a case has this many. */
const PAIRS_A_CASE = 3;

/** The cases that some examples give on one release. */
export class ExampleCases {
  private readonly pairs: ReadonlyMap<Example, readonly Pair[]>;
  /** Every rewrite in every kind of place, in the order of a seed. None comes twice before all have come once. */
  private readonly orderOf: (seed: string) => readonly (readonly Pair[])[];

  constructor(
    private readonly examples: readonly Example[],
    private readonly release: Release,
  ) {
    this.pairs = new Map(examples.map((example) => [example, pairsIn(example, release)]));
    const all = alike([...this.pairs.values()].flat());
    this.orderOf = memoized((seed) => sampleOnce(fc.shuffledSubarray(all, { minLength: all.length }), `${seed}/pairs`));
  }

  /** The scenarios of the `nth` case of examples: one that goes through a course, and some with a single rewrite. */
  generate(seed: string, nth: number): ExampleScenario[] {
    const example = this.examples[nth % this.examples.length] as Example;
    const course = sampleOnce(
      fc.gen().map((draw) => drawCourse(new Chance(draw), this.release)),
      `${seed}/course/${Math.floor(nth / RUN_OF_COURSE)}`,
    );
    const drawn = (part: string, make: (chance: Chance) => ExampleScenario): ExampleScenario =>
      caseOf(new ScenarioArbitrary(new Map(), make, EXAMPLE_SHRINKING), `${seed}/${part}`, nth);
    const order = this.orderOf(seed);
    const singles = Array.from({ length: Math.min(PAIRS_A_CASE, order.length) }, (_, at) =>
      drawn(`pair/${at}`, (chance) => {
        const pair = chance.pick(order[(nth * PAIRS_A_CASE + at) % order.length] ?? []);
        return scenarioOf(pair.example, [pair.edit]);
      }),
    );
    return [drawn("example", (chance) => scenarioOf(example, this.edits(chance, example, course))), ...singles];
  }

  private edits(chance: Chance, example: Example, course: readonly Turn[]): ExampleEdit[] {
    const { steps } = example;
    const last = steps.length - 1;
    const written = (step: number): ExampleStep => steps[Math.min(step, last)] as ExampleStep;
    const anyStep = (): number => chance.between(0, last + course.length - 1);
    const laterStep = (): number => chance.between(1, last + course.length - 1);
    const pairs = this.pairs.get(example) ?? [];
    const rewriting = (step: () => number, isWanted: (pair: Pair) => boolean) => (): ExampleEdit[] => {
      const kinds = alike(pairs.filter(isWanted));
      return kinds.length > 0 ? [{ ...chance.pick(chance.pick(kinds)).edit, step: step() }] : [];
    };
    const own = chance.several(0, 2, () =>
      chance.weighted<() => ExampleEdit[]>(
        [
          5,
          rewriting(
            () => (chance.chance(0.6) ? 0 : anyStep()),
            ({ edit, isOpen }) => isOpen && !isOneOf(SPOILINGS, edit.as),
          ),
        ],
        [2, rewriting(laterStep, ({ edit, isOpen }) => isOpen && edit.as === "another")],
        [1, rewriting(laterStep, ({ edit }) => isOneOf(SPOILINGS, edit.as))],
        [3, () => this.setting(chance, written, chance.chance(0.6) ? 0 : anyStep())],
        [3, () => removing(chance, written, laterStep())],
        [2, () => this.wrapping(chance, example, chance.chance(0.4) ? 0 : laterStep())],
        [1, () => [{ kind: "json" }]],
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

  private setting(chance: Chance, written: (step: number) => ExampleStep, step: number): ExampleEdit[] {
    const setting = chance.pick(SETTINGS.filter((one) => canUse(this.release, one)));
    const sites = blocksOfStep(written(step)).filter(({ block }) => withSetting(block, setting, "edit", step));
    return sites.length > 0 ? [{ kind: "set", step, at: chance.pick(sites).at, setting }] : [];
  }

  /** Only the root module may import, and a module that configures a provider is called once. */
  private wrapping(chance: Chance, { steps }: Example, step: number): ExampleEdit[] {
    const types = steps.flatMap((one) => blocksOfStep(one).map(({ block }) => block.type));
    if (
      types.includes("import") ||
      steps.some(({ files }) => Object.keys(files).some((path) => /\.(tf|tofu)\.json$/.test(path)))
    )
      return [];
    const by = types.includes("provider") ? "call" : chance.pick(WRAPPINGS.filter((one) => canUse(this.release, one)));
    const instances = by === "call" || by === "depends_on" ? 1 : chance.between(0, by === "enabled" ? 1 : 2);
    return [{ kind: "wrap", step, by, instances }];
  }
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
  const types = turn.address === "replace" ? ["resource"] : ["resource", "resource", "data", "module"];
  const blocks = blocksOfStep(written).filter(({ at, block }) => types.includes(block.type) && !at.file.includes("/"));
  const { at, block } = turn.address && blocks.length > 0 ? chance.pick(blocks) : ({} as Partial<BlockSite>);
  const key = block && sets(block, "count") && (turn.address === "replace" || chance.chance(0.4)) ? "[0]" : "";
  const flags = [...(turn.switch ? [turn.switch] : []), ...(at ? [`-${turn.address}=${at.block}${key}`] : [])];
  return [{ kind: "plan", step, flags }, ...(turn.event ? [{ kind: "event", step, event: turn.event } as const] : [])];
}

/** The served type has no `output`, and can import only what exists. */
function canBeServed({ steps }: Example): boolean {
  return !steps.some(({ files }) => Object.values(files).some((text) => /\.output\b|^import\b/m.test(text)));
}
