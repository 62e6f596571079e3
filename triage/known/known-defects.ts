import { countsAsFixed, releaseFor, statusOn, withStatus } from "../../corpus/status.js";
import type { Corpus, Stored } from "../../corpus/store.js";
import type { Cure } from "../../model/findings/cure.js";
import { bothCures } from "../../model/findings/cure.js";
import type { Defect, Origin, Signature, Status, Witness } from "../../model/findings/finding.js";
import type { Finding } from "../../model/findings/result.js";
import type { Violation } from "../../model/findings/violation.js";
import { sameSymptom, symptomOf } from "../../model/findings/violation.js";
import type { Versioned } from "../../model/release.js";
import { uniqueBy } from "../../support/records.js";
import { describeScenario, targetKindOf } from "../../targets/pick.js";
import type { Hit, Minimum } from "../shrink/minimise.js";
import { isFormOf } from "../signatures/causes.js";
import { allows, bestFit, explains, type Fit, idOf, summaryOf, viewsOf } from "../signatures/signature.js";
import { cureOf, notRuledOut } from "./cures.js";
import { count, type DefectRecord, findingOf, newRecord, type RunContext } from "./defect-record.js";
import type { Known } from "./verifier.js";

export interface KnownDefectsSettings extends RunContext {
  readonly corpus: Corpus;
  readonly fresh: boolean;
  /** As `Defect.module`. */
  readonly module?: string;
  /** Whether a stored defect can be one of this run's target. Default: yes. */
  isOwn?(defect: Defect): boolean;
  originOf(number: number): Origin;
}

export interface Match extends Fit, Known {
  /** Whether the signature is one that this run has learnt, and not the corpus's. */
  readonly isLearnt: boolean;
}

/** A shrunk hit with the signature that stands for every hit at its place, where its target has one. */
function generalised(minimum: Minimum): Minimum | undefined {
  const { scenario, violation, signature } = minimum;
  const { generalNeeds, otherSymptoms } = targetKindOf(scenario);
  const needs = generalNeeds?.(scenario, violation);
  if (!needs) return undefined;
  const aliases = (otherSymptoms?.(violation) ?? []).map((symptom) => ({ ...symptom, needs }));
  return { ...minimum, signature: { ...signature, needs }, aliases };
}

/** Which defects one run on one engine knows and has met. It keeps the corpus up to date as it learns. */
export class KnownDefects {
  private records: DefectRecord[];
  /** Those that were known or new here when the run began, as they were then. */
  private readonly expected: readonly Defect[];
  /** Those, and the others in the corpus that are not fixed here. They name a hit under `--fresh` too. */
  private readonly unfixed: readonly Defect[];

  constructor(private readonly settings: KnownDefectsSettings) {
    const { corpus, fresh } = settings;
    corpus.hold();
    this.records = (fresh ? [] : this.own()).flatMap(({ defect, file }) => {
      const status = this.statusOf(defect);
      return status === "new" || status === "known" ? [newRecord(defect, status, { file })] : [];
    });
    this.expected = this.records.map(({ defect }) => defect);
    this.unfixed = this.stored().filter((defect) => !countsAsFixed(defect, this.releaseOf(defect)));
  }

  /** The defects that were found earlier and are not accepted yet. */
  pending(): Defect[] {
    return this.records.filter(({ status }) => status === "new").map(({ defect }) => defect);
  }

  expects(defect: Defect): boolean {
    return this.expected.includes(defect);
  }

  isAccepted({ id }: Defect): boolean {
    return this.recordOf(id)?.status === "known";
  }

  stillShows({ id }: Defect): void {
    for (const record of this.records) record.seen ||= record.defect.id === id;
  }

  signatures(): Signature[] {
    return this.records.flatMap(({ defect }) => defect.signatures);
  }

  /** What this run has learnt does not count, so that a hit shrinks in the same way in any shard. */
  knows(view: Signature, survived?: readonly Cure[]): boolean {
    return bestFit(notRuledOut(this.expected, survived), view) !== undefined;
  }

  /** The defect whose symptom and trigger a hit has. The corpus goes before what this run has learnt. */
  match(views: readonly Signature[], survived?: readonly Cure[]): Match | undefined {
    const among = (defects: readonly Defect[]): Fit | undefined => bestFit(notRuledOut(defects, survived), ...views);
    const stored = among(this.expected) ?? among(this.unfixed);
    const fit = stored ?? among(this.met());
    return fit && { ...fit, cure: cureOf(fit.defect), isLearnt: !stored };
  }

  /** Whether an accepted defect goes wrong in this way. One that is shipped without signatures may do so in any. */
  knowsSymptom(violation: Violation): boolean {
    const couldBe = ({ signatures, property, witness }: Defect): boolean =>
      signatures.some((one) => sameSymptom(one, violation)) || (!witness && property === violation.property);
    return this.records.some(({ status, defect }) => status === "known" && couldBe(defect));
  }

  /** Counts a hit of a defect, and says whether it could: one that is not expected here needs a witness first. */
  count({ id }: Defect, number: number, isVerified: boolean = false): boolean {
    const record = this.recordOf(id);
    if (record) count(record, [number]);
    if (isVerified) record?.verified.add(number);
    return record !== undefined;
  }

