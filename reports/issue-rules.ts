import type { PropertyName } from "../model/findings/violation.js";

const LIFECYCLE = "the documentation of the `lifecycle` meta-argument";
const CONTRACT = "`docs/resource-instance-change-lifecycle.md` in the engine's repository";

/** The documented rule behind each property, in Markdown, for someone who has not read docs/properties.md. */
export const RULES: Readonly<Record<PropertyName, string>> = {
  "no-crash":
    "Neither planning nor applying panics or hangs. The crash banner itself says that a panic is always a bug.",
  "sensitive-hidden":
    "A value that the schema or `sensitive()` marks is not shown in plan or apply output, " +
    "as the documentation of both says.",
  "ignored-never-diffed":
    `By ${LIFECYCLE}, what \`ignore_changes\` names counts when an object is created, and not when it is updated. ` +
    "Elements of maps and lists can be named by index, and under `all` no update is ever proposed.",
  "plan-equals-apply":
    `A valid configuration can be planned, and applying does what the plan says. By ${CONTRACT}, ` +
    "what is known in the first plan is identical in the final plan and in the new state.",
  idempotent:
    "By the documentation of the `plan` command, a plan proposes the actions that make the remote objects match the " +
    "configuration, and none once they do. So the plan after a successful apply is empty.",
  "ignored-hidden-from-provider":
    `By ${LIFECYCLE}, what \`ignore_changes\` names does not count in an update. By ${CONTRACT}, a provider plans ` +
    "from the configuration and the proposed state. So both have the prior value at an ignored path.",
  "matches-oracle":
    `By ${CONTRACT}, the planned value of a configured attribute is the configured one or the prior one. ` +
    `By ${LIFECYCLE}, \`ignore_changes\` keeps only what it names, and \`replace_triggered_by\` replaces only when ` +
    "what it names changes. An `import` block imports an object where its address has none.",
  "empty-for-null":
    "A value that is known in the plan, null included, must be the same after apply. " +
    "The engine waives this for providers on the legacy SDK.",
  "ignored-drift":
    `Drift at a path that \`ignore_changes\` names causes no change, so it need not be shown. ${CONTRACT} ` +
    "does allow the engine to report drift, so this is a wish rather than a defect.",
};
