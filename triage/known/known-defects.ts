import { isDeepStrictEqual } from "node:util";
import { countsAsFixed, releaseFor, statusOn, withStatus } from "../../corpus/status.js";
import type { Corpus, Stored } from "../../corpus/store.js";
import { areUnrelated, bothCures, haveSameCure } from "../../model/findings/cure.js";
import type { Defect, Origin, Signature, Status, Witness } from "../../model/findings/finding.js";
import { SEVERITIES } from "../../model/findings/finding.js";
import type { Finding, Gone } from "../../model/findings/result.js";
import type { Violation } from "../../model/findings/violation.js";
import { sameSymptom, symptomOf } from "../../model/findings/violation.js";
import type { Versioned } from "../../model/release.js";
import { releaseName } from "../../model/release.js";
import { mayShareCause, severityOf } from "../../properties/all.js";
import { isCrash } from "../../properties/no-crash.js";
import { uniqueBy } from "../../support/records.js";
import { describeScenario, targetKindOf } from "../../targets/pick.js";
import type { Hit, Minimum } from "../shrink/minimise.js";
import { allows, bestFit, explains, type Fit, idOf, signatureOf, summaryOf, viewsOf } from "../signatures/signature.js";
import { needsAll, sameCause } from "./attribution.js";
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

export type Match = Fit & Known;

/** What is known of a hit besides its traits. */
type Clues = Pick<Hit, "survived" | "isInherited">;

/** A shrunk hit with the signature that stands for every hit at its place, where its target has one. */
function generalised(minimum: Minimum): Minimum | undefined {
  const { scenario, violation, signature } = minimum;
  const needs = targetKindOf(scenario).generalNeeds?.(scenario, violation);
  return needs && { ...minimum, signature: { ...signature, needs }, aliases: [] };
}

/** Which defects one run on one engine knows and has met. It keeps the corpus up to date as it learns. */
export class KnownDefects {
  private records: DefectRecord[];
  private readonly absent: Set<string> = new Set();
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

  /** Notes what the replay of a pending defect saw, if it came that far. */
  stillShows({ id }: Defect, seen?: Pick<Witness, "violation" | "output">, isInherited?: boolean): void {
    const record = this.recordOf(id);
    if (!record) return;
    const { witness } = record.defect;
    record.seen = true;
    if (isInherited) record.status = "inherited";
    if (seen && witness)
      [record.defect, record.isWitnessed] = [{ ...record.defect, witness: { ...witness, ...seen } }, true];
  }

  noLongerShows({ id }: Defect): void {
    this.absent.add(id);
  }

  /** The pending defects that neither their replay nor any case has shown. */
  gone(): Gone[] {
    const engine = releaseName(this.settings.release);
    return this.records
      .filter(({ defect, seen }) => !seen && this.absent.has(defect.id))
      .map(({ defect: { id, summary }, file }) => ({ id, engine, summary, file }));
  }

  signatures(): Signature[] {
    return this.records.flatMap(({ defect }) => defect.signatures);
  }

  /** What this run has learnt does not count, so that a hit shrinks in the same way in any shard. */
  knows(view: Signature, clues: Clues = {}): boolean {
    return bestFit(this.possible(this.expected, clues), view) !== undefined;
  }

  /** The defect whose symptom a hit has, with all the traits that it needs. The corpus goes before what this run has learnt. */
  match(views: readonly Signature[], clues: Clues = {}): Match | undefined {
    const among = (defects: readonly Defect[]): Fit | undefined => bestFit(this.possible(defects, clues), ...views);
    const stored = among(this.expected) ?? among(this.unfixed);
    const fit = stored ?? among(this.met());
    return fit && { ...fit, cure: cureOf(fit.defect), isLearnt: !stored };
  }

  /** The accepted defect that comes and goes, and that a hit fits. One that needs a trait which the batch has `lent` may have another symptom. */
  raceBehind(own: readonly Signature[], lent: readonly string[] = []): Defect | undefined {
    const races = this.expected.filter((one) => one.flaky && this.isAccepted(one));
    const views = own.map((view) => ({ ...view, needs: [...view.needs, ...lent] }));
    const isSetOff = (race: Signature): boolean =>
      lent.some((trait) => race.needs.includes(trait)) &&
      views.some((view) => mayShareCause(race, view) && needsAll(view, race));
    return bestFit(races, ...views)?.defect ?? races.find(({ signatures }) => signatures.some(isSetOff));
  }

