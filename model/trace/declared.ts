/**
 * What the configuration of a step and its hints say, where no oracle speaks. None of it comes from the engine.
 * A place is an `Instance.resource`, that with a top-level attribute after a dot, or `output.NAME`.
 */
export interface Declared {
  /** The places whose expressions reach a function such as `timestamp()`. */
  readonly volatile?: readonly string[];
  /** The places that, by the hints, change in every plan. */
  readonly unsettled?: readonly string[];
  /** The resources whose configuration, once ignored values are kept, is one that the hints rule out. */
  readonly unvalidated?: readonly string[];
  readonly sensitive?: DeclaredSecrets;
}

export interface DeclaredSecrets {
  /** The strings that are written as sensitive. */
  readonly strings: readonly string[];
  /** The names of the root module's sensitive variables and outputs. */
  readonly variables: readonly string[];
  readonly outputs: readonly string[];
  /** The places that take a value from one of those strings or variables. */
  readonly places: readonly string[];
  /** The texts that are written openly. */
  readonly open: readonly string[];
}

export function isAmong(places: readonly string[] | undefined, resource: string, attribute?: string): boolean {
  return (places ?? []).some((place) => place === resource || (attribute && place === `${resource}.${attribute}`));
}
