import { type ModuleTree, type Resource, treesIn } from "../../../hcl/read/module.js";
import { type Named, sourcesBehind, sourcesOf } from "../../../hcl/read/references.js";
import { isCollection } from "../../../model/values/type.js";
import { MADE_UP } from "../../../provider/simulated/plausible.js";
import type { SimulatedProviders } from "../../../provider/simulated/providers.js";
import { lookup } from "../../../support/records.js";
import { type Location, shownIn } from "./source.js";

/** Which values are unknown while planning is the same with any provider. */
const UNKNOWN = /determined until apply|known only after apply/;
const OF_SIZE =
  /greater than or equal to the length|has no elements|empty (list|tuple)|greater than the length|number of keys|divide by zero/;
/** With these, what an id or an ARN says matters, and not only that there is one. */
const READS_TEXT = /\b(regex\w*|startswith|endswith|strcontains|split|substr|parseint|tonumber)\(/;
/** How many elements these give does not depend on how many the data source has. */
const PICKS = /\b(?:slice|element)\(\s*data\.[\w.[\]-]+|\bdata\.[\w.-]+(?:\[\d\][\w.]+)?\[[^*\]]+\](?!\.)/g;

/** Finds the made-up value that an error may be due to. It goes by the text, and errs towards finding one. */
export class MadeUpValues {
  private readonly resources: ReadonlyMap<string, Resource>;

  constructor(
    root: ModuleTree,
    private readonly named: readonly Named[],
    private readonly simulated: SimulatedProviders,
  ) {
    const trees = treesIn(root);
    this.resources = new Map(
      trees.flatMap(({ module, prefix }) => module.resources.map((one) => [prefix + one.address, one] as const)),
    );
  }

  /** As `data.aws_ami.this.id`. `flowing` is the message on one line. */
  behind(
    detail: string,
    flowing: string,
    { prefix, address, expression, repetition }: Location,
    isAssertion: boolean,
  ): string | undefined {
    const isDuplicate = flowing.includes("produced the key") && !flowing.includes(MADE_UP);
    if (UNKNOWN.test(flowing) || isDuplicate) return undefined;
    const shown = shownIn(detail).map(([reference]) => reference);
    // The symbol of a `for` leads nowhere, so the whole expression must stand for it.
    const isTraceable = (reference: string): boolean =>
      /^(var|local|data|module|count|each)\./.test(reference) ||
      this.resources.has(sourcesOf(reference, prefix)[0] ?? "");
    const own = !isAssertion && shown.length > 0 && shown.every(isTraceable) ? shown.join(" ") : expression;
    const start = [own.replaceAll(/\bself\b/g, address), /\b(each|count)\./.test(own) ? repetition : ""];
    const isOfSize = !isAssertion && OF_SIZE.test(flowing);
    const reached = new Set(sourcesBehind(sourcesOf(start, prefix), this.named));
    const behind = this.named.filter((one) => reached.has(one.address)).flatMap(({ expressions }) => expressions);
    const texts = [
      start[0] ?? "",
      ...[start[1] ?? "", ...behind].map((text) => (isOfSize ? text.replace(PICKS, "") : text)),
    ];
    const readsText = flowing.includes(MADE_UP) || [expression, ...behind].some((text) => READS_TEXT.test(text));

    for (const [place, resource] of this.resources) {
      const fields = reached.has(place) && lookup(this.simulated.schemas, resource.type)?.type.fields;
      if (!fields) continue;
      const mentions = texts.filter((text) => text.includes(resource.address)).join(" ");
      const name = (mentions.match(/(?<=\.)\w+/g) ?? []).find((one) => {
        const field = lookup(fields, one);
        const isSet = one in resource.body || lookup(lookup(this.simulated.given, resource.type) ?? {}, one);
        if (!field || isSet) return false;
        if (isOfSize) return isCollection(field.type) || field.type === "number" || readsText;
        return readsText || resource.type.startsWith("data.") || (one !== "id" && one !== "arn");
      });
      if (name) return `${place}.${name}`;
    }
    return undefined;
  }
}
