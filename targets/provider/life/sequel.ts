import type { PreparedSequel, PreparedStep, Progress } from "../../../engine/batch/prepared-case.js";
import type { Provider } from "../../../engine/install/providers.js";
import type { State } from "../../../engine/parse/state.js";
import { quote, writeArguments, writeBlock } from "../../../hcl/syntax.js";
import { writeLookup } from "../../../hcl/write/provider.js";
import { textOfLines } from "../../../hcl/write/step.js";
import { FUZZED, type Life } from "../../../hints/hint.js";
import { addressOf } from "../../../model/scenario/address.js";
import { versionsOf } from "../../../model/scenario/edit.js";
import { childExpressions, partsOfExpression, settled } from "../../../model/scenario/expression.js";
import {
  findResource,
  type Resource,
  type ResourceScenario,
  type Step,
  sequelsOf,
} from "../../../model/scenario/scenario.js";
import { schemaOf } from "../../../model/scenario/schemas.js";
import { type Purpose, type SequelStep, type Stage, storedAfter } from "../../../model/trace/sequel.js";
import { currentAt, type Failure, isManaged, type StepTrace } from "../../../model/trace/trace.js";
import type { Schema } from "../../../model/values/schema.js";
import { textOf, type Value } from "../../../model/values/value.js";
import { lacksImporter } from "../../../properties/provider/imported.js";
import { type Dictionary, lookup } from "../../../support/records.js";
import { formAskedFor, idIn, USUAL_FORMS } from "./import-id.js";
import type { Importer } from "./importers.js";
import { lookupsFor } from "./lookups.js";

type Steps<Result = void> = Generator<PreparedSequel, Result>;

/** How often a case lets another try its type's importer first. That one may be in another batch, so there is a limit. */
const MOST_WAITS = 4;

export interface SequelSettings {
  readonly life: Life;
  readonly importer: Importer;
  /** Those of the build under test. */
  readonly schemas: Dictionary<Schema>;
  readonly provider: Provider;
  /** Whether the scenario's own steps run on an earlier build. */
  readonly isUpgrade: boolean;
  /** The files of a configuration with no resource. */
  bare(): Dictionary<string>;
  /** The last step of a scenario. */
  prepareLast(scenario: ResourceScenario): PreparedStep;
}

/** What is done to the fuzzed object once a scenario's own steps are over. */
export function* sequelOf(scenario: ResourceScenario, progress: Progress, settings: SequelSettings): Steps {
  const { steps } = progress.trace();
  const fuzzed = findResource(scenario.steps[steps.length - 1], FUZZED);
  // What an ignored attribute should hold is not in the configuration.
  if (!fuzzed || fuzzed.ignore || fuzzed.repeat !== undefined) return;
  yield* new Sequel({ ...scenario, steps: scenario.steps.slice(0, steps.length) }, fuzzed, progress, settings).steps();
}

/**
 * The case's own state always records what exists, so that it is all destroyed in the end. A plan from any other state
 * is never applied, unless it has been seen to do no more than update the same object.
 */
class Sequel {
  private readonly type: string;
  private readonly address: string;
  private readonly last: StepTrace;
  private readonly previous: Resource | undefined;

  constructor(
    private readonly scenario: ResourceScenario,
    private readonly fuzzed: Resource,
    private readonly progress: Progress,
    private readonly settings: SequelSettings,
  ) {
    this.type = schemaOf(scenario, fuzzed.type).real ?? "";
    this.address = addressOf(scenario, fuzzed);
    this.last = progress.trace().steps.at(-1) as StepTrace;
    this.previous = findResource(scenario.steps.at(-2), FUZZED);
  }

  *steps(): Steps {
    const { last, settings } = this;
    const sequels = sequelsOf(this.scenario);
    const object = storedAfter(last, this.address);
    if (this.hasFailedToUpdate() && !settings.isUpgrade) return yield* this.createAfresh();
    if (!object || last.failures.length > 0 || last.replan?.length !== 0) return;
    if (settings.isUpgrade) return yield* this.upgrade();

    // An import also shows which attributes the remote system holds, which the other checks must know.
    const importId = sequels.some((one) => one !== "upgrade") ? yield* this.import(object) : undefined;
    if (sequels.includes("data-source")) yield* this.lookUp(object);
    if (settings.life.lives === "in-state") return;
    const version = sequels.includes("drift") ? yield* this.drift(object) : this.fuzzed;
    if (version && sequels.includes("destroy") && !settings.life.lives) yield* this.destroy(version, importId);
  }

