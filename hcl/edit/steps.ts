import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { BUILT_IN_TYPE } from "../../model/scenario/built-in.js";
import {
  type BlockAddress,
  type EditOf,
  EVENTS_IN_WORDS,
  type ExampleEdit,
  type ExampleScenario,
  type ExampleStep,
  editsOf,
  SCHEMA_FILE,
  SERVED_TYPE,
} from "../../model/scenario/example.js";
import { type Dictionary, groupBy, mapValues, uniqueBy, weaklyMemoized } from "../../support/records.js";
import { paragraphs, writeArguments, writeBlock, writeList } from "../syntax.js";
import { labelIn } from "../tree/block.js";
import { edited } from "../tree/edit.js";
import { stringIn } from "../tree/expr.js";
import { asJson } from "./as-json.js";
import { withDependents } from "./dependents.js";
import { helperResource, type Patch, REQUIRES_PROVIDER, rewritten } from "./rewrites.js";
import { withSetting } from "./settings.js";
import { type BlockSite, blocksOfStep, type ExprSite, exprsOfStep, MODULE_SOURCE, NATIVE_FILE } from "./sites.js";

/** Declares what the edits in its folder refer to. */
const HELPERS = "edits.tf";
const WRAPPED = "wrapped";

/** What the edits have added is known by its name. */
export const ADDED_BY_EDIT: RegExp = /\bedit\d+\b/;

/** What an edit adds stays built in, since a provider's own configuration may read it. */
const OWN_BUILT_IN: RegExp = new RegExp(`${BUILT_IN_TYPE}(?!(\\.|" ")edit\\d)`, "g");

/** An edit that has an effect in a step. */
export interface Made {
  readonly edit: ExampleEdit;
  readonly site: BlockSite | ExprSite;
  readonly patch: Patch;
}

export interface EditedStep extends ExampleStep {
  readonly made: readonly Made[];
}

/** The steps with all the edits made. */
export const editedSteps: (scenario: ExampleScenario) => readonly EditedStep[] = weaklyMemoized((scenario) => {
  const { steps, edits } = scenario;
  const length = Math.max(steps.length, ...edits.map((edit) => ("step" in edit ? edit.step + 1 : 0)));
  const [wrap] = editsOf(scenario, "wrap");
  return Array.from({ length }, (_, index) => {
    const { files = {}, environment } = steps.at(-1) ?? {};
    const own = steps[index] ?? { files, environment };
    const isNow = ({ step }: { step: number }): boolean => step === index;
    const served =
      editsOf(scenario, "serve").length > 0 ? (text: string) => text.replace(OWN_BUILT_IN, SERVED_TYPE) : String;
    const made = madeIn(own, edits, index);
    const patched = withPatches(own, made, served);
    const step: EditedStep = {
      ...patched,
      plan: (own.plan ?? editsOf(scenario, "plan").find(isNow)?.flags)?.map(served),
      event: own.event ?? editsOf(scenario, "event").find(isNow)?.event,
      expect: own.expect,
      made,
    };
    const placed = wrap ? { ...step, ...wrapped(step, wrap, index) } : step;
    const spelt = editsOf(scenario, "json").length > 0 ? inJson(placed.files) : placed.files;
    return { ...placed, files: { ...spelt, ...recordOfSources(made, wrap ? [WRAPPED] : []) } };
  });
});

/** What `init` would have recorded of the calls whose sources are edited, had it run before that. */
function recordOfSources(made: readonly Made[], callers: readonly string[]): Dictionary<string> {
  const Modules = made.flatMap(({ site }) => {
    const Source = "place" in site && site.place === MODULE_SOURCE ? stringIn(site.attribute.value) : undefined;
    return Source ? { Key: [...callers, labelIn(site.block)].join("."), Source, Dir: join(...callers, Source) } : [];
  });
  return Modules.length > 0 ? { ".terraform/modules/modules.json": `${JSON.stringify({ Modules })}\n` } : {};
}

/** Of the edits to one piece of text, the outermost counts. */
function madeIn(step: ExampleStep, edits: readonly ExampleEdit[], index: number): Made[] {
  const all = edits.flatMap((edit, number): Made[] => {
    if (!("at" in edit) || (edit.kind === "postpone" ? index >= edit.step : index < edit.step)) return [];
    const isIt = ({ at }: { at: BlockAddress }): boolean => isDeepStrictEqual(at, edit.at);
    const name = `edit${number + 1}`;
    const by = (site: Made["site"], patch: Patch | undefined): Made[] => (patch ? [{ edit, site, patch }] : []);
    if (edit.kind === "rewrite")
      return exprsOfStep(step).flatMap((site) => (isIt(site) ? by(site, rewritten(site, edit.as, name)) : []));
    return blocksOfStep(step)
      .filter(isIt)
      .flatMap((site) => {
        if (edit.kind === "set") return by(site, withSetting(site.block, edit.setting, name, index));
        if (edit.kind === "repeat") return by(site, written(site, 2));
        const gone = edit.kind === "drop" ? [site] : (withDependents(step, site) ?? []);
        return gone.flatMap((one) => by(one, written(one, 0)));
      });
  });
  const covers = (outer: Made, inner: Made): boolean => {
    const [[a], [b]] = [outer.patch.replacements, inner.patch.replacements];
    return (
      outer.site.at.file === inner.site.at.file &&
      a !== undefined &&
      b !== undefined &&
      a.start <= b.start &&
      b.end <= a.end
    );
  };
  return all.filter(
    (one, at) =>
      !all.some((other, before) => other !== one && covers(other, one) && (before < at || !covers(one, other))),
  );
}

