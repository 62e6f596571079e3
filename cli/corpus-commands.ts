import { statSync } from "node:fs";
import { type Command, Option } from "commander";
import { joined, overlay } from "../corpus/combine.js";
import { statusOn, withStatus } from "../corpus/status.js";
import { Corpus, readDefects } from "../corpus/store.js";
import { type Defect, providerOf, SEVERITIES, type Severity } from "../model/findings/finding.js";
import type { Versioned } from "../model/release.js";
import { isPrivate } from "../properties/all.js";
import { describeStatuses, renderDefect, renderDefectList } from "../reports/defects.js";
import { worstFirst } from "../reports/severity.js";
import { printable, renderJson } from "../reports/text.js";
import { InputError } from "../support/errors.js";
import { uniqueBy } from "../support/records.js";
import { joinedCure } from "../triage/known/cures.js";
import { nonEmpty, shared } from "./flags.js";
import { colors, print } from "./output.js";
import { ID_HELP, pick } from "./pick.js";
import { missingRelease, type ReleaseFlags, releasesNamed } from "./releases.js";
import { providerFlag } from "./target-flags.js";

interface CorpusFlags extends ReleaseFlags {
  readonly corpus?: string;
  readonly json?: boolean;
  readonly note?: string;
  readonly severity?: Severity;
  readonly all?: boolean;
}

export function addCorpusCommands(program: Command): void {
  const parent = program.command("corpus").description("list, show, accept, join and close the defects on record");
  const command = (name: string, description: string): Command =>
    parent.command(name).description(description).addOption(shared.corpus());

  command("list", "list the defects and their statuses, worst first").addOption(shared.json()).action(list);
  command("show", "show one defect in full").argument("<id>", ID_HELP, nonEmpty).addOption(shared.json()).action(show);
  command("accept", "mark defects as known, so that they no longer fail a run")
    .argument("[id...]", `${ID_HELP}, or a folder of such files`)
    .option("--all", "accept every defect that is new")
    .option("--note <text>", "why, or a link to the report")
    .addOption(new Option("--severity <severity>", "what it does to a user").choices(SEVERITIES))
    .addOption(shared.engine())
    .addOption(providerFlag())
    .action(accept);
  command("join", "make duplicates one defect: the first takes the hits of the others")
    .argument("<id>", ID_HELP, nonEmpty)
    .argument("<duplicate...>", ID_HELP)
    .action(join);
  command("fixed", "record the release that fixed a defect: a hit from there on is a regression")
    .argument("<id>", ID_HELP, nonEmpty)
    .addOption(shared.engine())
    .addOption(providerFlag())
    .action(fixed);
}

async function list(flags: CorpusFlags): Promise<void> {
  const all = (await Corpus.open(flags.corpus)).all();
  const briefs = all.map(({ defect: { witness: _, ...brief }, ...place }) => ({ ...brief, ...place }));
  // What nobody has accepted yet needs a look, and would be lost among the shipped defects.
  const isNew = ({ statuses }: Pick<Defect, "statuses">): boolean => statuses.some(({ status }) => status === "new");
  const defects = [...worstFirst(briefs.filter(isNew)), ...worstFirst(briefs.filter((one) => !isNew(one)))];
  print(flags.json ? renderJson({ defects }) : renderDefectList(defects));
}

async function show(id: string, flags: CorpusFlags): Promise<void> {
  const { defect, file, shipped } = await pick(await Corpus.open(flags.corpus), id);
  print(flags.json ? renderJson({ ...defect, file, shipped }) : renderDefect(defect, file, colors));
}

async function accept(ids: readonly string[], flags: CorpusFlags): Promise<void> {
  if (ids.length > 0 === Boolean(flags.all))
    throw new InputError("name the defects to accept, or give --all, but not both");
  const corpus = await Corpus.open(flags.corpus);
  const releasesOf = await releasesNamed(flags);
  const named = (await Promise.all(ids.map((id) => (isFolder(id) ? allIn(corpus, id) : current(corpus, id))))).flat();
  const changed = flags.all
    ? corpus.all().flatMap(({ defect }) => acceptedIfNew(defect, releasesOf(defect)))
    : named.map((defect) => accepted(defect, releasesOf(defect), (flags.note ?? flags.severity) !== undefined));
  if (changed.length === 0) print(["Nothing is new."]);
  for (const defect of uniqueBy(changed, ({ id }) => id))
    save(corpus, { ...defect, note: flags.note ?? defect.note, severity: flags.severity ?? defect.severity });
}

