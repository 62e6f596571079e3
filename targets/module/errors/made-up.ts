import type { ReferenceGraph } from "../../../hcl/read/graph.js";
import { type ModuleTree, type Resource, resourcesIn } from "../../../hcl/read/module.js";
import type { Reference } from "../../../hcl/read/references.js";
import { attributesIn, referencesOf, referentOf, sourcesOf } from "../../../hcl/read/references.js";
import type { Piece } from "../../../hcl/tree/block.js";
import { callsTo, sets } from "../../../hcl/tree/block.js";
import type { Expr } from "../../../hcl/tree/expr.js";
import { parseExpr } from "../../../hcl/tree/json.js";
import { sourcesAt } from "../../../loader/assertions.js";
import type { Message } from "../../../model/trace/message.js";
import { says } from "../../../model/trace/message.js";
import type { Excuse } from "../../../model/trace/module.js";
import { childType, isCollection } from "../../../model/values/type.js";
import { MADE_UP } from "../../../provider/simulated/plausible.js";
import type { SimulatedProviders } from "../../../provider/simulated/providers.js";
import { lookup } from "../../../support/records.js";
import type { Location } from "./source.js";

/** With these, what an id or an ARN says matters, and not only that there is one. */
const READS_TEXT = /^(regex\w*|startswith|endswith|strcontains|split|substr|parseint|tonumber)$/;

/** Finds the made-up value that an error may be due to. It errs towards finding one. */
export class MadeUpValues {
  private readonly resources: ReadonlyMap<string, Resource>;

  constructor(
    root: ModuleTree,
    private readonly graph: ReferenceGraph,
    private readonly simulated: SimulatedProviders,
  ) {
    this.resources = new Map(resourcesIn(root).map((one) => [one.address, one]));
  }

  behind(message: Message, { prefix, address, part, repetition }: Location): Excuse | undefined {
    const [isAssertion, showsMadeUp] = [says(message, "check", "postcondition"), message.detail.includes(MADE_UP)];
    // Which values are unknown while planning is the same with any provider.
    if (says(message, "unknown-value") || (says(message, "duplicate-key") && !showsMadeUp)) return undefined;
    // No made-up value is null, so a null that is shown in a variable or an element is the input's.
    const isOwnNull = ([text, value]: readonly [string, string]): boolean =>
      value === "null" &&
      !/^(local|data|module)\./.test(text) &&
      !this.resources.has(prefix + referentOf(text.split(/[.[]/)));
    if (says(message, "null-value") && message.shown?.some(isOwnNull)) return undefined;
    const shown = (message.shown ?? []).map(([text]) => parseExpr(text, { start: 0, end: 0 }));
    // The symbol of a `for` leads nowhere, so the whole expression must stand for it.
    const isTraceable = (expr: Expr | undefined): boolean =>
      /^(var|local|data|module|count|each)\./.test(expr?.text ?? "") ||
      this.resources.has(sourcesOf(expr, prefix)[0] ?? "");
    const own = !isAssertion && shown.length > 0 && shown.every(isTraceable) ? shown : part;
    const instances = referencesOf(own).some(({ expr }) => ["each", "count"].includes(expr.root))
      ? repetition
      : undefined;
    const isOfSize = says(message, "size");
    const reached = this.graph.behind(sourcesAt([own, instances], prefix));
    const behind = [{ part: instances, prefix }, ...this.graph.named.filter((one) => reached.has(one.address))];
    const readsText = showsMadeUp || callsTo(READS_TEXT, [part, behind.map((one) => one.part)]).length > 0;
    const read = [
      ...referencesOf(own).map((reference) => ({ ...reference, prefix })),
      ...behind.flatMap((one) =>
        referencesOf(one.part)
          .filter((reference) => !isOfSize || !picksFromData(reference, one.part))
          .map((reference) => ({ ...reference, prefix: one.prefix })),
      ),
    ];
    for (const { names, expr, prefix: where } of read) {
      const place = expr.root === "self" ? prefix + address : where + referentOf(names);
      const resource = this.resources.get(place);
      const fields = resource && lookup(this.simulated.schemas, resource.type)?.type.fields;
      if (!fields) continue;
      // A resource that is read whole has its attributes picked elsewhere.
      const picked = attributesIn(expr).filter((name) => lookup(fields, name));
      const name = (picked.length > 0 ? picked : attributesIn([part, behind.map((one) => one.part)])).find((one) => {
        const field = lookup(fields, one);
        if (!field || sets(resource.block, one) || lookup(lookup(this.simulated.given, resource.type) ?? {}, one))
          return false;
        if (isOfSize) return isCollection(field.type) || field.type === "number" || readsText;
        return readsText || resource.type.startsWith("data.") || (one !== "id" && one !== "arn");
      });
      if (name)
        return {
          cause: "simulated",
          value: `${place}.${name}`,
          isOfLength: isOfSize && !readsText && isCollection(childType({ kind: "object", fields }, name)),
        };
    }
    return undefined;
  }
}

/** How many elements a slice or an element has does not depend on how many the data source has. */
function picksFromData({ expr }: Reference, around: Piece): boolean {
  return (
    expr.root === "data" &&
    (expr.steps.at(-1)?.kind === "index" || callsTo(/^(slice|element)$/, around).some(({ args }) => args[0] === expr))
  );
}
