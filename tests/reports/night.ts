import { stringOf } from "../../model/values/value.js";
import { findingOf, resultOf } from "./sample.js";

const tags = (owner) => ({ kind: "object", entries: { team: stringOf("core"), owner: stringOf(owner) } });
const violation = { ...findingOf().violation, expected: tags("a"), observed: tags("b") };

/** A result on three engines, with a new finding, a known one and a notice. */
export const NIGHT = resultOf({
  engines: ["tofu@1.11.5", "terraform@1.15.5", "terraform@1.5.7"],
  findings: [
    findingOf({ id: "old", status: "known", summary: "An accepted one" }),
    findingOf({ violation, output: "Plan: 0 to add, 1 to change", provider: "random@3.9.0", blame: "provider" }),
    findingOf({ engine: "terraform@1.15.5", hits: 1 }),
  ],
  notices: [findingOf({ id: "drift" })],
  replayed: [{ id: "old", file: "old.json", engine: "terraform@1.15.5", outcome: "held", recorded: "known" }],
});
