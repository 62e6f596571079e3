import { quote, writeBlock } from "../../hcl/syntax.js";
import { textOfLines } from "../../hcl/write/step.js";
import type { Leftover } from "../../model/findings/result.js";
import { BUILT_IN_TYPE } from "../../model/scenario/built-in.js";
import { MODE_FLAGS } from "../../model/scenario/scenario.js";
import type { Message } from "../../model/trace/message.js";
import { says } from "../../model/trace/message.js";
import type { Milestone } from "../../model/trace/trace.js";
import { currentAt, isManaged } from "../../model/trace/trace.js";
import { textOf } from "../../model/values/value.js";
import { uniqueBy } from "../../support/records.js";
import { classify } from "../parse/messages.js";
import { passagesOf, progressIn } from "../parse/output.js";
import type { StateResource } from "../parse/state.js";
import { storedObjects } from "../parse/state.js";
import type { Workspace } from "../process/workspace.js";
import type { RunningCase } from "./running-case.js";

// An apply that fails half way can leave a real object that no state has. Its name is all there is to find it by.

export interface Stranded extends Omit<Leftover, "state"> {
  /** The ids by which it may be imported. Each has a name that no other object has. */
  readonly importIds: readonly string[];
  /** They have the form of its type's ids. Otherwise, that they lead nowhere shows nothing. */
  readonly hasKnownIds: boolean;
  /** Its provider said that it could not be made, so it counts only if it is found. */
  readonly isRefused?: boolean;
}

/**
 * An apply's output without the operations that began once its provider was dead. The engine has only so many `slots`, and
 * an operation that never completes frees its own only by failing. Those `refused` have failed for a reason of their own.
 */
export function untilDeath(stdout: string, slots: number, refused: number): string {
  const lines = stdout.split(/^/m).map((text) => ({ text, milestone: progressIn(text).progress[0] }));
  const keyOf = (one?: Milestone): string => `${one?.action} ${one?.printedAddress}`;
  const complete = new Set(lines.flatMap(({ milestone }) => (milestone?.is === "complete" ? keyOf(milestone) : [])));
  const late = new Set(
    lines
      .filter(({ milestone }) => milestone?.is === "begun" && !complete.has(keyOf(milestone)))
      .slice(slots + refused),
  );
  return lines.flatMap((line) => (late.has(line) ? [] : line.text)).join("");
}

/** What a failed apply may have left. Without an `outcome`, nothing is known of how far it came. */
export function strandedIn(
  { observed, naming, state, prepared }: RunningCase,
  outcome?: { readonly stdout: string; readonly accounted: boolean },
): Stranded[] {
  const { progress } = progressIn(naming.plain(outcome?.stdout ?? ""));
  const objects = storedObjects(state, naming);
  const isRefused =
    outcome?.accounted &&
    observed.failures.length > 0 &&
    observed.failures.every(({ kind }) => kind !== "crash" && kind !== "hang");
  return (observed.plan?.changes ?? []).flatMap((change): Stranded[] => {
    const action = change.action === "update" ? "update" : "create";
    const reached = (is: Milestone["is"]): boolean =>
      progress.some((one) => one.printedAddress === change.printedAddress && one.action === action && one.is === is);
    const isTried = outcome
      ? reached("begun") && !reached("complete")
      : change.after.kind !== "null" && change.action !== "no-op";
    if (!isTried || !isManaged(change) || change.type === BUILT_IN_TYPE || change.isImported) return [];

    const kept = currentAt(objects, change.address)?.value;
    const [before, after] = [change.before, change.after].map((value) => prepared.identify?.(change, value));
    const { type, address } = change;
    const searchFor = (...all: (typeof after)[]): Pick<Stranded, "importIds" | "hasKnownIds"> => ({
      importIds: uniqueBy(all.flatMap((one) => one?.importId ?? one?.name ?? [])),
      hasKnownIds: all.every((one) => !one || one.importId !== undefined),
    });
    const name = after?.name ?? textOf(change.after, "name") ?? address;
    if (action === "create") {
      const isTracked = kept !== undefined && textOf(kept, "id") !== textOf(change.before, "id");
      const hasEnded = outcome?.accounted && !observed.failures.some(({ fatal }) => fatal);
      const why = hasEnded ? "its create failed" : "its create was cut short";
      return isTracked ? [] : [{ type, name, why, ...searchFor(after), isRefused }];
    }
    // A rename that fails may leave the object under either name, whichever the state has.
    const id = textOf(change.before, "id");
    if (kept && before?.name === after?.name) return [];
    const why = kept ? "a failed update may have renamed it" : "a failed update dropped it from the state";
    return [
      {
        type,
        name: uniqueBy([before?.name ?? name, name]).join(" or "),
        id,
        why,
        ...searchFor(before, after),
        isRefused: kept !== undefined,
      },
    ];
  });
}

