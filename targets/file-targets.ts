import type { WorkspacePool } from "../engine/batch/workspace-pool.js";
import { isOffline, nameOf, type Provider, providerFor } from "../engine/install/providers.js";
import type { Defect } from "../model/findings/finding.js";
import type { Scenario } from "../model/scenario/scenario.js";
import { enginesAgree } from "../properties/engines-agree.js";
import { upgradeIsQuiet } from "../properties/upgrade/upgrade-is-quiet.js";
import { EnvironmentError, InputError } from "../support/errors.js";
import type { OpenOptions } from "./options.js";
import { openTarget } from "./pick.js";
import { syntheticTarget } from "./synthetic/target.js";
import type { Target } from "./target.js";

/** Anything looser could pass for the path of a binary. */
const RELEASE = /^([a-z]+)@\d+\.\d+\.\d+$/;

/**
 * Finds what each corpus file runs on. A file may be a stranger's, so by itself it gets no more than a release of an
 * offline provider, within the hints. Anything else takes the user's own flags.
 */
export class FileTargets {
  /** The defects that are for another module, or another kind of run. */
  readonly disowned: Set<Defect> = new Set();
  private readonly opened: Map<string, Promise<Target>> = new Map();

  constructor(
    private readonly pool: WorkspacePool,
    private readonly options: OpenOptions,
    private readonly named: readonly Provider[],
    private readonly install: (spec: string) => Promise<Provider[]>,
    private readonly isOneOfMany: boolean = false,
  ) {}

  /** The target, or why the file can't run. */
  async find(defect: Defect, scenario: Scenario): Promise<Target | string> {
    const { origin, property } = defect;
    if (property === enginesAgree.name && !this.pool.against) return "it needs --against";
    const target = await this.targetFor(scenario, origin?.provider);
    if (typeof target === "string") return target;
    // A file that is named by itself may well be tried on a copy of its module.
    const isNamed = !this.isOneOfMany && property !== upgradeIsQuiet.name;
    const disowned = isNamed ? undefined : target.disowns?.(defect);
    if (disowned) this.disowned.add(defect);
    return disowned ?? target.objection(scenario) ?? target;
  }

  private async targetFor(scenario: Scenario, found: string | undefined): Promise<Target | string> {
    const { pool, options, named } = this;
    if (scenario.kind === "module" && options.module)
      return this.once("module", () => openTarget(pool, named, options));
    if (scenario.kind === "example" && options.from)
      return this.once("example", () => openTarget(pool, named, options));
    if (scenario.kind !== "provider") return syntheticTarget(pool);
    const source = scenario.provider;
    const given = providerFor(source, named);
    if (given) {
      const own = { ...options, module: undefined, from: undefined, hints: options.module ? undefined : options.hints };
      return this.once(`${source}=${given.spec}`, () => openTarget(pool, [{ ...given, product: source }], own));
    }
    // To run a release in place of the build that was named would tell its author that a fix has failed.
    if (named.length > 0 && !this.isOneOfMany) {
      const products = named.map(({ product }) => product).join(", ");
      return `it is for ${source}, and --provider names ${products}. For a build of it, give ${source}=PATH`;
    }
    if (!isOffline(source) || !found || RELEASE.exec(found)?.[1] !== nameOf(source)) return syntheticTarget(pool);
    const opening = this.once(found, async () =>
      openTarget(pool, await this.install(found), { signal: options.signal }),
    );
    // Nobody asked for this provider, so a machine without conda or an old engine must not end a whole corpus's replay.
    return opening.catch((error: unknown) => {
      if (this.isOneOfMany && (error instanceof InputError || error instanceof EnvironmentError)) return error.message;
      throw error;
    });
  }

  private once(key: string, open: () => Promise<Target>): Promise<Target> {
    const target = this.opened.get(key) ?? open();
    this.opened.set(key, target);
    return target;
  }
}
