import { currentAt, type Failure, type Trace } from "../../../model/trace/trace.js";
import { textOf } from "../../../model/values/value.js";
import { lacksImporter } from "../../../properties/provider/imported.js";
import { formShownBy } from "./import-id.js";

/** How many objects of a type must refuse every guessed id before no more are tried. */
const PATIENCE = 3;

/**
 * What a run has seen of one type's importer. An importer's error seldom names its resource, so in a batch each one
 * costs a search for its case. Until a form of the id is known to work, one case at a time tries, and alone.
 */
export class Importer {
  form: string | undefined;
  /** That of its objects' own ids. Unlike `{id}`, it gives one for an object whose create did not end. */
  shownForm: string | undefined;
  isBeingTried: boolean = false;
  private refusals: (readonly Failure[])[] = [];

  /** What any further try is taken to meet. */
  get knownFailures(): readonly Failure[] | undefined {
    const isHopeless = this.refusals.length >= PATIENCE || this.refusals.flat().some(lacksImporter);
    return this.form === undefined && isHopeless ? this.refusals.at(-1) : undefined;
  }

  get isUnknown(): boolean {
    return this.form === undefined && !this.knownFailures;
  }

  refused(failures: readonly Failure[]): void {
    this.refusals.push(failures);
  }
}

/** Learns the form of ids from the objects that a case made. */
export function noteIds({ steps: [first] }: Trace, importerOf: (type: string) => Importer): void {
  for (const { type, address, value } of first?.apply?.after.objects ?? []) {
    const planned = currentAt(first?.plan?.changes ?? [], address)?.after;
    importerOf(type).shownForm ??= planned && formShownBy(textOf(value, "id") ?? "", planned);
  }
}
