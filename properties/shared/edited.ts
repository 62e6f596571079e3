import type { Restriction } from "../../model/trace/declared.js";
import { isPartial } from "../../model/trace/declared.js";
import type { MessageCode } from "../../model/trace/message.js";
import { says } from "../../model/trace/message.js";
import type { Failure } from "../../model/trace/trace.js";
import type { Exemption } from "../property.js";

// What may rightly fail in an example that its edits leave valid.

const RESTRICTED: Record<Restriction, MessageCode> = {
  unknown: "unknown-value",
  sensitive: "sensitive-value",
  ephemeral: "ephemeral-value",
};

const restrictedValue: Exemption<Failure> = {
  name: "restricted-value",
  rule:
    "By their pages, `count`, `for_each`, `enabled`, `import`, root outputs and most arguments each refuse some of the values that are " +
    "unknown, sensitive or ephemeral. An error of the step must say which, and the example must have such a value.",
  covers: (_, { declared, failures }) =>
    (declared?.isEdited?.restricted ?? []).some((kind) => failures.some((error) => says(error, RESTRICTED[kind]))),
};

const untargetedMove: Exemption<Failure> = {
  name: "untargeted-move",
  rule: "A targeted plan must include every object that moves.",
  covers: (error, { declared }) =>
    declared?.isEdited !== undefined && isPartial(declared) && says(error, "untargeted-move"),
};

const goneBeforeImport: Exemption<Failure> = {
  name: "gone-before-import",
  rule: "An `import` block fails once an earlier step has destroyed its object.",
  covers: (error, { declared, index }) =>
    declared?.isEdited !== undefined && index > 0 && says(error, "nothing-to-import"),
};

export const OF_EDITS: readonly Exemption<Failure>[] = [restrictedValue, untargetedMove, goneBeforeImport];

export const lateMark: Exemption<Failure> = {
  name: "late-mark",
  rule: "Where an unknown value is indexed, or is the index, only the apply can tell that the result is sensitive or ephemeral.",
  covers: (error, { declared }) => {
    const restricted = declared?.isEdited?.restricted ?? [];
    return (
      restricted.includes("unknown") && restricted.some((kind) => kind !== "unknown" && says(error, RESTRICTED[kind]))
    );
  },
};

export const spoiledExample: Exemption<Failure> = {
  name: "spoiled-example",
  rule: "An edit that may make an example invalid may rightly have any plan refused, with an ordinary error.",
  covers: ({ kind }, { declared }) => kind === "refusal" && declared?.isEdited !== undefined && !declared.isValid,
};
