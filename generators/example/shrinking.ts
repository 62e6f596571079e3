import { addressableIn, blocksOfStep } from "../../hcl/edit/sites.js";
import { editedSteps } from "../../hcl/edit/steps.js";
import { isHarmless } from "../../hcl/read/harmless.js";
import type { Block } from "../../hcl/tree/block.js";
import { itemsIn } from "../../hcl/tree/block.js";
import { edited } from "../../hcl/tree/edit.js";
import type { Range } from "../../hcl/tree/expr.js";
import type { Edit, Pass } from "../../model/scenario/edit.js";
import type { ExampleEdit, ExampleScenario, ExampleStep, Rewrite } from "../../model/scenario/example.js";
import { SCHEMA_FILE } from "../../model/scenario/example.js";
import { descendants } from "../../support/graph.js";
import { mapValues, uniqueBy } from "../../support/records.js";
import type { Shrinking } from "../shrink/shrinking.js";
import { exampleTraits } from "./traits.js";

type ExamplePass = Pass<ExampleScenario>;

const withEdits =
  (change: (edit: ExampleEdit) => ExampleEdit | undefined): Edit<ExampleScenario> =>
  (scenario) => ({
    ...scenario,
    edits: scenario.edits.flatMap((edit) => change(edit) ?? []),
  });

export const dropEdits: ExamplePass = ({ edits }) =>
  edits.map((one) => withEdits((edit) => (edit === one ? undefined : edit)));

/** An edit may be needed only for the step that it adds. */
const bareSteps: ExamplePass = ({ edits }) =>
  edits.flatMap((one) =>
    "step" in one ? withEdits((edit) => (edit === one ? { kind: "plan", step: one.step, flags: [] } : edit)) : [],
  );

const dropFlags: ExamplePass = ({ edits }) =>
  edits.flatMap((one) =>
    one.kind === "plan" && one.flags.length > 1
      ? one.flags.map((flag) => withEdits((edit) => (edit === one ? { ...one, flags: [flag] } : edit)))
      : [],
  );

/** Takes a step out, so that the edits after it come one earlier. */
const dropStep: ExamplePass = (scenario) =>
  editedSteps(scenario).map((_, index, { length }) => (whole) => {
    const { edits } = withEdits((edit) => {
      if (!("step" in edit) || edit.step < index) return edit;
      if (edit.step > index) return { ...edit, step: edit.step - 1 };
      if (edit.kind === "plan" || edit.kind === "event") return undefined;
      return { ...edit, step: Math.max(0, Math.min(index, length - 2)) };
    })(whole);
    const isWritten = index < whole.steps.length && whole.steps.length > 1;
    return { ...(isWritten ? withSteps(whole, whole.steps.toSpliced(index, 1)) : whole), edits };
  });

function withSteps({ isWhole: _, ...scenario }: ExampleScenario, steps: readonly ExampleStep[]): ExampleScenario {
  return { ...scenario, steps };
}

/** Takes out a child module's folder, or the schemas. */
const dropFiles: ExamplePass = ({ steps }) =>
  uniqueBy(steps.flatMap(({ files }) => Object.keys(files).map((path) => path.replace(/(?<=\/).*/, ""))))
    .filter((start) => start.endsWith("/") || start === SCHEMA_FILE)
    .map(
      (start) => (whole) =>
        withSteps(
          whole,
          whole.steps.map((step) => ({
            ...step,
            files: mapValues(step.files, (text, path) => (path.startsWith(start) ? undefined : text)),
          })),
        ),
    );

/** For each rewrite, those that do a part of what it does. */
const PLAINER: Partial<Record<Rewrite, readonly Rewrite[]>> = {
  "typed-null": ["null"],
  "unknown-null": ["null", "unknown"],
  "sensitive-null": ["null", "typed-null", "sensitive"],
  "typed-unknown": ["unknown"],
  "sensitive-unknown": ["sensitive", "unknown"],
  "ephemeral-unknown": ["ephemeral", "unknown"],
  deprecated: ["local"],
  "module-output": ["local"],
  environment: ["local", "variable"],
  variable: ["local"],
  function: ["local"],
};

const plainerEdits: ExamplePass = ({ edits }) =>
  edits.flatMap((one) => {
    const others: ExampleEdit[] =
      one.kind === "rewrite"
        ? (PLAINER[one.as] ?? []).map((as) => ({ ...one, as }))
        : one.kind === "wrap"
          ? [
              { ...one, by: "call", instances: 1 },
              { ...one, by: "count" },
            ]
          : [];
    return others.map((other) => withEdits((edit) => (edit === one ? other : edit)));
  });

/** Leaves out by `-target` what `-exclude` does: with each block in turn as the target, and with one that is not there. */
const targetInsteadOfExclude: ExamplePass = ({ steps }) =>
  uniqueBy(["module.absent", ...steps.flatMap(addressableIn).map(({ at }) => at.block)]).map((address) =>
    withEdits((edit) =>
      edit.kind === "plan"
        ? { ...edit, flags: edit.flags.map((flag) => (flag.startsWith("-exclude=") ? `-target=${address}` : flag)) }
        : edit,
    ),
  );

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
    uniqueBy(steps.flatMap(piecesIn), ({ key }) => key).map(
      ({ key }) =>
        (whole) =>
          withSteps(
            whole,
            whole.steps.map((step) => without(step, key)),
          ),
    );
}

const dropBlocks: ExamplePass = dropping((block) => [block]);

// A command must not run with less than it was written with, and a provisioner that never runs must stay valid.
const dropItems: ExamplePass = dropping((top) =>
  descendants(top, ({ blocks }) =>
    blocks.filter((one) => one.type !== "connection" && (one.type !== "provisioner" || isHarmless(one))),
  )
    .flatMap(itemsIn)
    .flatMap(({ name, range }) => (name === "command" ? [] : range)),
);

/** Takes out a block with all that refers to it. */
const dropWithDependents: ExamplePass = ({ steps }) =>
  uniqueBy(steps.flatMap((step) => blocksOfStep(step).map(({ at }) => at))).map((at) => (whole) => {
    const alone = editedSteps({ ...whole, edits: [{ kind: "remove", step: 0, at }] });
    return withSteps(
      whole,
      whole.steps.map((step, index) => ({ ...step, files: alone[index]?.files ?? step.files })),
    );
  });

export const EXAMPLE_SHRINKING: Shrinking<ExampleScenario> = {
  reductions: [dropEdits, bareSteps, dropFlags, dropStep, dropWithDependents, dropBlocks, dropFiles, dropItems],
  variants: [plainerEdits, targetInsteadOfExclude],
  removals: [dropEdits, dropFlags, dropItems, dropWithDependents],
  traits: exampleTraits,
  flaw: () => undefined,
};
