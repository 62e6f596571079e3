import fc from "fast-check";
import type { Provider } from "../../engine/install/providers.js";
import type { Workspace } from "../../engine/process/workspace.js";
import type { Feature } from "../../features/features.js";
import { sampleOnce } from "../../generators/arbitrary.js";
import { drawWideUpdate } from "../../generators/hinted/update.js";
import { drawHinted } from "../../generators/hinted/value.js";
import { Random } from "../../generators/random.js";
import { type Expression, rewriteAt, type Site, sitesOf } from "../../model/scenario/expression.js";
import { jsonOf } from "../../model/scenario/variables.js";
import { kindOf } from "../../model/values/type.js";
import type { ProviderSchema } from "../../provider/schema-json.js";
import { InputError } from "../../support/errors.js";
import { lookup } from "../../support/records.js";
import type { Json } from "../json.js";
import { FORMAT, type Hints, loadHints } from "../load.js";
import type { Learnt } from "../starter.js";
import { candidatesFor, plainestOf } from "./candidates.js";
import { keysOf } from "./guesses.js";
import { innermost, LearntType, type Route } from "./learnt-type.js";
import { lessonIn } from "./messages.js";

import { type Refusal, refusalsOf, type Sample } from "./validate.js";

const ROUNDS = 8;
/** For one round: of each type, and of all together unless that leaves a type fewer than the least. */
const SAMPLES = { most: 60, least: 4, inAll: 1500 };
/** The most attributes for which one round searches values that pass. */
const MOST_SEARCHES = 30;
const SPARSE_EVERY = 4;
/** The samples take turns with these. */
const FEATURES: readonly (readonly Feature[])[] = [[], ["null-elements", "write-only"], ["odd-strings"]];

export interface Learning {
  readonly provider: Provider;
  readonly offered: ProviderSchema;
  /** The user's hints, which lie over what is learnt. */
  readonly file?: Json;
  readonly types: readonly string[];
  readonly workspace: Workspace;
  readonly signal?: AbortSignal;
}

export interface Outcome {
  readonly hints: Hints;
  readonly learnt: Learnt;
  readonly remarks: readonly string[];
  /** The attributes, each after its type, for which no value passed. */
  readonly unsolved: readonly string[];
}

/** A refusal from which no rule could be read. */
interface Puzzle {
  readonly sample: Sample;
  readonly route: Route;
  readonly message: string;
}

/** Asks the provider's validators about drawn values until they have nothing new to say. The same build gives the same hints. */
export function askValidators(learning: Learning): Promise<Outcome> {
  return new Learner(learning, learning.types).learn();
}

class Learner {
  private readonly learnt: Map<string, LearntType>;

  private readonly searched: Set<string> = new Set();
  private readonly unsolved: string[] = [];
  private readonly remarks: string[] = [];

  constructor(
    private readonly learning: Learning,
    names: readonly string[],
  ) {
    const { schemas } = learning.offered;
    this.learnt = new Map(
      names.map((name) => [name, new LearntType(lookup(schemas, name)?.type ?? "dynamic", keysOf(name, schemas))]),
    );
  }

  async learn(): Promise<Outcome> {
    let open = [...this.learnt.keys()];
    for (let round = 0; round < ROUNDS && open.length > 0; round++) open = await this.ask(open, round);
    return { hints: await this.load(), learnt: this.contents(), remarks: this.remarks, unsolved: this.unsolved };
  }

  /** Gives the types about which something was learnt. */
  private async ask(names: readonly string[], round: number): Promise<string[]> {
    const count = Math.max(SAMPLES.least, Math.min(SAMPLES.most, Math.floor(SAMPLES.inAll / names.length)));
    const hints = await this.load();
    const samples = names.flatMap((name) => this.draw(hints, name, count, round));
    const refusals = await this.validate(samples);
    const undo = new Map(names.map((name) => [name, this.of(name).checkpoint()]));
    const taught = new Set<string>();
    const puzzles = new Map<string, Puzzle>();
    for (const [at, sample] of samples.entries()) {
      const learnt = this.of(sample.name);
      for (const refusal of refusals?.[at] ?? []) {
        const [named, lesson] = [learnt.routeOf(refusal), lessonIn(refusal.message)];
        const route = lesson?.about === "element" && named.length === 0 ? listWithNull(sample) : named;
        const place = [sample.name, ...route].join(".");
        if (lesson && learnt.learn(lesson, route)) taught.add(place).add(sample.name);
        else if (!lesson || lesson.about === "value") puzzles.set(place, { sample, route, message: refusal.message });
      }
    }
    const fresh = [...puzzles]
      .filter(([place]) => !taught.has(place) && !this.searched.has(place))
      .slice(0, MOST_SEARCHES);
    for (const [place, { sample }] of fresh) [this.searched.add(place), taught.add(sample.name)];
    await this.search(fresh.map(([, puzzle]) => puzzle));
    const after = await this.load();
    const impossible = names.filter((name) => taught.has(name) && !this.canDraw(after, name));
    for (const name of impossible) {
      undo.get(name)?.();
      this.remarks.push(
        `What the validators of ${name} say fits no configuration, so not all of it is used: give it hints.`,
      );
    }
    return names.filter((name) => taught.has(name) && !impossible.includes(name));
  }

