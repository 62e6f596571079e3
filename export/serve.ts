import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { World } from "../engine/batch/prepared-case.js";
import { EMPTY_STATE, parseState, type State, writeState } from "../engine/parse/state.js";
import { Workspace } from "../engine/process/workspace.js";
import { editedSteps } from "../hcl/edit/steps.js";
import { describeEvent } from "../hcl/write/scenario.js";
import { FOLDER_FILE } from "../loader/copy.js";
import { enactOnAll } from "../loader/events.js";
import type { Violation } from "../model/findings/violation.js";
import type { Release } from "../model/release.js";
import { BUILT_IN_TYPE } from "../model/scenario/built-in.js";
import { EVENTS_IN_WORDS, SCHEMA_FILE } from "../model/scenario/example.js";
import type { Schema } from "../model/values/schema.js";
import { readSchemas } from "../provider/schema-json.js";
import { Simulator } from "../provider/simulator.js";
import { InputError, messageOf } from "../support/errors.js";
import type { Dictionary } from "../support/records.js";
import { writeWhole } from "../support/shared-folder.js";
import { readText } from "../support/text-file.js";
import { enactEvents } from "../targets/events.js";
import type { Exportable } from "../targets/exported/folder.js";
import { readWitness } from "../targets/exported/folder.js";
import { refuseUnfitEvents } from "../targets/exported/prepare.js";
import { isServed, prepareScenario } from "../targets/prepare-scenario.js";
import { wrongCalls } from "./received.js";
import { READY } from "./script-parts.js";
import { shellWords } from "./shell.js";
import { servedSchemas } from "./steps.js";

/** What the synthetic provider is to serve. Hand-written steps have no scenario. */
export interface Offer {
  readonly schemas: Dictionary<Schema>;
  readonly scenario?: Exportable;
  /** An exported folder's. Where it is in what the provider is sent, such calls are told of. */
  readonly violation?: Violation;
}

export function offerOf(scenario: Exportable): Offer {
  if (scenario.kind === "example") return { schemas: servedSchemas(scenario) ?? {}, scenario };
  if (!isServed(scenario))
    throw new InputError("this finding is about a real provider or a module, so there is nothing to serve");
  return { schemas: prepareScenario(scenario).schemas, scenario };
}

export async function offerIn(dir: string): Promise<Offer> {
  const path = join(dir, SCHEMA_FILE);
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw new InputError(`${dir} has no ${SCHEMA_FILE}, so there is nothing to serve: its steps don't need planfuzz`);
  }
  const schemas = readSchemas(path, readText(path, FOLDER_FILE));
  const { scenario, violation } = (await readWitness(dir)) ?? {};
  if (scenario && scenario.kind !== "example") refuseUnfitEvents(schemas, scenario);
  return { schemas, scenario, violation };
}

/** What happens before each step. */
function eventsOf(scenario: Exportable): { readonly described: readonly string[]; enact(world: World): State }[] {
  if (scenario.kind === "example")
    return editedSteps(scenario).map(({ event }) => ({
      described: event ? [EVENTS_IN_WORDS[event]] : [],
      enact: (world) => enactOnAll(event, world),
    }));
  return scenario.steps.map((step, index) => ({
    described: (step.events ?? []).flatMap((event) => describeEvent(scenario, step, event)),
    enact: (world) => enactEvents(scenario, index, world),
  }));
}

/** The synthetic provider, for an engine that someone else runs. */
export class Serving {
  private index = -1;

  private constructor(
    private readonly workspace: Workspace,
    private readonly simulator: Simulator,
    private readonly offer: Offer,
    private readonly stateFile: string,
  ) {}

  /** `release` decides the plugin protocol. `stateFile` is that engine's, which events read and may change. */
  static async start(offer: Offer, release: Release, stateFile: string): Promise<Serving> {
    // The workspace is wanted for its provider and its decoy. It runs no command.
    const workspace = await Workspace.open({ path: release.product, spec: release.product, release }, { timeoutMs: 0 });
    const simulator = new Simulator(offer.schemas);
    workspace.provider.serve([
      { simulator, prefix: "", isPaced: true, isHandWritten: (offer.scenario?.kind ?? "example") === "example" },
    ]);
    return new Serving(workspace, simulator, offer, stateFile);
  }

  /** The shell command that attaches an engine. */
  get setting(): string {
    return `export TF_REATTACH_PROVIDERS=${shellWords([this.workspace.reattach])}`;
  }

  /** Tells of the last step's wrong calls and makes the next step's events happen, in shell comments. */
  advance(): string[] {
    const { simulator } = this;
    const { scenario, violation } = this.offer;
    const all = scenario ? eventsOf(scenario) : [];
    const total = Math.max(all.length, 1);
    const index = ++this.index;
    const notes = violation ? wrongCalls(violation, simulator.takeReceived()) : [];
    const { described = [], enact } = all[index] ?? {};
    simulator.failing = new Map();
    if (enact && described.length > 0) {
      const before = this.readState();
      const state = enact({ state: before, simulator, prefix: "" });
      if (state !== before) writeWhole(this.stateFile, writeState([state], this.workspace.engine.release));
      notes.push(...described, ...(state !== before ? [`${this.stateFile} has been changed for that`] : []));
    }
    const next = index + 1 < total ? `Press Enter before you plan step ${index + 2}. ` : "";
    return [...notes.map((note) => `# ${note}`), `${READY} ${index + 1}. ${next}Ctrl-C or "quit" ends it.`];
  }

  close(): void {
    this.workspace.close();
  }

  /** It may be rewritten, so it must not be anybody's real state. */
  private readState(): State {
    const { stateFile } = this;
    if (!existsSync(stateFile)) return EMPTY_STATE;
    try {
      const state = parseState(readText(stateFile, FOLDER_FILE));
      const other = state.resources.find(({ type }) => type !== BUILT_IN_TYPE && !/^planfuzz5?_/.test(type));
      if (other) throw new Error(`it has a real resource, ${other.type}.${other.name}`);
      return state;
    } catch (error) {
      throw new InputError(`${stateFile} is not the steps' state: ${messageOf(error)}. --state names another file`);
    }
  }
}
