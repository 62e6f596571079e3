import { exampleTraits } from "../../features/example-traits.js";
import type { Block } from "../../hcl/tree/block.js";
import { itemsIn } from "../../hcl/tree/block.js";
import { edited } from "../../hcl/tree/edit.js";
import type { Range } from "../../hcl/tree/expr.js";
import { blocksOfStep, editedSteps } from "../../hcl/write/example.js";
import type { Edit, Pass } from "../../model/scenario/edit.js";
import type { ExampleEdit, ExampleScenario, ExampleStep } from "../../model/scenario/example.js";
import { descendants } from "../../support/graph.js";
import { mapValues, uniqueBy } from "../../support/records.js";
import type { Shrinking } from "../shrink/shrinking.js";

type ExamplePass = Pass<ExampleScenario>;

const withEdits =
  (change: (edit: ExampleEdit) => ExampleEdit | undefined): Edit<ExampleScenario> =>
  (scenario) => ({
    ...scenario,
    edits: scenario.edits.flatMap((edit) => change(edit) ?? []),
  });

export const dropEdits: ExamplePass = ({ edits }) =>
  edits.map((one) => withEdits((edit) => (edit === one ? undefined : edit)));

const dropFlags: ExamplePass = ({ edits }) =>
  edits.flatMap((one) =>
    one.kind === "plan" && one.flags.length > 1
      ? one.flags.map((flag) => withEdits((edit) => (edit === one ? { ...one, flags: [flag] } : edit)))
      : [],
  );

/** Takes a step out, so that the edits after it come one earlier. */
const dropStep: ExamplePass = (scenario) =>
  editedSteps(scenario).map((_, index) => (whole) => ({
    ...withEdits((edit) => ("step" in edit && edit.step > index ? { ...edit, step: edit.step - 1 } : edit))(whole),
    steps: whole.steps.length > 1 ? whole.steps.toSpliced(index, 1) : whole.steps,
  }));

/** Takes out, in every step, each piece of a top-level block that `piecesOf` gives. Pieces are known by their text. */
function dropping(piecesOf: (block: Block) => readonly Range[]): ExamplePass {
  const piecesIn = (step: ExampleStep): (Range & { file: string; key: string })[] =>
    blocksOfStep(step).flatMap(({ at, block }) =>
      piecesOf(block).map(({ start, end }) => ({
        start,
        end,
        file: at.file,
        key: JSON.stringify([at, block.file.text.slice(start, end)]),
      })),
    );
  const without = (step: ExampleStep, key: string): ExampleStep => {
    const gone = piecesIn(step).filter((piece) => piece.key === key);
    const cut = (text: string, path: string): string =>
      edited(
        { path, text },
        gone
          .filter(({ file }) => file === path)
          .map(({ start, end }) => ({ start: text.slice(0, start).trimEnd().length, end, text: "" })),
      );
    return gone.length > 0 ? { ...step, files: mapValues(step.files, cut) } : step;
  };
  return ({ steps }) =>
    uniqueBy(steps.flatMap(piecesIn), ({ key }) => key).map(({ key }) => (whole) => ({
      ...whole,
      steps: whole.steps.map((step) => without(step, key)),
    }));
}

const REDUCTIONS: readonly ExamplePass[] = [
  dropEdits,
  dropFlags,
  dropStep,
  dropping((block) => [block]),
  // A command must not run with less than it was written with.
  dropping((top) =>
    descendants(top, ({ blocks }) =>
      blocks.filter(({ type }) => !["provisioner", "connection"].includes(type)),
    ).flatMap((block) => itemsIn(block).map(({ range }) => range)),
  ),
];

export const EXAMPLE_SHRINKING: Shrinking<ExampleScenario> = {
  reductions: REDUCTIONS,
  variants: [],
  removals: [dropEdits, dropFlags],
  traits: exampleTraits,
  flaw: () => undefined,
};
