import { isOffline, nameOf, type Provider } from "../engine/providers.js";
import type { Defect } from "../model/finding.js";
import type { Scenario } from "../model/scenario.js";
import type { Lanes } from "./lanes.js";
import { openTarget } from "./open-target.js";
import type { CorpusOptions } from "./options.js";
import { engineTarget, type Target } from "./target.js";

/** Anything looser could pass for the path of a binary. */
const RELEASE = /^([a-z]+)@\d+\.\d+\.\d+$/;

/**
 * Finds what each corpus file runs on. A file may be a stranger's, so by itself it gets no more than a release of an
 * offline provider, within the hints. Anything else takes the user's own flags.
 */
export class FileTargets {
  private readonly opened: Map<string, Promise<Target>> = new Map();

  constructor(
    private readonly lanes: Lanes,
    private readonly options: CorpusOptions,
    private readonly named: readonly Provider[],
    private readonly install: (spec: string) => Promise<Provider[]>,
  ) {}

  /** The target, or why the file can't run. */
  async find({ origin }: Defect, scenario: Scenario): Promise<Target | string> {
    const target = await this.targetFor(scenario, origin?.provider);
    const objection = target.objection(scenario);
    const isWaived = this.options.allowReal && scenario.provider && this.namedFor(scenario.provider);
    return objection === undefined || isWaived ? target : objection;
  }

  private async targetFor({ provider: source, module }: Scenario, found: string | undefined): Promise<Target> {
    const { lanes, options, named } = this;
    if (module && options.module) return this.once("module", () => openTarget(lanes, named, options));
    if (!source) return engineTarget(lanes);
    const given = this.namedFor(source);
    if (given) {
      const own = { ...options, module: undefined, hints: options.module ? undefined : options.hints };
      return this.once(`${source}=${given.spec}`, () => openTarget(lanes, [{ ...given, product: source }], own));
    }
    if (!isOffline(source) || !found || RELEASE.exec(found)?.[1] !== nameOf(source)) return engineTarget(lanes);
    return this.once(found, async () => openTarget(lanes, await this.install(found), { signal: options.signal }));
  }

  /** A bare path or a release says nothing of a namespace, so its name is enough. */
  private namedFor(source: string): Provider | undefined {
    return this.named.find(
      ({ name, product, spec }) => product === source || (name === nameOf(source) && !spec.startsWith(`${product}=`)),
    );
  }

  private once(key: string, open: () => Promise<Target>): Promise<Target> {
    const target = this.opened.get(key) ?? open();
    this.opened.set(key, target);
    return target;
  }
}
