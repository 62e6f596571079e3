import type { Scenario } from "../scenario/scenario.js";
import type { Cure } from "./cure.js";
import type { PropertyName, Symptom, Violation } from "./violation.js";

/** How a defect is recognised: what goes wrong, and the traits that a scenario can't lose and still show it. */
export interface Signature extends Symptom {
  /** Sorted. */
  readonly needs: readonly string[];
  /** The circumstances that a violation must have too. */
  readonly when?: readonly string[];
}

export const STATUSES = ["new", "known", "fixed"] as const;
export type Status = (typeof STATUSES)[number];

/** Holds from a version of a product up to the next range's. */
export interface StatusRange {
  /** `tofu`, `terraform`, or a provider's source address. */
  readonly product: string;
  readonly from: string;
  readonly status: Status;
}

/**
 * What a defect does to a user, worst first: it loses or destroys something, blocks work, misleads, or is cosmetic. A
 * `limit` is no defect: the makers acknowledge it as a limit, or their documentation leaves it open.
 */
export const SEVERITIES = ["destroys", "blocks", "misleads", "cosmetic", "limit"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** The run that first hit a defect. */
export interface Origin {
  readonly seed: string;
  readonly case: number;
  /** As `tofu@1.11.5`. */
  readonly engine: string;
  /** The real provider, as `random@3.9.0`, or its bare name for a build without a version. */
  readonly provider?: string;
  /** As given to `--features`. */
  readonly features: readonly string[];
  /** planfuzz's own version. */
  readonly version: string;
}

/** The least that shows a defect. */
export interface Witness<S = Scenario> {
  readonly scenario: S;
  readonly violation: Violation;
  /** What its cause breaks at other places of a module. */
  readonly others?: readonly Violation[];
  /** The scenario as lines of HCL, a list for each step. For people: replaying writes it afresh. */
  readonly hcl: readonly (readonly string[])[];
  /** What the engine printed in the step of the violation. */
  readonly output?: string;
}

/** One defect as the corpus keeps it. */
export interface Defect {
  /** Lower-case letters, digits and hyphens: it is also the name of the file. */
  readonly id: string;
  readonly property: PropertyName;
  readonly summary: string;
  /** Why it was accepted, or a link. */
  readonly note?: string;
  readonly severity?: Severity;
  /** The makers' issues about it, as `hashicorp/terraform#35083`. */
  readonly upstream?: readonly string[];
  readonly flaky?: true;
  /** It needs a schema that the protocol allows, and no SDK can declare. */
  readonly needsOddSchema?: true;
  /** The id of the defect that this one was joined to, and that stands for it. */
  readonly duplicateOf?: string;
  /** Several, where one cause shows in several ways. */
  readonly signatures: readonly Signature[];
  /** For a finding in a module: its folder, from the top of its repository or else from the working directory. */
  readonly module?: string;
  /** For a finding in a module: a hit at its place is this defect only if it goes with this. */
  readonly cure?: Cure;
  readonly statuses: readonly StatusRange[];
  readonly origin?: Origin;
  /** Left out of a shipped defect that may be a security matter. */
  readonly witness?: Witness;
}

/** The source address of the provider that a defect is in. Its statuses go by that, and not by the engine. */
export function providerOf({ witness, statuses }: Defect): string | undefined {
  if (witness?.scenario.kind === "provider") return witness.scenario.provider;
  return statuses.find(({ product }) => product.includes("/"))?.product;
}