interface Search {
  readonly running: RunningCase;
  readonly stranded: Stranded;
  readonly id: string;
  /** The name of a resource to import it into. */
  readonly label: string;
}

/** Imports what can be found into its case's state, to be destroyed with the rest. Gives what may remain. */
export async function recoverStranded(workspace: Workspace, runningCases: readonly RunningCase[]): Promise<Leftover[]> {
  const searches = runningCases.flatMap((running) =>
    running.stranded.flatMap((stranded, at) =>
      stranded.importIds.map((id, nth) => ({ running, stranded, id, label: `${running.prefix}stranded_${at}_${nth}` })),
    ),
  );
  const { absent, failing } = await triedTogether(workspace, searches);
  const found = new Set<Stranded>();
  const unimportable = new Set<string>();
  for (const search of searches.filter((one) => !absent.has(one) && !failing.has(one))) {
    const { type } = search.stranded;
    const errors = unimportable.has(type) ? undefined : await importInto(workspace, search);
    if (errors === "") found.add(search.stranded);
    if (errors && says(classify(errors), "no-importer")) unimportable.add(type);
  }
  const isGone = (stranded: Stranded): boolean =>
    stranded.importIds.length > 0 &&
    (stranded.hasKnownIds || [...found].some(({ type }) => type === stranded.type)) &&
    searches.every((one) => one.stranded !== stranded || absent.has(one));
  return runningCases
    .flatMap(({ stranded }) => stranded.splice(0))
    .filter((one) => !one.isRefused && !found.has(one) && !isGone(one))
    .map(({ type, name, id, why }) => ({ type, name, id, why }));
}

/** One plan tells of most that they are not there, or that their ids are refused, which spares each a command of its own. */
async function triedTogether(
  workspace: Workspace,
  searches: readonly Search[],
): Promise<Record<"absent" | "failing", Set<Search>>> {
  const [first] = searches;
  if (!first) return { absent: new Set(), failing: new Set() };
  const addressOf = ({ stranded, label }: Search): string => `${stranded.type}.${label}`;
  load(
    workspace,
    first,
    searches.flatMap((one) => writeBlock("import", [`to = ${addressOf(one)}`, `id = ${quote(one.id)}`])),
  );
  const { stderr } = await workspace.run(["plan", "-no-color", ...MODE_FLAGS.generating]);
  const errors = passagesOf(stderr).map(({ text }) => classify(text));
  const those = (isAbout: (error: Message, search: Search) => boolean): Set<Search> =>
    new Set(searches.filter((search) => errors.some((error) => isAbout(error, search))));
  return {
    absent: those(
      (error, search) => says(error, "nothing-to-import") && error.detail.includes(`"${addressOf(search)}"`),
    ),
    // An error about the configuration that was written for it has a place, and shows that it is there.
    failing: those(
      ({ range, codes, detail }, { id }) =>
        !range && !codes.includes("passed-on") && detail.split("\n")[0]?.includes(id) === true,
    ),
  };
}

/** Gives the engine's errors, if it had any. */
async function importInto(workspace: Workspace, search: Search): Promise<string> {
  const { running, stranded, id, label } = search;
  load(workspace, search, writeBlock(`resource "${stranded.type}" "${label}"`, []));
  const { exitCode, stderr } = await workspace.run(["import", "-no-color", `${stranded.type}.${label}`, id]);
  if (exitCode !== 0) return stderr || "it timed out";
  const { state } = running;
  const idsIn = ({ instances }: StateResource): unknown[] =>
    instances.map(({ attributes }) => (attributes as { id?: unknown }).id);
  const isNews = (imported: StateResource): boolean =>
    !state.resources.some(
      (one) => one.type === imported.type && idsIn(one).some((own) => own && idsIn(imported).includes(own)),
    );
  // It may lie inside any other object of its case, and so goes first.
  const dependencies = state.resources.map(({ type, name }) => `${type}.${name}`);
  const imported = workspace
    .readState()
    .resources.filter(isNews)
    .map((one) => ({ ...one, instances: one.instances.map((instance) => ({ ...instance, dependencies })) }));
  running.state = { ...state, resources: [...state.resources, ...imported] };
  return "";
}

function load(workspace: Workspace, { running: { prepared } }: Search, lines: readonly string[]): void {
  const files = { ...prepared.teardown?.files(""), "stranded.tf": textOfLines(lines) };
  workspace.provider.serve([]);
  workspace.folder.load({ files: new Map(Object.entries(files)), providers: prepared.providers });
}
