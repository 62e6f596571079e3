import { isOffline, nameOf, type Provider } from "../engine/providers.js";
import type { Defect } from "../model/finding.js";
import { DEVELOPMENT } from "../model/release.js";
import type { Scenario } from "../model/scenario.js";
import type { Lanes } from "./lanes.js";
import { openTarget } from "./open-target.js";
import type { CorpusOptions } from "./options.js";
import { engineTarget, type Target } from "./target.js";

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
    const isWaived = this.options.allowReal && scenario.provider && target.provider;
    return objection === undefined || isWaived ? target : objection;
  }

  private async targetFor({ provider: source, module }: Scenario, found: string | undefined): Promise<Target> {
    const { lanes, options, named } = this;
    if (module && options.module) return this.once("module", () => openTarget(lanes, named, options));
    if (!source) return engineTarget(lanes);
    const name = nameOf(source);
    const given = named.find((provider) => provider.name === name);
    if (given) {
      const own = { ...options, module: undefined, hints: options.module ? undefined : options.hints };
      return this.once(given.spec, () => openTarget(lanes, [{ ...given, product: source }], own));
    }
    if (!isOffline(source) || !found?.startsWith(`${name}@`) || found.endsWith(DEVELOPMENT)) return engineTarget(lanes);
    return this.once(found, async () => openTarget(lanes, await this.install(found), { signal: options.signal }));
  }

  private once(key: string, open: () => Promise<Target>): Promise<Target> {
    const target = this.opened.get(key) ?? open();
    this.opened.set(key, target);
    return target;
  }
}
