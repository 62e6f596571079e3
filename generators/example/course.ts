import type { Release } from "../../model/release.js";
import type { StepEvent } from "../../model/scenario/example.js";
import type { Chance } from "../../support/chance.js";
import { canUse } from "./pairs.js";

/** How one step is planned, and what happens in it. Each case names its own `address`. */
export interface Turn {
  readonly switch?: "-destroy" | "-refresh-only" | "-refresh=false";
  readonly address?: "target" | "exclude" | "replace";
  readonly event?: StepEvent;
}

/** The turns from an example's last step on. Plan options hold for a whole engine process, so many cases share a course. */
export function drawCourse(chance: Chance, release: Release): Turn[] {
  const partial = (): Turn["address"] => chance.weighted([2, "target"], [canUse(release, "exclude") && 1, "exclude"]);
  const plan = (): Turn =>
    chance.weighted<() => Turn>(
      [3, () => ({ switch: "-destroy" })],
      [3, () => ({ switch: "-refresh-only" })],
      [2, () => ({ switch: "-refresh=false" })],
      [3, () => ({ address: partial() })],
      [2, () => ({ address: "replace" })],
      [
        2,
        () => ({ switch: chance.pick(["-destroy", "-refresh-only", "-refresh=false"] as const), address: partial() }),
      ],
    )();
  const failure = (): Turn => ({ event: chance.pick(["fail", "interrupt"] as const) });
  const later = (): Turn =>
    chance.weighted<() => Turn>(
      [6, plan],
      [3, () => ({ ...(chance.chance(0.6) && plan()), event: chance.pick(["drift", "vanish", "outdate"] as const) })],
      [2, () => ({ ...chance.pick<Turn>([{ switch: "-destroy" }, { address: "replace" }, {}]), ...failure() })],
    )();
  const first = (): Turn => (chance.chance(0.3) ? failure() : plan());
  return chance.weighted<() => Turn[]>(
    [2, () => [{}, {}]],
    [6, () => [{}, later()]],
    [4, () => [first(), chance.chance(0.6) ? {} : later()]],
    [3, () => [{}, later(), chance.chance(0.5) ? {} : later()]],
    // A part first, and then the rest.
    [
      2,
      () =>
        ((whole: Turn) => [{}, { ...whole, address: partial() }, whole])(
          chance.pick<Turn>([{ switch: "-destroy" }, {}]),
        ),
    ],
  )();
}
