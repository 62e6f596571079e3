import type { Provider } from "../engine/install/providers.js";
import { describeExample, editedSteps } from "../hcl/edit/steps.js";
import { quote, writeArguments, writeBlock } from "../hcl/syntax.js";
import type { WrittenStep } from "../hcl/write/folder.js";
import { STEP_FILE } from "../loader/step-file.js";
import { DEVELOPMENT } from "../model/release.js";
import { isBuiltIn } from "../model/scenario/built-in.js";
import { type ExampleScenario, SCHEMA_FILE, STANDARD_SCHEMAS } from "../model/scenario/example.js";
import type { Step } from "../model/scenario/scenario.js";
import { comparesWrapped } from "../model/scenario/scenario.js";
import { wrapped } from "../model/scenario/structure.js";
import type { Schema } from "../model/values/schema.js";
import { readSchemas } from "../provider/schema-json.js";
import { type Dictionary, mapValues } from "../support/records.js";
import { originalOf } from "../targets/example/expectations.js";
import { stepFiles } from "../targets/example/read.js";
import type { Exportable } from "../targets/exported/folder.js";
import { stepFolders } from "../targets/exported/folder.js";
import { prepareScenario } from "../targets/prepare-scenario.js";

/** An expression that calls a provider's function requires the synthetic provider too, even if it has no use for it. */
const SYNTHETIC_REQUIREMENT = /^ *planfuzz += \{ source = "hashicorp\/planfuzz" \}\n/m;

/** A step as a folder, and what a script must know to run it. */
export interface ExportedStep extends WrittenStep {
  /** Its second plan does not refresh either. */
  readonly skipsRefresh: boolean;
  /** Its plan may be refused, or its apply fail, on the way to the defect. */
  readonly mayBeRefused: boolean;
  readonly mayFail: boolean;
  readonly isInterrupted?: boolean;
  readonly environment?: Dictionary<string>;
}

/** A scenario's step folders, as an engine can run them with no `init`. */
export function exportedSteps(scenario: Exportable, provider?: Provider): ExportedStep[] {
  if (scenario.kind === "example") return ofExample(scenario);
  return stepFolders(scenario).map((written, index) => {
    const { mode, mistake, events = [] } = scenario.steps[index] as Step;
    const files = mapValues(written.files, (text, name) => {
      // `step.json` has no way to say this mode. Without that file, `check` plans as the scenario says.
      if (name === STEP_FILE) return mode === "generating" ? undefined : text;
      return isBuiltIn(scenario) ? text.replace(SYNTHETIC_REQUIREMENT, "") : text;
    });
    return {
      ...written,
      files: provider ? { "versions.tf": `${writePin(provider).join("\n")}\n`, ...files } : files,
      skipsRefresh: mode === "no-refresh",
      mayBeRefused: mistake !== undefined,
      mayFail: events.some(({ kind }) => kind === "fail"),
    };
  });
}

function ofExample(scenario: ExampleScenario): ExportedStep[] {
  const described = describeExample(scenario);
  return editedSteps(scenario).map((step, index) => {
    const { plan = [], event, environment } = step;
    const texts = Object.values(step.files);
    return {
      directory: `step${index + 1}`,
      hcl: described[index] ?? [],
      files: stepFiles(step),
      callsModules: texts.some((text) => /^(module | *"module":)/m.test(text)),
      flags: plan,
      variables: [],
      environment,
      skipsRefresh: plan.includes("-refresh=false"),
      mayBeRefused: false,
      mayFail: event === "fail" || event === "interrupt" || texts.some((text) => text.includes('"false"')),
      isInterrupted: event === "interrupt",
    };
  });
}

/** Those that the synthetic provider serves, where a scenario needs it. */
export function servedSchemas(scenario: Exportable): Dictionary<Schema> | undefined {
  if (scenario.kind !== "example") return isBuiltIn(scenario) ? undefined : prepareScenario(scenario).schemas;
  const steps = editedSteps(scenario);
  const text = steps.flatMap((step) => Object.values(stepFiles(step))).join();
  const own = steps[0]?.files[SCHEMA_FILE];
  const standard = mapValues(STANDARD_SCHEMAS, (schema, type) =>
    text.includes(type.replace("data.", "")) ? schema : undefined,
  );
  return text.includes("planfuzz") ? { ...standard, ...(own && readSchemas(SCHEMA_FILE, own)) } : undefined;
}

/** What a scenario is compared with, if anything. */
export function twinOf(scenario: Exportable): Exportable | undefined {
  if (scenario.kind !== "example") return comparesWrapped(scenario) ? wrapped(scenario) : undefined;
  return originalOf(scenario).edits.length < scenario.edits.length ? originalOf(scenario) : undefined;
}

function writePin({ name, product, version }: Provider): string[] {
  const settings: [string, string][] = [["source", quote(product)]];
  if (version !== DEVELOPMENT) settings.push(["version", quote(version)]);
  return writeBlock("terraform", writeBlock("required_providers", writeBlock(`${name} =`, writeArguments(settings))));
}
