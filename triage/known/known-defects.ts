import { releaseFor, statusOn, withStatus } from "../../corpus/status.js";
import type { Corpus, Stored } from "../../corpus/store.js";
import type { Defect, Origin, Signature, Witness } from "../../model/findings/finding.js";
import type { Finding } from "../../model/findings/result.js";
import type { Violation } from "../../model/findings/violation.js";
import type { Versioned } from "../../model/release.js";
import { uniqueBy } from "../../support/records.js";
import { describeScenario, targetKindOf } from "../../targets/pick.js";
import type { Hit, Minimum } from "../shrink/minimise.js";
import { isFormOf } from "../signatures/causes.js";
import { bestFit, explains, idOf, sameSymptom, summaryOf, viewsOf } from "../signatures/signature.js";
import { count, type DefectRecord, findingOf, newRecord, type RunContext } from "./defect-record.js";

export interface KnownDefectsSettings extends RunContext {
  readonly corpus: Corpus;
  readonly fresh: boolean;
  originOf(number: number): Origin;
}

/** Which defects one run on one engine knows and has met. It keeps the corpus up to date as it learns. */
export class KnownDefects {
  private records: DefectRecord[];

  constructor(private readonly settings: KnownDefectsSettings) {
    const { corpus, fresh } = settings;
    corpus.hold();
    this.records = (fresh ? [] : corpus.all()).flatMap(({ defect, file }) => {
      const status = statusOn(defect, this.releaseOf(defect));
      return status === "new" || status === "known" ? [newRecord(defect, status, { file })] : [];
    });
  }

  /** The defects that were found earlier and are not accepted yet. */
  pending(): Defect[] {
    return this.records.filter(({ status }) => status === "new").map(({ defect }) => defect);
  }

  stillShows({ id }: Defect): void {
    for (const record of this.records) record.seen ||= record.defect.id === id;
  }

  signatures(): Signature[] {
    return this.records.flatMap(({ defect }) => defect.signatures);
  }

  knows(hit: Signature): boolean {
    return bestFit(this.records, hit) !== undefined;
  }

  /** Whether an accepted defect goes wrong in this way. One that is shipped without signatures may do so in any. */
  knowsSymptom(violation: Violation): boolean {
    const couldBe = ({ signatures, property, witness }: Defect): boolean =>
      signatures.some((one) => sameSymptom(one, violation)) || (!witness && property === violation.property);
    return this.records.some(({ status, defect }) => status === "known" && couldBe(defect));
  }

  /** Counts a hit if it is of a defect that is known here, and says whether it was. */
  recognise(hit: Signature, number: number): boolean {
    const record = bestFit(this.records, hit);
    if (record) count(record, [number]);
    return record !== undefined;
  }

  /** Enters a hit that was not shrunk, and does not store it. If the corpus can't name it, its symptom must do. */
  enterUnshrunk({ scenario, violation, output, flaky }: Omit<Hit, "root"> & { flaky?: true }, number: number): void {
    const { property, symptom } = violation;
    const signature = { property, symptom, trigger: targetKindOf(scenario).placeOf(scenario, violation) };
    const [named] = viewsOf(scenario, violation).flatMap((view) => bestFit(this.settings.corpus.all(), view) ?? []);
    const anonymous = { id: idOf(signature), property, summary: symptom, signatures: [signature], statuses: [] };
    const defect = {
      ...(named?.defect ?? anonymous),
      flaky,
      witness: { scenario, violation, hcl: describeScenario(scenario), output },
    };
    count(this.recordOf(defect.id) ?? this.add(defect, { unshrunk: true }), [number]);
  }

  /** The finding is on disk by the time that anything else can hear of it. */
  enter(minimum: Minimum, number: number): void {
    const known = bestFit(this.records, minimum.signature);
    const record = known && !known.unshrunk ? known : this.open(minimum, number);
    count(record, [number]);
    this.learn(record, minimum.aliases);

    // An earlier hit may have been stuck with traits that this one shows to be needless.
    const isSubsumed = (other: DefectRecord): boolean =>
      other !== record &&
      other.isMadeByThisRun === true &&
      other.defect.signatures.slice(0, 1).some((first) => explains(minimum.signature, first));
    const subsumed = this.records.filter(isSubsumed);
    this.records = this.records.filter((other) => !subsumed.includes(other));
    for (const other of subsumed) {
      count(record, other.cases);
      this.learn(record, other.defect.signatures);
    }
    this.store(record);
    for (const other of subsumed) this.settings.corpus.withdraw(other.defect.id);
  }

  findings(): Finding[] {
    const met = this.records.filter(({ seen }) => seen).map((record) => findingOf(record, this.settings));
    return met.sort((a, b) => a.id.localeCompare(b.id));
  }

  private open({ scenario, violation, output, signature, flaky }: Minimum, number: number): DefectRecord {
    const { corpus, originOf } = this.settings;
    const witness: Witness = { scenario, violation, hcl: describeScenario(scenario), output };
    // The corpus names a defect whatever its status, and under `--fresh` too, so that its id stays the same.
    // What needs more than a fixed defect did is another defect.
    const isSame = ({ defect }: Stored): boolean =>
      [defect.id, ...defect.signatures.map(idOf)].includes(idOf(signature));
    const unfixed = corpus.all().filter(({ defect }) => statusOn(defect, this.releaseOf(defect)) !== "fixed");
    const stored =
      corpus.all().find(isSame) ??
      bestFit(unfixed, signature) ??
      unfixed.find(({ defect }) => isFormOf(defect, signature));
    const met = stored && this.recordOf(stored.defect.id);
    if (met) {
      this.learn(met, [signature]);
      return met;
    }
    const signatures = uniqueBy([...(stored?.defect.signatures ?? []), signature]);
    const found = { signatures, origin: originOf(number), witness, flaky };
    const defect: Defect = stored
      ? { ...stored.defect, ...found }
      : { id: idOf(signature), property: signature.property, summary: summaryOf(signature), statuses: [], ...found };
    return this.add(defect, { isMadeByThisRun: !stored });
  }

  private recordOf(id: string): DefectRecord | undefined {
    return this.records.find(({ defect }) => defect.id === id);
  }

  private add(unaccepted: Defect, more: Partial<DefectRecord>): DefectRecord {
    const isRegression = !this.settings.fresh && statusOn(unaccepted, this.releaseOf(unaccepted)) === "fixed";
    const record = newRecord(unaccepted, isRegression ? "regression" : "new", more);
    this.records.push(record);
    return record;
  }

  private releaseOf(defect: Defect): Versioned {
    return releaseFor(defect, this.settings.release, this.settings.provider);
  }

  private learn(record: DefectRecord, signatures: readonly Signature[]): void {
    record.defect = { ...record.defect, signatures: uniqueBy([...record.defect.signatures, ...signatures]) };
  }

  /** A file that was there before this run gains at most a status for this engine. */
  private store(record: DefectRecord): void {
    const { corpus } = this.settings;
    const release = this.releaseOf(record.defect);
    if (record.file !== null && !record.isMadeByThisRun) return;
    const earlier = record.isMadeByThisRun ? undefined : corpus.find(record.defect.id);
    const isKept = earlier !== undefined && corpus.owns(earlier);
    const defect = isKept ? earlier.defect : record.defect;
    const hasStatus = statusOn(defect, release) !== undefined;
    const stored = isKept && hasStatus ? earlier : corpus.save(hasStatus ? defect : withStatus(defect, release, "new"));
    record.file = stored.file;
  }
}