  /** Validators of which any one may pass all speak up at once, and then seem to contradict each other. */
  private canDraw(hints: Hints, name: string): boolean {
    try {
      return this.draw(hints, name, SAMPLES.least, 0).length > 0;
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  }

  /** Tries values of the usual forms in the place of each that was refused. */
  private async search(puzzles: readonly Puzzle[]): Promise<void> {
    const tries = puzzles.flatMap((puzzle) => {
      const { sample, route, message } = puzzle;
      const learnt = this.of(sample.name);
      const kind = innermost(learnt.fieldAt(route)?.type ?? "dynamic");
      if (kind !== "string" && kind !== "number") return [];
      const places = sitesOf(sample.type, sample.config).filter(
        (site) => site.type === kind && String(routeTo(site)) === String(route),
      );
      const plain = places.length > 0 ? candidatesFor(kind, message) : [];
      const suffixed = learnt.isNaming(route) ? plain.map((one): Expression => ({ ...one, unique: true })) : [];
      return [...plain, ...suffixed].map((value) => ({
        ...sample,
        config: places.reduce((config, { path }) => rewriteAt(config, path, () => value), sample.config),
        puzzle,
        value,
      }));
    });
    const refusals = tries.length > 0 ? await this.validate(tries) : undefined;
    for (const puzzle of refusals ? new Set(tries.map((one) => one.puzzle)) : []) {
      const { sample, route } = puzzle;
      const learnt = this.of(sample.name);
      const isAbout = (refusal: Refusal): boolean => String(learnt.routeOf(refusal)) === String(route);
      const passed = tries.filter((one, at) => one.puzzle === puzzle && !refusals?.[at]?.some(isAbout));
      const isUnique = passed.some(({ value }) => value.unique);
      const values = plainestOf(
        passed.filter(({ value }) => Boolean(value.unique) === isUnique).map(({ value }) => value),
      );
      const plain = values.map((value) => jsonOf({ ...value, unique: undefined }));
      if (values.length > 0) learnt.allowOnly(route, plain, isUnique);
      else this.unsolved.push([sample.name, ...route].join("."));
      if (values.length === 0 && learnt.fieldAt(route)?.presence !== "required") learnt.ban(route);
    }
  }

  private draw(hints: Hints, name: string, count: number, round: number): Sample[] {
    const { type } = this.of(name);
    const slot = { type, hint: hints.of(name), isBlock: true };
    const configs = fc.gen().map((draw) =>
      Array.from({ length: slot.hint.length > 0 ? count : 0 }, (_, at) => {
        const random = new Random(draw, FEATURES[at % FEATURES.length]);
        const config = drawHinted(random, slot);
        // Each attribute that is set asks one more validator, but only a sparse sample shows what must be set.
        return at % SPARSE_EVERY === 0 ? config : drawWideUpdate(random, slot, config, 0.9);
      }),
    );
    return sampleOnce(configs, `${name}/${round}`).map((config) => ({ name, type, config }));
  }

  private async validate(samples: readonly Sample[]): Promise<Refusal[][] | undefined> {
    const { provider, workspace, signal } = this.learning;
    const refusals = await refusalsOf(samples, provider, workspace, signal);
    const remark = "The provider did not answer `validate` to the end, so not all of its validators were learnt.";
    if (!refusals && !this.remarks.includes(remark)) this.remarks.push(remark);
    return refusals;
  }

  private of(name: string): LearntType {
    return this.learnt.get(name) as LearntType;
  }

  private contents(): Learnt {
    const resources = [...this.learnt].map(([name, learnt]) => [name, learnt.hint()] as const);
    return { prerequisites: {}, resources: Object.fromEntries(resources) };
  }

  private load(): Promise<Hints> {
    const { provider, offered, file } = this.learning;
    const learnt = JSON.stringify({ format: FORMAT, ...this.contents() });
    return loadHints(file, { provider: provider.product, ...offered, learnt });
  }
}

function routeTo(site: Site): Route {
  return [...site.above, site].flatMap(({ field, path }) => (field ? String(path.at(-1)) : []));
}

/** SDKv2 refuses a null in any list, and does not say in which. */
function listWithNull({ type, config }: Sample): Route {
  const site = sitesOf(type, config).find(
    ({ expression, above }) =>
      expression.kind === "null" && ["list", "set"].includes(kindOf(above.at(-1)?.type ?? type)),
  );
  return site ? routeTo(site) : [];
}