  private hasFailedToUpdate(): boolean {
    const { failures } = this.last;
    const isRefused =
      failures.length > 0 && failures.every(({ kind, phase }) => kind === "refusal" && phase === "apply");
    return isRefused && this.actionIn(this.last) === "update" && failures.some((one) => one.resource === this.address);
  }

  private *createAfresh(): Steps {
    yield this.planned("after-failure", this.previous ?? this.fuzzed, this.progress.state);
    // An update may be refused because the object is protected, and then it can't make way for a new one.
    if ((yield* this.run(this.removal())).failures.length > 0) return;
    yield { ...this.step("create", this.fuzzed), skipsReplan: true };
  }

  private *upgrade(): Steps {
    const { provider, schemas } = this.settings;
    const newer = { providers: [provider], schemas, declared: { isUpgrade: true as const } };
    const { plan } = yield* this.run({ ...this.planned("upgrade", this.fuzzed, this.progress.state), ...newer });
    if (!plan) yield { ...this.planned("upgrade-control", this.fuzzed, this.stateWith(undefined)), ...newer };
  }

  /** Gives the id that worked. */
  private *import(object: Value): Steps<Purpose["importId"]> {
    const { importer, life } = this.settings;
    if (life.importId === false) return undefined;
    for (let waits = 0; waits < MOST_WAITS && importer.isUnknown && importer.isBeingTried; waits++) {
      yield { ...this.step("import", undefined), onlyWaits: true };
    }
    const isHinted = life.importId !== undefined;
    const known = life.importId ?? importer.form;
    const forms = known === undefined ? [...USUAL_FORMS] : [known];
    const tried = new Set<string>();
    let refusals: readonly Failure[] = [];
    for (let form = forms.shift(); form !== undefined; form = forms.shift()) {
      const text = idIn(form, object, this.secrets());
      if (text === undefined || tried.has(text)) continue;
      tried.add(text);
      const importId = { text, form, isHinted };
      const { knownFailures, isUnknown } = importer;
      importer.isBeingTried = true;
      const step = this.importing("import", this.fuzzed, importId);
      const { plan, failures } = yield* this.run({ ...step, knownFailures, isAlone: isUnknown });
      importer.isBeingTried = false;
      if (plan) importer.form = form;
      if (plan) return importId;
      if (knownFailures || failures.some(({ kind }) => kind !== "refusal")) return undefined;
      if (refusals.length === 0 || failures.some(lacksImporter)) refusals = failures;
      if (failures.some(lacksImporter)) break;
      const asked = formAskedFor(failures.map(({ detail }) => detail).join("\n"), this.type, object);
      if (asked && !isHinted) forms.unshift(asked);
    }
    if (refusals.length > 0 && !isHinted) importer.refused(refusals);
    return undefined;
  }

  private *lookUp(object: Value): Steps {
    const source = lookup(this.settings.schemas, `data.${this.type}`);
    for (const one of source ? lookupsFor(this.type, source.type, object) : []) {
      const step = this.planned("data-source", this.fuzzed, this.progress.state, { lookup: one });
      const { failures } = yield* this.run(this.beside(step, writeLookup(this.ownAddress(), one)));
      if (failures.every(({ kind }) => kind !== "refusal")) return;
    }
  }

  /** To a copy of the state from before it, the last update was made elsewhere. Gives the version that is applied. */
  private *drift(object: Value): Steps<Resource | undefined> {
    const { fuzzed, previous, progress } = this;
    const before = progress.trace().steps.at(-2);
    const isSameObject = textOf(storedAfter(before, this.address), "id") === textOf(object, "id");
    if (!previous || previous.ignore || before?.replan?.length !== 0) return fuzzed;
    if (this.actionIn(this.last) !== "update" || !isSameObject) return fuzzed;
    const stale = this.stateWith(progress.earlierStates.at(-1));
    const { plan } = yield* this.run(this.planned("drift", previous, stale));
    const changes = plan?.changes.filter((change) => isManaged(change) && change.action !== "no-op") ?? [];
    if (changes.length !== 1 || currentAt(changes, this.address)?.action !== "update") return fuzzed;
    const { failures, replan } = yield* this.run({ ...this.step("repair", previous), prepare: () => stale });
    return failures.length === 0 && replan?.length === 0 ? previous : undefined;
  }

