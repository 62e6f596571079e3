import { releaseFor, statusOn, withStatus } from "../corpus/status.js";
import type { Corpus, Stored } from "../corpus/store.js";
import { writeScenario } from "../hcl/write-scenario.js";
import type { Defect, Origin, Signature, Witness } from "../model/finding.js";
import { uniqueBy } from "../model/records.js";
import type { Versioned } from "../model/release.js";
import type { Finding } from "../model/result.js";
import { isSynthetic } from "../model/scenario.js";
import type { Violation } from "../model/violation.js";
import { type Account, count, findingOf, openAccount, type Venue } from "./account.js";
import { isFormOf } from "./causes.js";
import type { Minimum, Showing } from "./minimise.js";
import { placeTrait } from "./real-traits.js";
import { bestFit, explains, idOf, sameSymptom, summaryOf, viewsOf } from "./signature.js";

export interface LedgerSettings extends Venue {
  readonly corpus: Corpus;
  readonly fresh: boolean;
  originOf(number: number): Origin;
}

/** Which defects one run on one engine knows and has met. It keeps the corpus up to date as it learns. */
export class Ledger {
  private accounts: Account[];

  constructor(private readonly settings: LedgerSettings) {
    const { corpus, fresh } = settings;
    corpus.hold();
    this.accounts = (fresh ? [] : corpus.all()).flatMap(({ defect, file }) => {
      const status = statusOn(defect, this.releaseOf(defect));
      return status === "new" || status === "known" ? [openAccount(defect, status, { file })] : [];
    });
  }

  /** The defects that were found earlier and are not accepted yet. */
  pending(): Defect[] {
    return this.accounts.filter(({ status }) => status === "new").map(({ defect }) => defect);
  }

  stillShows({ id }: Defect): void {
    for (const account of this.accounts) account.seen ||= account.defect.id === id;
  }

  signatures(): Signature[] {
    return this.accounts.flatMap(({ defect }) => defect.signatures);
  }

  knows(hit: Signature): boolean {
    return bestFit(this.accounts, hit) !== undefined;
  }

  /** Whether an accepted defect goes wrong in this way. One that is shipped without signatures may do so in any. */
  knowsSymptom(violation: Violation): boolean {
    const couldBe = ({ signatures, property, witness }: Defect): boolean =>
      signatures.some((one) => sameSymptom(one, violation)) || (!witness && property === violation.property);
    return this.accounts.some(({ status, defect }) => status === "known" && couldBe(defect));
  }

  /** Counts a hit if it is of a defect that is known here, and says whether it was. */
  recognise(hit: Signature, number: number): boolean {
    const account = bestFit(this.accounts, hit);
    if (account) count(account, [number]);
    return account !== undefined;
  }

  /** Enters a hit that was not shrunk, and does not store it. If the corpus can't name it, its symptom must do. */
  enterUnshrunk(
    { scenario, violation, output, flaky }: Omit<Showing, "root"> & { flaky?: true },
    number: number,
  ): void {
    const { property, symptom } = violation;
    const signature = { property, symptom, trigger: isSynthetic(scenario) ? [] : placeTrait(scenario, violation) };
    const [named] = viewsOf(scenario, violation).flatMap((view) => bestFit(this.settings.corpus.all(), view) ?? []);
    const anonymous = { id: idOf(signature), property, summary: symptom, signatures: [signature], statuses: [] };
    const defect = {
      ...(named?.defect ?? anonymous),
      flaky,
      witness: { scenario, violation, hcl: writeScenario(scenario), output },
    };
    count(this.accountOf(defect.id) ?? this.add(defect, { unshrunk: true }), [number]);
  }

  /** The finding is on disk by the time that anything else can hear of it. */
  enter(minimum: Minimum, number: number): void {
    const known = bestFit(this.accounts, minimum.signature);
    const account = known && !known.unshrunk ? known : this.open(minimum, number);
    count(account, [number]);
    this.learn(account, minimum.aliases);

    // An earlier hit may have been stuck with traits that this one shows to be needless.
    const isSubsumed = (other: Account): boolean =>
      other !== account &&
      other.isMadeByThisRun === true &&
      other.defect.signatures.slice(0, 1).some((first) => explains(minimum.signature, first));
    const subsumed = this.accounts.filter(isSubsumed);
    this.accounts = this.accounts.filter((other) => !subsumed.includes(other));
    for (const other of subsumed) {
      count(account, other.cases);
      this.learn(account, other.defect.signatures);
    }
    this.store(account);
    for (const other of subsumed) this.settings.corpus.withdraw(other.defect.id);
  }

  findings(): Finding[] {
    const met = this.accounts.filter(({ seen }) => seen).map((account) => findingOf(account, this.settings));
    return met.sort((a, b) => a.id.localeCompare(b.id));
  }

  private open({ scenario, violation, output, signature, flaky }: Minimum, number: number): Account {
    const { corpus, originOf } = this.settings;
    const witness: Witness = { scenario, violation, hcl: writeScenario(scenario), output };
    // The corpus names a defect whatever its status, and under `--fresh` too, so that its id stays the same.
    // What needs more than a fixed defect did is another defect.
    const isSame = ({ defect }: Stored): boolean =>
      [defect.id, ...defect.signatures.map(idOf)].includes(idOf(signature));
    const unfixed = corpus.all().filter(({ defect }) => statusOn(defect, this.releaseOf(defect)) !== "fixed");
    const stored =
      corpus.all().find(isSame) ??
      bestFit(unfixed, signature) ??
      unfixed.find(({ defect }) => isFormOf(defect, signature));
    const met = stored && this.accountOf(stored.defect.id);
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

  private accountOf(id: string): Account | undefined {
    return this.accounts.find(({ defect }) => defect.id === id);
  }

  private add(unaccepted: Defect, more: Partial<Account>): Account {
    const isRegression = !this.settings.fresh && statusOn(unaccepted, this.releaseOf(unaccepted)) === "fixed";
    const account = openAccount(unaccepted, isRegression ? "regression" : "new", more);
    this.accounts.push(account);
    return account;
  }

  private releaseOf(defect: Defect): Versioned {
    return releaseFor(defect, this.settings.release, this.settings.provider);
  }

  private learn(account: Account, signatures: readonly Signature[]): void {
    account.defect = { ...account.defect, signatures: uniqueBy([...account.defect.signatures, ...signatures]) };
  }

  /** A file that was there before this run gains at most a status for this engine. */
  private store(account: Account): void {
    const { corpus } = this.settings;
    const release = this.releaseOf(account.defect);
    if (account.file !== null && !account.isMadeByThisRun) return;
    const earlier = account.isMadeByThisRun ? undefined : corpus.find(account.defect.id);
    const isKept = earlier !== undefined && corpus.owns(earlier);
    const defect = isKept ? earlier.defect : account.defect;
    const hasStatus = statusOn(defect, release) !== undefined;
    const stored = isKept && hasStatus ? earlier : corpus.save(hasStatus ? defect : withStatus(defect, release, "new"));
    account.file = stored.file;
  }
}