  /** Whether an accepted defect goes wrong in this way. One that is shipped without signatures may do so in any. */
  knowsSymptom(violation: Violation): boolean {
    const couldBe = ({ signatures, property, witness }: Defect): boolean =>
      signatures.some((one) => sameSymptom(one, violation)) || (!witness && property === violation.property);
    return this.records.some(({ status, defect }) => status === "known" && couldBe(defect));
  }

  /** Whether only shrinking can tell a hit from a defect in the corpus. */
  mayBeStored({ scenario, violation }: Omit<Hit, "root">): boolean {
    const view = signatureOf(scenario, violation);
    const mayBe = (one: Signature): boolean =>
      sameSymptom(one, view) || (one.needs.length > 0 && mayShareCause(one, view) && needsAll(view, one));
    return this.knowsSymptom(violation) || this.stored().some(({ signatures }) => signatures.some(mayBe));
  }

  /** Counts a hit of a defect, and says whether it could: one that is not expected here needs a witness first. */
  count({ id }: Defect, number: number, isVerified: boolean = false, { isInherited }: Clues = {}): boolean {
    const record = this.recordOf(id);
    if (record?.status === "new" && isInherited) record.status = "inherited";
    if (record) count(record, [number]);
    if (isVerified) record?.verified.add(number);
    return record !== undefined;
  }

  /** Enters a hit as it was generated, and does not store it. `shrunk` is what it comes down to, where that is known. */
  enterUnshrunk(hit: Omit<Hit, "root"> & { flaky?: true }, number: number, shrunk?: Minimum): void {
    const { scenario, violation, output, flaky, isInherited } = hit;
    const { generalNeeds, placeOf, summarise } = targetKindOf(scenario);
    const signature = {
      ...symptomOf(violation),
      needs: generalNeeds?.(scenario, violation) ?? placeOf(scenario, violation),
    };
    const named = (shrunk && this.identify(shrunk)) ?? this.match(viewsOf(scenario, violation), hit)?.defect;
    // A known defect that does not explain the hit may have the plain id, if it asks only for circumstances.
    const id = this.freeId({ ...signature, needs: [...signature.needs, ...(isInherited ? ["inherited"] : [])] }, [
      "unshrunk",
    ]);
    const summary = summarise?.(scenario, violation) ?? violation.symptom;
    const anonymous = { id, property: violation.property, summary, signatures: [signature], statuses: [] };
    const defect = {
      ...(named ?? anonymous),
      flaky,
      witness: { scenario, violation, hcl: describeScenario(scenario), output },
    };
    const record = this.recordOf(defect.id) ?? this.add(defect, hit, { unshrunk: true });
    count(record, [number]);
    if (named && shrunk) this.learn(record, [shrunk.signature, ...shrunk.aliases]);
  }

