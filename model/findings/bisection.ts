import type { PropertyName } from "./violation.js";

/** How one release fared. Releases are named as `tofu@1.11.5`. */
export interface Trial {
  readonly release: string;
  /** `skipped`: it refused the configuration, or failed in another way, which may hide the defect. */
  readonly outcome: "good" | "bad" | "skipped";
  readonly reason?: string;
}

/** The edges of the latest run of bad releases. Each is null where no such release was seen. */
export interface Bounds {
  readonly lastGood: string | null;
  readonly firstBad: string | null;
  readonly lastBad: string | null;
  readonly firstFixed: string | null;
}

/** What `bisect` gives, and what its `--json` prints. */
export interface Bisection extends Bounds {
  /** planfuzz's own version. */
  readonly version: string;
  /** What was looked for. Null for a folder that broke no property. */
  readonly defect: { readonly id: string; readonly property: PropertyName; readonly summary: string } | null;
  /** Those that were searched, oldest first. */
  readonly releases: readonly string[];
  /** Why a source could not list its releases, so that some may be missing. */
  readonly listingFailure?: string;
  /** In the order in which they ran. */
  readonly trials: readonly Trial[];
  /** Releases that were wanted for a trial, but could not be installed. */
  readonly unavailable: readonly { readonly release: string; readonly reason: string }[];
  /** The search was cut short, so the bounds may not be the closest. */
  readonly interrupted: boolean;
}
