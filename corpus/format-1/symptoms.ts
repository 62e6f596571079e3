import type { Symptom } from "../../model/findings/violation.js";
import type { Dictionary } from "../../support/records.js";
import { lookup } from "../../support/records.js";

/**
 * Format 1 has words in place of codes, and every id is a hash of them. So these never change, whatever the properties
 * say today. `{}` stands for `about`.
 */
const WORDS: Dictionary<Dictionary<string>> = {
  "accepts-valid": {
    "generated-invalid": "a valid configuration is refused: what the engine generated is invalid",
    refused: "a valid configuration is refused: {}",
  },
  "changes-every-apply": {
    changes: "a function such as timestamp() changes a resource on every apply",
  },
  "data-source-agrees": {
    differs: "the data source tells another value than the resource",
  },
  "drift-is-repaired": {
    unseen: "a refresh misses a change that was made elsewhere",
    "not-undone": "an apply does not undo a change that was made elsewhere",
    "gone-kept": "a refresh keeps an object that was destroyed elsewhere",
    "gone-fails": "the plan fails once the object is gone",
  },
  "edits-stay-local": {
    "removal-destroys": "removing one element destroys the objects of others",
  },
  "empty-for-null": {
    swapped: "an empty value and null stand for each other",
  },
  "engines-agree": {
    "end-differently": "the engines end differently: {}",
    "actions-differ": "the engines plan different actions",
    "values-differ": "the engines plan different values",
    "outputs-differ": "the engines give different outputs",
  },
  "equivalents-agree": {
    "end-differently": "equivalent configurations end differently",
    "actions-differ": "equivalent configurations are planned differently",
    "one-fails": "an expression fails, and an equivalent one does not",
    "values-differ": "equivalent expressions have different values",
    "types-differ": "equivalent expressions have different types",
  },
  idempotent: {
    fails: "the second plan fails: {}",
    "not-empty": "the second plan is not empty",
    "no-value-changes": "the second plan changes no value, yet is not empty",
  },
  "ignored-drift": {
    shown: "ignored drift is shown as a change",
  },
  "ignored-hidden-from-provider": {
    sent: "the provider sees a change at an ignored path",
  },
  "ignored-never-diffed": {
    diffed: "an ignored value is diffed",
    "mark-updates": "an ignored value's sensitivity causes an update",
  },
  "import-round-trips": {
    fails: "the import fails",
    "value-lost": "an import does not give a value back",
  },
  "import-unchecked": {
    "no-id": "no id that was tried imports the object",
  },
  "matches-oracle": {
    differs: "the plan is not what the configuration calls for",
  },
  "missing-validation": {
    null: "a null ends in a raw error",
    form: "text of another form ends in a raw error",
    shape: "a value of another shape ends in a raw error",
  },
  "no-crash": {
    "function-panics": "panic in the function {}",
    panics: "panic in {}",
    "provider-dies": "the provider crashes",
    hangs: "{} does not end",
  },
  "objects-tracked": {
    dropped: "an object that stays is dropped from the state",
    "destroyed-stays": "a destroyed object stays in the state",
    "not-deleted": "a destroyed object is still there",
    "not-tainted": "a half-made object is not tainted",
    "other-provider": "an object is recorded with another provider configuration",
    "private-data-lost": "a provider's private data is not given back for {}",
    "identity-lost": "an object's identity is not given back for {}",
  },
  "operations-ordered": {
    "changed-early": "an object is changed before what it depends on",
    "destroyed-early": "an object is destroyed before what depends on it",
    "destroyed-before-replacement":
      "an object is destroyed before its replacement is made, despite create_before_destroy",
    "created-first": "a replacement is made before the old object is destroyed, without create_before_destroy",
    "destroyed-before-update":
      "an object is destroyed before what depends on it is updated, despite create_before_destroy",
    "read-early": "a data source is read before a change that it depends on",
  },
  "plan-equals-apply": {
    "not-done": "a planned action is not done",
    "not-planned": "an action is done that was not planned",
    "state-differs": "the new state is not what was planned",
    "output-differs": "an output is not what was planned",
    "object-lost": "a remote object is left out of the state",
  },
  "plan-text-true": {
    "false-value": "the plan's text shows a value that is not so",
    "hidden-value": "the plan's text hides a change",
    "blurs-empty": "the plan's text does not tell an empty string from null",
    "cause-unmarked": "the plan's text does not say what forces a replacement",
    "other-marked": "the plan's text blames a replacement on another attribute",
    "stray-action": "the plan's text has an action that is not planned",
    "missing-action": "the plan's text leaves out an action",
    "other-action": "the plan's text has another action",
    "wrong-move": "the plan's text is wrong about a move",
    "wrong-import": "the plan's text is wrong about an import",
    "wrong-summary": "the plan's text sums it up wrongly",
    "json-forgotten": "the JSON plan's planned values have a forgotten object",
    "json-planned": "the JSON plan's planned values are not those of its changes",
    "json-prior": "the JSON plan's prior state is not that of its changes",
    "json-outputs": "the JSON plan's planned outputs are not those of its changes",
  },
  "redundant-ignore": {
    fails: "ignoring a computed-only attribute fails the apply",
  },
  "rejects-invalid": {
    planned: "an invalid configuration is planned: {}",
  },
  "safeguards-hold": {
    "protected-destroyed": "a protected object is planned to be destroyed",
    "forgotten-destroyed": "an object that is to be forgotten is planned to be destroyed",
    "untargeted-changes": "a change is planned outside the targets",
    "used-destroyed": "a targeted plan destroys an object that an untargeted one still uses",
    "excluded-changes": "a change is planned to what is excluded",
    "condition-ignored": "a condition that is false stops nothing",
  },
  "sensitive-hidden": {
    printed: "a sensitive value is printed",
    "mark-lost": "a result that depends on a marked value is not marked",
  },
  "simulated-value": {
    "made-up": "an error may be due to a value that the simulation made up",
  },
  "updates-apply": {
    fails: "an update fails, though a new object takes the same configuration",
  },
  "upgrade-is-quiet": {
    destroys: "the upgrade destroys an object",
    replaces: "the upgrade replaces an object",
    changes: "the upgrade changes an object",
    loses: "the upgrade loses an object",
    fails: "the plan fails after the upgrade",
  },
  "upgrade-updates": {
    changes: "the upgrade changes an object, which a real provider may replace",
  },
};

/** What stands for a symptom in an id. */
export function keyOfSymptom({ property, code, about }: Symptom): string {
  const words = code === "error" ? "{}" : (lookup(lookup(WORDS, property) ?? {}, code) ?? `${code}: {}`);
  return words.replace(/(: )?\{\}/, (_, lead = "") => (about ? lead + about : ""));
}

/** Any other words are the heading of an engine's error. */
export function symptomFromWords(property: string, words: string): Symptom {
  for (const [code, form] of Object.entries(lookup(WORDS, property) ?? {})) {
    const [start = "", end] = form.split("{}");
    if (words === form.replace(": {}", "")) return { property, code };
    if (end !== undefined && words.startsWith(start) && words.endsWith(end))
      return { property, code, about: words.slice(start.length, words.length - end.length) };
  }
  return { property, code: "error", about: words };
}
