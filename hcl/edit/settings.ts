import type { Setting } from "../../model/scenario/example.js";
import { writeBlock, writeCondition } from "../syntax.js";
import { type Block, blocksIn, sets } from "../tree/block.js";
import { helperResource, type Patch } from "./rewrites.js";

interface Addition {
  /** The argument or block that it adds. */
  readonly name: string;
  readonly types: readonly string[];
  readonly inLifecycle?: true;
  /** `helper` is the address of a resource that changes in every step. */
  lines(helper: string): string[];
}

const inLifecycle = (name: string, value: string): Addition => ({
  name,
  types: ["resource"],
  inLifecycle: true,
  lines: (helper) => [`${name} = ${value.replace("HELPER", helper)}`],
});

const provisioner = (...settings: string[]): Addition => ({
  name: "provisioner",
  types: ["resource"],
  lines: () => writeBlock('provisioner "local-exec"', ['command = "true"', ...settings]),
});

const ADDITIONS: Record<Setting, Addition> = {
  "create-before-destroy": inLifecycle("create_before_destroy", "true"),
  "prevent-destroy": inLifecycle("prevent_destroy", "true"),
  "never-destroyed": inLifecycle("destroy", "false"),
  "ignore-all": inLifecycle("ignore_changes", "all"),
  "replace-triggered-by": inLifecycle("replace_triggered_by", "[HELPER]"),
  "depends-on": {
    name: "depends_on",
    types: ["resource", "data", "ephemeral", "output"],
    lines: (helper) => [`depends_on = [${helper}]`],
  },
  precondition: {
    name: "precondition",
    types: ["resource", "data", "ephemeral"],
    inLifecycle: true,
    lines: (helper) => writeCondition("precondition", `${helper}.id != ""`),
  },
  provisioner: provisioner(),
  "destroy-provisioner": provisioner("when    = destroy"),
};

/** What adding a setting does to a block in step number `step`, if the block can have it and lacks it. */
export function withSetting(block: Block, setting: Setting, name: string, step: number): Patch | undefined {
  const { name: added, types, inLifecycle, lines } = ADDITIONS[setting];
  const [lifecycle] = inLifecycle ? blocksIn(block, "lifecycle") : [];
  const parent = lifecycle ?? block;
  const written = block.file.text.slice(parent.start, parent.end);
  // A block on one line has room for one argument.
  if (!types.includes(block.type) || sets(parent, added) || !/(\n\s*|\{)\}$/.test(written)) return undefined;
  const helper = `terraform_data.${name}`;
  const own = lines(helper);
  const margin = lifecycle ? "  " : "";
  const body = (inLifecycle && !lifecycle ? writeBlock("lifecycle", own) : own).map((line) => `${margin}  ${line}\n`);
  const start = parent.start + written.slice(0, -1).trimEnd().length;
  return {
    replacements: [{ start, end: parent.end - 1, text: `\n${body.join("")}${margin}` }],
    declared: own.join().includes(helper) ? [helperResource(name, `input = ${step + 1}`)] : [],
  };
}