  /** Enters a hit that was not shrunk, and does not store it. If the corpus can't name it, its symptom must do. */
  enterUnshrunk(
    { scenario, violation, output, flaky, survived }: Omit<Hit, "root"> & { flaky?: true },
    number: number,
  ): void {
    const { property, symptom } = violation;
    const { generalNeeds, placeOf, summarise } = targetKindOf(scenario);
    const needs = generalNeeds?.(scenario, violation) ?? placeOf(scenario, violation);
    const signature = { ...symptomOf(violation), needs };
    const summary = summarise?.(scenario, violation) ?? symptom;
    const views = viewsOf(scenario, violation);
    const named = this.match(views, survived) ?? bestFit(notRuledOut(this.stored(), survived), ...views);
    // A known defect that does not explain the hit may have the plain id, if it asks only for circumstances.
    const id = this.freeId(signature, ["unshrunk"]);
    const anonymous = { id, property, summary, signatures: [signature], statuses: [] };
    const defect = {
      ...(named?.defect ?? anonymous),
      flaky,
      witness: { scenario, violation, hcl: describeScenario(scenario), output },
    };
    count(this.recordOf(defect.id) ?? this.add(defect, { unshrunk: true }), [number]);
  }

  /** The finding is on disk by the time that anything else can hear of it. */
  enter(shrunk: Minimum, number: number, named?: Defect): void {
    const general = generalised(shrunk);
    const known = named ?? this.identify(shrunk) ?? (general && this.identify(general));
    const minimum = (!known && general) || shrunk;
    const earlier = known && this.recordOf(known.id);
    const record = earlier ?? this.open(minimum, number, known);
    count(record, [number]);
    // One finding stands for all that this run sees go wrong at its place, so that to accept it is enough.
    if (earlier?.isMadeByThisRun && earlier.defect.cure && minimum.cure) {
      earlier.defect = { ...earlier.defect, cure: bothCures(earlier.defect.cure, minimum.cure) };
    }
    this.learn(record, [minimum.signature, ...minimum.aliases]);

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

  /** The corpus names a defect whatever its status, so that its id stays. What needs more than a fixed one did is another. */
  private identify({ signature: shrunk, survived }: Minimum): Defect | undefined {
    const isSame = ({ id, signatures }: Defect): boolean =>
      signatures.some((one) => explains(one, shrunk) && one.needs.length === shrunk.needs.length) ||
      (id === idOf(shrunk) && signatures.length === 0);
    const [expected, stored, unfixed] = [
      notRuledOut(this.expected, survived),
      notRuledOut(this.stored(), survived),
      notRuledOut(this.unfixed, survived),
    ];
    const met = this.records.flatMap(({ defect, unshrunk, isMadeByThisRun }) =>
      unshrunk ? [] : notRuledOut([defect], isMadeByThisRun ? [] : survived),
    );
    return (
      bestFit(expected, shrunk)?.defect ??
      stored.find(isSame) ??
      bestFit(unfixed, shrunk)?.defect ??
      unfixed.find((defect) => isFormOf(defect, shrunk)) ??
      bestFit(met, shrunk)?.defect
    );
  }

  private open(
    { scenario, violation, output, signature: shrunk, flaky, cure }: Minimum,
    number: number,
    stored: Defect | undefined,
  ): DefectRecord {
    const witness: Witness = { scenario, violation, hcl: describeScenario(scenario), output };
    const found = { origin: this.settings.originOf(number), witness, flaky };
    if (stored) return this.add({ ...stored, ...found }, {});
    // A defect with the same trigger in other circumstances, in another module or with another cure has the plain id.
    const id = this.freeId(shrunk, shrunk.when?.length ? shrunk.when : [""]);
    const summary = targetKindOf(scenario).summarise?.(scenario, violation) ?? summaryOf(shrunk);
    const defect = { id, property: shrunk.property, summary, signatures: [], statuses: [] };
    return this.add({ ...defect, ...found, module: this.settings.module, cure }, { isMadeByThisRun: true });
  }

  /** A signature's id or, where the corpus has that, the first free one with `more` traits. */
  private freeId(signature: Signature, more: readonly string[]): string {
    const id = idOf(signature);
    const isTaken = this.settings.corpus.files().some(({ defect }) => defect.id === id);
    return isTaken ? this.freeId({ ...signature, needs: [...signature.needs, ...more] }, more) : id;
  }

  private own(): Stored[] {
    return this.settings.corpus.all().filter(({ defect }) => this.settings.isOwn?.(defect) ?? true);
  }

  private stored(): Defect[] {
    return this.own().map(({ defect }) => defect);
  }

  private met(): Defect[] {
    return this.records.map(({ defect }) => defect);
  }

  private statusOf(defect: Defect): Status | undefined {
    return statusOn(defect, this.releaseOf(defect));
  }

  private recordOf(id: string): DefectRecord | undefined {
    return this.records.find(({ defect }) => defect.id === id);
  }

  private add(unaccepted: Defect, more: Partial<DefectRecord>): DefectRecord {
    const isRegression = !this.settings.fresh && this.statusOf(unaccepted) === "fixed";
    const record = newRecord(unaccepted, isRegression ? "regression" : "new", more);
    this.records.push(record);
    return record;
  }

  private releaseOf(defect: Defect): Versioned {
    return releaseFor(defect, this.settings.release, this.settings.provider);
  }

  /** A signature asks for circumstances only where the defect does: one hit can't tell whether they matter. */
  private learn(record: DefectRecord, learnt: readonly Signature[]): void {
    const { signatures } = record.defect;
    const fitted = learnt.map((one) => ({ ...one, when: signatures.find((other) => allows(other, one))?.when }));
    record.defect = { ...record.defect, signatures: uniqueBy([...signatures, ...fitted]) };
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
