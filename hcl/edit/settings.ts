import type { Setting } from "../../model/scenario/example.js";
import { PING } from "../../model/scenario/schemas.js";
import { writeBlock, writeCondition } from "../syntax.js";
import { type Block, blocksIn, sets } from "../tree/block.js";
import { helperResource, type Patch } from "./rewrites.js";

export type Validity = "valid" | "doubtful" | "invalid";

interface Addition {
  /** The argument or block that it adds. */
  readonly name: string;
  /** The types of block that, by their pages, may have it. */
  readonly types: readonly string[];
  /** Those that may or may not: it depends on the engine, or on the rest of the configuration. */
  readonly doubtful?: readonly string[];
  readonly inLifecycle?: true;
  /** `helper` is the address of a resource that changes in every step, and `name` the edit's own. */
  lines(helper: string, name: string): string[];
}

const INSTANCED = ["resource", "data", "ephemeral", "module", "action"];

const inLifecycle = (name: string, value: string): Addition => ({
  name,
  types: ["resource"],
  inLifecycle: true,
  lines: (helper) => [`${name} = ${value.replace("HELPER", helper)}`],
});

const provisioner = (...settings: string[]): Addition => ({
  name: "provisioner",
  types: ["resource"],
  doubtful: ["removed"],
  lines: () => writeBlock('provisioner "local-exec"', ['command = "true"', ...settings]),
});

const condition = (name: string): Addition => ({
  name,
  types: ["resource", "data", "ephemeral"],
  inLifecycle: true,
  lines: (helper) => writeCondition(name, `${helper}.id != ""`),
});

/** What refers to the block may then need a key. */
const instances = (name: string, value: string): Addition => ({
  name,
  types: [],
  doubtful: [...INSTANCED, "import", "provider"],
  lines: () => [`${name} = ${value}`],
});

const ADDITIONS: Record<Setting, Addition> = {
  "create-before-destroy": inLifecycle("create_before_destroy", "true"),
  "prevent-destroy": inLifecycle("prevent_destroy", "true"),
  "never-destroyed": { ...inLifecycle("destroy", "false"), doubtful: ["removed"] },
  "ignore-all": inLifecycle("ignore_changes", "all"),
  "replace-triggered-by": inLifecycle("replace_triggered_by", "[HELPER]"),
  "depends-on": {
    name: "depends_on",
    types: ["resource", "data", "ephemeral", "output"],
    doubtful: ["module", "action"],
    lines: (helper) => [`depends_on = [${helper}]`],
  },
  count: instances("count", "1"),
  "for-each": instances("for_each", "{ a = 1 }"),
  enabled: { ...inLifecycle("enabled", "false"), types: [], doubtful: INSTANCED },
  precondition: condition("precondition"),
  postcondition: condition("postcondition"),
  "action-trigger": {
    name: "action_trigger",
    types: ["resource"],
    inLifecycle: true,
    lines: (_, name) =>
      writeBlock("action_trigger", [
        "events  = [before_create, after_create, before_update, after_update]",
        `actions = [action.${PING}.${name}]`,
      ]),
  },
  provisioner: provisioner(),
  "destroy-provisioner": provisioner("when    = destroy"),
};

/** Whether a valid configuration stays so when a block gains a setting. */
export function validityWith({ type }: Block, setting: Setting): Validity {
  const { types, doubtful = [] } = ADDITIONS[setting];
  return types.includes(type) ? "valid" : doubtful.includes(type) ? "doubtful" : "invalid";
}

/** What adding a setting does to a block in step number `step`, if the block lacks it. */
export function withSetting(block: Block, setting: Setting, name: string, step: number): Patch | undefined {
  const { name: added, inLifecycle, lines } = ADDITIONS[setting];
  const [lifecycle] = inLifecycle ? blocksIn(block, "lifecycle") : [];
  const parent = lifecycle ?? block;
  const written = block.file.text.slice(parent.start, parent.end);
  // Any name is a local's, and planfuzz reads a `terraform` block itself. A block on one line has room for one argument.
  if (["locals", "terraform"].includes(block.type) || sets(parent, added) || !/(\n\s*|\{)\}$/.test(written))
    return undefined;
  const helper = `terraform_data.${name}`;
  const own = lines(helper, name);
  const margin = lifecycle ? "  " : "";
  const body = (inLifecycle && !lifecycle ? writeBlock("lifecycle", own) : own).map((line) => `${margin}  ${line}\n`);
  const start = parent.start + written.slice(0, -1).trimEnd().length;
  return {
    replacements: [{ start, end: parent.end - 1, text: `\n${body.join("")}${margin}` }],
    declared: [
      ...(own.join().includes(helper) ? [helperResource(name, `input = ${step + 1}`)] : []),
      ...(own.join().includes(PING) ? [`action "${PING}" "${name}" {}`] : []),
    ],
  };
}