  /** The finding is on disk by the time that anything else can hear of it. */
  enter(shrunk: Minimum, number: number, named?: Defect): void {
    // What it was named for may only follow from another violation, which shrinking has brought out.
    // Or it has come down to a defect that is expected here, which the named one is not.
    const isAsNamed =
      named?.signatures.some((one) => sameSymptom(one, shrunk.violation)) && !this.knows(shrunk.signature, shrunk);
    const known = isAsNamed ? named : (this.identify(shrunk) ?? named);
    const minimum = generalised(shrunk) ?? shrunk;
    const earlier = known && this.recordOf(known.id);
    const record = earlier ?? this.open(minimum, number, known);
    count(record, [number]);
    if (earlier?.isMadeByThisRun) {
      const { cure, severity } = earlier.defect;
      const worst = SEVERITIES.find((one) => [severity, severityOf(minimum.violation)].includes(one));
      // One finding stands for all that this run sees go wrong by its cause, so that to accept it is enough.
      const isSame = haveSameCure(cure, minimum.cure) && !minimum.survived?.length;
      earlier.defect = {
        ...earlier.defect,
        severity: worst,
        cure: cure && minimum.cure && !isSame ? bothCures(cure, minimum.cure) : cure,
      };
    }
    const others = (minimum.others ?? []).map((one) => signatureOf(minimum.scenario, one));
    this.learn(record, [minimum.signature, ...minimum.aliases, ...others]);

    // An earlier hit may have been stuck with traits that this one shows to be needless.
    const isSubsumed = (other: DefectRecord): boolean =>
      other !== record &&
      other.isMadeByThisRun === true &&
      other.status === record.status &&
      !minimum.cure &&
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
  private identify(minimum: Minimum): Defect | undefined {
    const [expected, stored, unfixed] = [this.expected, this.stored(), this.unfixed].map((some) =>
      this.possible(some, minimum),
    ) as [Defect[], Defect[], Defect[]];
    const met = this.records.flatMap(({ defect, unshrunk, isMadeByThisRun }) => {
      const isAtItsLine = isDeepStrictEqual(defect.witness?.violation.facts?.source, minimum.violation.facts?.source);
      if (unshrunk || (isMadeByThisRun && !isAtItsLine && areUnrelated(defect.cure, minimum.cure))) return [];
      return this.possible([defect], isMadeByThisRun ? { isInherited: minimum.isInherited } : minimum);
    });
    const bySignature = ({ signature }: Minimum): Defect | undefined => {
      const isSame = ({ id, signatures }: Defect): boolean =>
        signatures.some((one) => explains(one, signature) && one.needs.length === signature.needs.length) ||
        (id === idOf(signature) && signatures.length === 0);
      return (
        bestFit(expected, signature)?.defect ??
        stored.find(isSame) ??
        bestFit(unfixed, signature)?.defect ??
        bestFit(met, signature)?.defect
      );
    };
    const general = generalised(minimum);
    return (
      bySignature(minimum) ??
      (general && bySignature(general)) ??
      sameCause(minimum, [...expected, ...unfixed, ...met], this.stored())
    );
  }

  /** The defects that a hit can still be. What the baseline has too is never one finding with what it has not. */
  private possible(defects: readonly Defect[], { survived, isInherited = false }: Clues): Defect[] {
    return notRuledOut(defects, survived).filter(({ id }) => {
      const { status = "known", seen } = this.recordOf(id) ?? {};
      return status === "known" || !seen || (status === "inherited") === isInherited;
    });
  }

  private open(minimum: Minimum, number: number, stored: Defect | undefined): DefectRecord {
    const { scenario, violation, others, output, signature, flaky, cure } = minimum;
    const witness: Witness = { scenario, violation, others, hcl: describeScenario(scenario), output };
    const found = { origin: this.settings.originOf(number), witness, flaky };
    if (stored) return this.add({ ...stored, ...found }, minimum, {});
    // A defect with the same traits in other circumstances, in another module or with another cure has the plain id.
    const id = this.freeId(signature, signature.when?.length ? signature.when : [""]);
    const summary = targetKindOf(scenario).summarise?.(scenario, violation) ?? summaryOf(signature);
    const defect = {
      id,
      property: signature.property,
      summary,
      severity: severityOf(violation),
      signatures: [],
      statuses: [],
    };
    return this.add({ ...defect, ...found, module: this.settings.module, cure }, minimum, { isMadeByThisRun: true });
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

  private add(unaccepted: Defect, { isInherited }: Clues, more: Partial<DefectRecord>): DefectRecord {
    const isRegression = !this.settings.fresh && this.statusOf(unaccepted) === "fixed";
    const record = newRecord(unaccepted, isInherited ? "inherited" : isRegression ? "regression" : "new", {
      ...more,
      isWitnessed: true,
    });
    this.records.push(record);
    return record;
  }

  private releaseOf(defect: Defect): Versioned {
    return releaseFor(defect, this.settings.release, this.settings.provider);
  }

  /** A signature asks for circumstances only where the defect does: one hit can't tell whether they matter. A crash's do. */
  private learn(record: DefectRecord, learnt: readonly Signature[]): void {
    const { signatures } = record.defect;
    const fitted = learnt.map((one) =>
      isCrash(one) ? one : { ...one, when: signatures.find((other) => allows(other, one))?.when },
    );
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