/** Has a block stand so many times in its file. */
function written({ block: { file, start, end } }: BlockSite, times: number): Patch {
  return { replacements: [{ start, end, text: Array(times).fill(file.text.slice(start, end)).join("\n\n") }] };
}

/** `served` names the types of the example's own resources. */
function withPatches(
  step: ExampleStep,
  made: readonly Made[],
  served: (text: string) => string,
): Pick<ExampleStep, "files" | "environment"> {
  const patchesOf = (file: string): Patch[] =>
    made.filter(({ site }) => site.at.file === file).map(({ patch }) => patch);
  const own = mapValues(step.files, (text, path) =>
    edited(
      { path, text },
      patchesOf(path).flatMap(({ replacements }) => replacements),
    ),
  );
  const added = [...groupBy(made, ({ site }) => dirname(site.at.file))].flatMap(([folder, here]) => {
    const hasRequirements = blocksOfStep(step).some(
      ({ at }) => at.block === "terraform" && dirname(at.file) === folder,
    );
    const declared = uniqueBy(here.flatMap(({ patch }) => patch.declared ?? [])).filter(
      (text) => text !== REQUIRES_PROVIDER || !hasRequirements,
    );
    return [
      ...(declared.length > 0 ? [[HELPERS, `${declared.join("\n\n")}\n`] as const] : []),
      ...here.flatMap(({ patch }) => Object.entries(patch.files ?? {})),
    ].map(([path, text]): [string, string] => [join(folder, path), text]);
  });
  const variables = [step, ...made.map(({ patch }) => patch)].flatMap(({ environment = {} }) =>
    Object.entries(environment),
  );
  return {
    files: mapValues({ ...own, ...Object.fromEntries(added) }, served),
    environment: variables.length > 0 ? Object.fromEntries(variables) : undefined,
  };
}

/** What the addresses of an example start with, in a step in which its module has one instance. */
export function wrappedAddress({ by }: EditOf<"wrap">): string {
  return `module.${WRAPPED}${{ count: "[0]", for_each: '["0"]', call: "", enabled: "", depends_on: "" }[by]}.`;
}

function wrapped({ files, plan, environment = {} }: ExampleStep, wrap: EditOf<"wrap">, index: number): ExampleStep {
  const instances = index < wrap.step ? 1 : wrap.instances;
  const keys = Array.from({ length: instances }, (_, key) => `"${key}"`);
  const setting = {
    call: [],
    count: [`count = ${instances}`],
    for_each: [`for_each = toset(${writeList(keys)})`],
    enabled: writeBlock("lifecycle", [`enabled = ${instances > 0}`]),
    depends_on: ["depends_on = [terraform_data.edit0]"],
  }[wrap.by];
  const passed = Object.keys(environment);
  const lines = paragraphs([
    ...passed.map((name) => writeBlock(`variable "${name}"`, ["type = any"])),
    wrap.by === "depends_on" ? [helperResource("edit0", `input = ${index + 1}`)] : [],
    writeBlock(
      `module "${WRAPPED}"`,
      paragraphs([
        writeArguments([["source", `"./${WRAPPED}"`], ...passed.map((name) => [name, `var.${name}`] as const)]),
        setting,
      ]),
    ),
  ]);
  const moved = Object.entries(files).map(([path, text]) => [path === SCHEMA_FILE ? path : join(WRAPPED, path), text]);
  return {
    files: { "main.tf": `${lines.join("\n")}\n`, ...Object.fromEntries(moved) },
    plan: plan?.map((flag) => flag.replace(/^(-(target|exclude|replace)=)/, `$1${wrappedAddress(wrap)}`)),
  };
}

function inJson(files: Dictionary<string>): Dictionary<string> {
  const entries = Object.entries(files).map(([path, text]) => {
    const json = NATIVE_FILE.test(path) ? asJson({ path, text }) : undefined;
    return json === undefined ? [path, text] : [`${path}.json`, json];
  });
  return Object.fromEntries(entries);
}

/** Lines of HCL for people, a list for each step. */
export function describeExample(scenario: ExampleScenario): string[][] {
  return editedSteps(scenario).map(({ files, plan = [], event, environment = {} }) => {
    const shown = Object.entries(files).filter(([, text]) => text.trim() !== "");
    const linesOf = ([path, text]: [string, string]): string[] => [
      ...(shown.length > 1 || !NATIVE_FILE.test(path) ? [`# ${path}`] : []),
      ...text
        .trim()
        .replace(/[ \t]+$/gm, "")
        .replace(/(\r?\n){3,}/g, "\n\n")
        .split(/\r?\n/),
    ];
    const notes = [
      ...(event ? [EVENTS_IN_WORDS[event]] : []),
      ...Object.entries(environment).map(([name, text]) => `with TF_VAR_${name}=${text.replace(/\s+/g, " ")}`),
      ...(plan.length > 0 ? [`planned with ${plan.join(" ")}`] : []),
    ];
    return paragraphs([notes.map((note) => `# ${note}`), ...shown.map(linesOf)]);
  });
}