  private *destroy(version: Resource, importId: Purpose["importId"]): Steps {
    const { state } = this.progress;
    // An object that was only created goes with its parents, so that its Read must do without them.
    const isWhole = this.scenario.steps.length === 1;
    const removal = isWhole ? { ...this.removal(), files: this.settings.bare } : this.removal();
    if ((yield* this.run(removal)).failures.length > 0) return;
    const gone = yield* this.run(this.planned("gone", version, isWhole ? state : this.stateWith(state)));
    if (importId && gone.plan && this.actionIn(gone) !== "create")
      yield this.importing("import-gone", version, importId);
  }

  private *run(step: PreparedSequel): Steps<SequelStep> {
    yield step;
    return this.progress.trace().sequel?.at(-1) as SequelStep;
  }

  /** The last step's configuration, with this version of the fuzzed resource, or without it. */
  private step(stage: Stage, version: Resource | undefined, more?: Partial<Purpose>): PreparedSequel {
    const { scenario, settings } = this;
    const plain = version && { ...version, config: settled(version.config), replace: undefined };
    const resources = (scenario.steps.at(-1) as Step).resources.flatMap((one) =>
      one.name === FUZZED ? (plain ?? []) : { ...one, config: settled(one.config), replace: undefined },
    );
    const purpose: Purpose = {
      stage,
      resource: this.address,
      configured: configuredIn(this.fuzzed),
      configuredBefore: configuredIn(this.previous),
      unreadable: settings.life.unreadable,
      ...more,
    };
    return {
      ...settings.prepareLast({ ...scenario, steps: [...scenario.steps, { mode: "normal", resources }] }),
      purpose,
    };
  }

  private planned(stage: Stage, version: Resource, plansFrom: State, more?: Partial<Purpose>): PreparedSequel {
    return { ...this.step(stage, version, more), isOnlyPlanned: true, plansFrom };
  }

  private removal(): PreparedSequel {
    return { ...this.step("destroy", undefined), skipsReplan: true };
  }

  private importing(stage: Stage, version: Resource, importId: NonNullable<Purpose["importId"]>): PreparedSequel {
    const settings = writeArguments([
      ["to", this.ownAddress()],
      ["id", quote(importId.text)],
    ]);
    const step = this.planned(stage, version, this.stateWith(undefined), { importId });
    return this.beside(step, writeBlock("import", settings));
  }

  private beside(step: PreparedSequel, lines: readonly string[]): PreparedSequel {
    return { ...step, files: (prefix) => ({ ...step.files(prefix), [`${prefix}sequel.tf`]: textOfLines(lines) }) };
  }

  /** The present state, with the fuzzed resource as `other` has it. */
  private stateWith(other: State | undefined): State {
    const { state, prefix } = this.progress;
    const isFuzzed = ({ name }: State["resources"][number]): boolean => name === prefix + FUZZED;
    const resources = [
      ...state.resources.filter((one) => !isFuzzed(one)),
      ...(other?.resources.filter(isFuzzed) ?? []),
    ];
    return { ...state, resources };
  }

  /** An id is printed, so these must not be in one. */
  private secrets(): string[] {
    const { fields = {} } = lookup(this.settings.schemas, this.type)?.type ?? {};
    const marked = versionsOf(this.scenario, FUZZED)
      .flatMap(({ config }) => childExpressions(config))
      .flatMap(([name, value]) => (partsOfExpression(value).some(({ sensitive }) => sensitive) ? name : []));
    return Object.keys(fields).filter((name) => lookup(fields, name)?.sensitive || marked.includes(name));
  }

  private ownAddress(): string {
    return addressOf(this.scenario, this.fuzzed, this.progress.prefix);
  }

  private actionIn({ plan }: StepTrace): string | undefined {
    return currentAt(plan?.changes ?? [], this.address)?.action;
  }
}

function configuredIn(resource: Resource | undefined): string[] {
  const entries = resource ? childExpressions(resource.config) : [];
  return entries.flatMap(([name, { kind }]) => (kind === "null" ? [] : String(name)));
}
