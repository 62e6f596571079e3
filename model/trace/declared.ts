import type { Edges } from "../../support/graph.js";
import type { Dictionary } from "../../support/records.js";

/**
 * What the configuration of a step, its plan options and its hints say. None of it comes from the engine.
 * A place is an `Instance.resource`, that with a top-level attribute after a dot, or `output.NAME`.
 */
export interface Declared {
  /** The places whose expressions reach a function such as `timestamp()`. */
  readonly volatile?: readonly string[];
  /** The places that, by the hints, change in every plan. */
  readonly unsettled?: readonly string[];
  /** The places that the configuration sets, where that is known. */
  readonly configured?: readonly string[];
  /** The resources whose configuration, once ignored values are kept, is one that the hints rule out. */
  readonly unvalidated?: readonly string[];
  /** It has the input of the step before, and a newer version of what is fuzzed. */
  readonly isUpgrade?: true;
  /** Its providers are simulated. */
  readonly isSimulated?: true;
  /** It has a postcondition or a `check`. */
  readonly hasAssertions?: true;
  readonly sensitive?: DeclaredSecrets;
  readonly structure?: Structure;
  /** By `Instance.resource`. */
  readonly provisioners?: Dictionary<Provisioners>;
  /** The addresses that are given to `-target`, and to `-exclude`. */
  readonly targets?: readonly string[];
  readonly excludes?: readonly string[];
  /** Nothing but the configuration's own conditions may refuse it. */
  readonly isValid?: true;
  /** Nor may its apply fail, but where it asks for that. No provider or expression in it has a reason to. */
  readonly neverFails?: true;
  /** What the first plan must do, where that is known. */
  readonly expect?: "accepted" | "refused";
  /** Why it must be refused, in fixed words. */
  readonly mistake?: string;
  /** To plan it at all is to give away a marked value. */
  readonly leaks?: true;
  /** It has a condition that is false, and may be unknown until apply. */
  readonly mustFail?: true;
  /** That expression has `&&` or `||`, and a twin in which an operand is unknown. */
  readonly mayShortCircuit?: true;
  /** It is an edited example, which has these kinds of value that some places refuse. */
  readonly isEdited?: { readonly restricted: readonly Restriction[] };
  readonly respelled?: Respelled;
  /** It has the files of the step before, and nothing has happened since. */
  readonly isUnchanged?: true;
  /** Root outputs that have the same expression as the output `plain`, written in other ways. */
  readonly twins?: readonly DeclaredTwin[];
}

export type Restriction = "unknown" | "sensitive" | "ephemeral";

/** How an example that is written otherwise is to be compared with the original. */
export interface Respelled {
  /** What its addresses start with. */
  readonly prefix: string;
  /** A pattern for the addresses of what the edits have added. */
  readonly added: string;
  /** Whether its actions must be the same, and its root outputs. Its objects always must. */
  readonly actions: boolean;
  readonly outputs: boolean;
}

export interface DeclaredTwin {
  readonly output: string;
  /** The whole expression is in its own block, and known while planning. */
  readonly isDirect: boolean;
  /** It calls a function that tells marked values from others. */
  readonly showsMarks: boolean;
}

/** How a configuration's resources and data sources stand to each other. Each is named by its `Instance.resource`. */
export interface Structure {
  /** What each is sure to depend on with all its instances, directly or through locals, variables, outputs and calls. */
  readonly dependencies: Edges;
  /** Those, and what it may depend on besides. */
  readonly possibleDependencies: Edges;
  /** By the prefix of each module, what its call and its providers may depend on. So may an object that is left over in it. */
  readonly moduleDependencies?: Edges;
  /** For a data source, the managed resources that its own block names. */
  readonly readsAfter: Edges;
  /** Those with `create_before_destroy`, with `prevent_destroy`, and in a `removed` block with `destroy = false`. */
  readonly createdFirst: readonly string[];
  readonly protected: readonly string[];
  readonly forgotten: readonly string[];
  /** Those with `destroy = false` in their own block, and in a `removed` block that destroys. */
  readonly kept?: readonly string[];
  readonly discarded?: readonly string[];
  /** Those that use an aliased configuration of their provider, where that is known of all. */
  readonly aliased?: readonly string[];
  /** Those whose `create_before_destroy` is not a literal. */
  readonly possiblyCreatedFirst?: readonly string[];
  /** Hand-written HCL has a `moved` block, so a resource may have had another address in an earlier step. */
  readonly hasMoves?: boolean;
}

export function isPartial(declared: Declared | undefined): boolean {
  return Boolean(declared?.targets?.length || declared?.excludes?.length);
}

export interface DeclaredSecrets {
  /** The strings that are written as sensitive. */
  readonly strings: readonly string[];
  /** The names of the root module's sensitive variables and outputs. */
  readonly variables: readonly string[];
  readonly outputs: readonly string[];
  /** The places that take a value from one of those strings or variables. */
  readonly places: readonly string[];
  /** The places that take a value from a resource or a data source. */
  readonly readers: readonly string[];
  /** The texts that are written openly. */
  readonly open: readonly string[];
}

export function isAmong(places: readonly string[] | undefined, resource: string, attribute?: string): boolean {
  return (places ?? []).some((place) => place === resource || (attribute && place === `${resource}.${attribute}`));
}

/** How many provisioners a resource has. */
export interface Provisioners {
  readonly atCreate: number;
  readonly atDestroy: number;
  /** Each has `on_failure = continue`. */
  readonly goOn: boolean;
}
