import {
  type Expression,
  mapChildExpressions,
  plainlySpelled,
  rewrite,
  rewriteAt,
  sitesOf,
} from "../../model/scenario/expression.js";
import type { Event, Mode } from "../../model/scenario/scenario.js";
import type { Path } from "../../model/values/path.js";
import type { Schema } from "../../model/values/schema.js";
import type { Type } from "../../model/values/type.js";
import { Draft } from "../mutation.js";
import type { Random } from "../random.js";

export interface Occasion {
  readonly resource: string;
  readonly schema: Schema;
  readonly mode: Mode;
  readonly isFirstStep: boolean;
  /** What the remote values are a variation of. */
  readonly config: Expression;
}

/** What befalls one resource before one step, and where that touches its values. */
export function drawEvents(random: Random, occasion: Occasion): { events: Event[]; touched: Path[] } {
  const { resource, schema, mode, isFirstStep } = occasion;
  const events: Event[] = [];
  const touched: Path[] = [];
  const vary = (): Expression => {
    const base = asRemote(schema.type, occasion.config);
    const draft = new Draft(random, schema.type, base);
    random.several(1, 3, () => draft.mutate());
    draft.conceal(base);
    touched.push(...draft.touched);
    return asRemote(schema.type, draft.config);
  };

  if (isFirstStep) {
    const as = random.weighted(
      [1, undefined],
      [random.has("planted-state") && 3, "current"],
      [schema.upgraded && 4, "outdated"],
      [random.has("import") && mode === "normal" && 4, "imported"],
    );
    if (as) events.push({ resource, kind: "plant", as, values: vary() });
  }
  if (random.uses("deposed", 0.3)) events.push({ resource, kind: "plant", as: "deposed", values: vary() });
  if (!isFirstStep || events.length > 0) {
    if (random.uses("drift", 0.7) || (mode !== "normal" && random.chance(0.5))) {
      events.push(random.chance(0.15) ? { resource, kind: "vanish" } : drift(resource, vary(), touched));
    }
    if (random.uses("tainted", 0.5)) events.push({ resource, kind: "taint" });
  }
  if (random.uses("failed-apply", 0.3))
    events.push({ resource, kind: "fail", partial: random.chance(0.5) || undefined });
  return { events, touched };
}

function drift(resource: string, varied: Expression, touched: readonly Path[]): Event {
  const values = mapChildExpressions(varied, (value, name) =>
    touched.some(([top]) => top === name) ? value : undefined,
  );
  return { resource, kind: "drift", values };
}

/** A configuration as plain values. A computed field that is null is left out, for the remote system to fill. */
export function asRemote(type: Type, config: Expression): Expression {
  const plain = rewrite(plainlySpelled(config), ({ unknown: _, sensitive: __, ...part }) =>
    part.kind === "reference" || part.kind === "instance-key" ? { kind: "string", value: "remote" } : part,
  );
  return sitesOf(type, plain)
    .filter(({ expression, field }) => expression.kind === "null" && field?.presence)
    .reduce((sofar, { path }) => rewriteAt(sofar, path, () => undefined), plain);
}
