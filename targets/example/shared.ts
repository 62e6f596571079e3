import { relative } from "node:path";
import type { PreparedCase, PreparedStep } from "../../engine/batch/prepared-case.js";
import { withPrefix } from "../../hcl/edit/prefixed.js";
import { REQUIREMENTS_FILE } from "../../loader/step.js";
import { LEASE, PING } from "../../model/scenario/schemas.js";
import { type Dictionary, mapValues } from "../../support/records.js";

const ROOT_FILE = /^[^/]+\.(tf|tofu)(\.json)?$/;

/** The synthetic provider serves each case's types under names of their own. */
const OWN_TYPE = new RegExp(String.raw`\b(?!(?:${LEASE}|${PING})\b)planfuzz5?_(?=\w)`, "g");

const REQUIREMENTS = JSON.stringify({
  terraform: {
    required_providers: { planfuzz: { source: "hashicorp/planfuzz" }, planfuzz5: { source: "hashicorp/planfuzz5" } },
  },
});

/** A hand-written case that can share an engine process, if all its names can take a prefix. */
export function shareable(prepared: PreparedCase): PreparedCase | undefined {
  const steps = prepared.reach ? [undefined] : prepared.steps.map(shareableStep);
  return steps.every((step) => step !== undefined) ? { ...prepared, steps } : undefined;
}

function shareableStep(step: PreparedStep): PreparedStep | undefined {
  const { directory = "", flags, environment, modules, declared } = step;
  const { [REQUIREMENTS_FILE]: required = "", ...files }: Dictionary<string> = Object.fromEntries(
    Object.entries(step.files("")).map(([path, content]) => [relative(directory, path), String(content)]),
  );
  const isUsual = Object.keys(files).every((path) => /^(?!\.).*\.(tf|tofu)(\.json)?$/.test(path));
  const rootFiles =
    isUsual &&
    // Each name that it requires is one of those that all share.
    !/builtin|aliases|"(?!planfuzz5?")[\w-]+":\{"source"/.test(required) &&
    withPrefix(mapValues(files, (text, path) => (ROOT_FILE.test(path) ? text : undefined)));
  if (!rootFiles) return undefined;
  const typed = (text: string, prefix: string): string => text.replace(OWN_TYPE, `$&${prefix}`);
  const hasCheck = Object.values(files).some((text) => /^(check | *"check":)/m.test(text) && /\bdata\b/.test(text));
  const own = flags?.("") ?? [];
  const addressed = own.map((flag) => /^(-\w+=(?:data\.|ephemeral\.)?[\w-]+\.)(.*)/s.exec(flag));
  return {
    ...step,
    directory: undefined,
    unguarded: undefined,
    files: (prefix) => ({
      ...Object.fromEntries(
        Object.entries({ ...files, ...rootFiles(prefix) }).map(([path, text]) => [prefix + path, typed(text, prefix)]),
      ),
      [REQUIREMENTS_FILE]: REQUIREMENTS,
    }),
    modules: (prefix) =>
      (modules?.("") ?? []).map(({ Key, Source, Dir }) => ({
        Key: prefix + Key,
        Source: Key.includes(".") ? Source : `./${prefix}${Source.slice(2)}`,
        Dir: prefix + Dir,
      })),
    flags: (prefix) =>
      own.map((flag, at) => (addressed[at] ? typed(`${addressed[at][1]}${prefix}${addressed[at][2]}`, prefix) : flag)),
    environment: (prefix) =>
      Object.fromEntries(Object.entries(environment?.("") ?? {}).map(([name, text]) => [prefix + name, text])),
    company: JSON.stringify([
      own
        .filter((flag) => !flag.startsWith("-replace="))
        .map((flag) => flag.replace(/(?<=^-(target|exclude))=.*/s, "")),
      step.isInterrupted,
      // A check's data source waits for all else, so a batch mate that fails would hold it up.
      hasCheck && (declared?.neverFails && !step.prepare ? "waits" : files),
    ]),
  };
}