async function fixed(id: string, flags: CorpusFlags): Promise<void> {
  if (!flags.engine && !flags.provider) throw new InputError("name the release with --engine or --provider");
  const corpus = await Corpus.open(flags.corpus);
  const defect = await current(corpus, id);
  const releases = (await releasesNamed(flags))(defect);
  if (releases.length === 0) throw missingRelease(defect);
  save(
    corpus,
    releases.reduce((each, release) => withStatus(each, release, "fixed"), defect),
  );
}

async function join(id: string, others: readonly string[], flags: CorpusFlags): Promise<void> {
  const corpus = await Corpus.open(flags.corpus);
  const defect = await current(corpus, id);
  const named = await Promise.all(others.map((other) => current(corpus, other)));
  const duplicates = uniqueBy([defect, ...named], (one) => one.id).slice(1);
  if (duplicates.length === 0) throw new InputError(`these are one defect already: ${defect.id}`);

  for (const other of duplicates) {
    const obstacle = [
      providerOf(other) !== providerOf(defect) && "they are not in the same provider, or both in an engine",
      (other.module ?? defect.module) !== (defect.module ?? other.module) && "they are in different modules",
      isPrivate(other) !== isPrivate(defect) && "only one may be a security matter, whose details reports withhold",
      other.statuses.some(
        ({ product, from, status }) => status !== "fixed" && statusOn(defect, { product, version: from }) === "fixed",
      ) && "it shows on a release on which that is fixed",
      other.signatures.length === 0 && "it has no signature by which its hits could be told",
    ].find(Boolean);
    if (obstacle) throw new InputError(`can't join ${other.id} to ${defect.id}: ${obstacle}`);
  }
  save(corpus, { ...joined(defect, duplicates), cure: joinedCure([defect, ...duplicates]) });
  for (const other of duplicates) {
    const { file } = corpus.save({ ...other, duplicateOf: defect.id });
    print([printable(`${file}: a duplicate of ${defect.id}`)]);
  }
}

/** Nothing records that a `fixed` defect was hit again, so `--all` can't tell a regression and leaves it alone. */
function acceptedIfNew(defect: Defect, releases: readonly Versioned[]): Defect[] {
  const isNewOn = releases.filter((release) => statusOn(defect, release) === "new");
  const isNew = releases.length > 0 ? isNewOn.length > 0 : defect.statuses.some(({ status }) => status === "new");
  return isNew ? [accepted(defect, isNewOn, false)] : [];
}

function accepted(defect: Defect, releases: readonly Versioned[], isAnnotated: boolean): Defect {
  if (releases.length > 0) return releases.reduce((each, release) => withStatus(each, release, "known"), defect);
  const statuses = defect.statuses.map((range) =>
    range.status === "new" ? { ...range, status: "known" as const } : range,
  );
  const had = new Set(defect.statuses.map(({ status }) => status));
  const isSettled = had.has("known") && (!had.has("fixed") || isAnnotated);
  if (had.has("new") || isSettled) return { ...defect, statuses };
  throw new InputError(
    `${defect.id} is not new on any release (${describeStatuses(defect)}). To accept a regression, name its release with ${providerOf(defect) ? "--provider" : "--engine"}`,
  );
}

function save(corpus: Corpus, changed: Defect): void {
  const { file, defect } = corpus.save(changed);
  print([printable(`${file}: ${describeStatuses(defect)}`)]);
}

/** The corpus's own record of a defect, so that saving a copy from elsewhere loses no status. */
async function current(corpus: Corpus, name: string): Promise<Defect> {
  const { defect } = await pick(corpus, name);
  return corpus.find(defect.id)?.defect ?? defect;
}

function isFolder(name: string): boolean {
  return statSync(name, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** The defects in a folder such as a report's `corpus/`, each with what the corpus already says of it. */
async function allIn(corpus: Corpus, dir: string): Promise<Defect[]> {
  return (await readDefects(dir)).map(({ defect }) => overlay(defect, corpus.find(defect.id)?.defect ?? defect));
}
