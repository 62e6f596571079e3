import { editSteps, resourcesOf } from "../model/scenario/edit.js";
import { callNamed, findResource, isChoosing } from "../model/scenario/scenario.js";
import type { Definitions } from "./definition.js";
import { inMode } from "./lifecycle.js";

/** What is to stop a plan, or a part of one. */
export const SAFEGUARD_FEATURES = {
  "prevent-destroy": {
    graphShare: 0.12,
    option: "preventDestroy",
    draw: (chance, { last, stays }) => ({ preventDestroy: stays ? last?.preventDestroy : chance.maybe(0.3) }),
    traits: { resource: ({ preventDestroy }) => preventDestroy && "prevent-destroy" },
  },
  removed: {
    since: "1.10.0",
    graphShare: 0.3,
    traits: { step: ({ forgotten }) => forgotten && "removed-block" },
    shrink: () => [editSteps((step) => ({ ...step, forgotten: undefined }))],
    stepFlaw: ({ forgotten = [], ...step }, index, { steps }) =>
      forgotten.some(
        (name) => step.mode !== "normal" || findResource(step, name) || !findResource(steps[index - 1], name),
      ) && "a removed block for nothing that goes",
  },
  target: {
    graphShare: 0.25,
    option: "chosen",
    traits: inMode("targeted"),
    stepFlaw: (step) =>
      isChoosing(step) &&
      (step.events?.some(({ kind }) => kind === "plant") || !step.resources.some(({ chosen }) => chosen)) &&
      "a targeted plan with no target, or with an import",
  },
  exclude: { since: { tofu: "1.9.0" }, graphShare: 0.15, traits: inMode("excluding") },
  mistakes: {
    since: "1.5.0",
    graphShare: 0.1,
    traits: { step: ({ mistake }) => mistake && "mistake" },
    shrink: (scenario) => [
      editSteps((step) => ({ ...step, mistake: undefined })),
      ...resourcesOf(scenario).map(({ name }) =>
        editSteps((step) => ({ ...step, mistake: step.mistake && { ...step.mistake, beside: name } })),
      ),
    ],
    stepFlaw: ({ mistake, ...step }, index, { steps }) => {
      const beside = mistake && findResource(step, mistake.beside);
      const isEvaluated =
        beside && step.mode === "normal" && !beside.module?.some((call) => callNamed(step, call).empty);
      return (
        mistake && (!isEvaluated || index < steps.length - 1) && "a mistake that may not show, or before another step"
      );
    },
  },
} as const satisfies Definitions;
