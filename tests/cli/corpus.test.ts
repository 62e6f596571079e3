import { join } from "node:path";
import { expect, it } from "vitest";
import { Corpus, readDefect } from "../../corpus/store.js";
import type { Defect } from "../../model/findings/finding.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { defectOf, tofuFrom } from "../corpus/sample.js";
import { scratch } from "../scratch.js";
import { planfuzz } from "./planfuzz.js";

const FILE = "corpus/cases/sample-one.json";
const FIXED = [tofuFrom("1.9.0", "known"), tofuFrom("1.12.0", "fixed")];

async function project(): Promise<string> {
  const dir = scratch();
  const corpus = await Corpus.open(join(dir, "corpus", "cases"));
  await corpus.save(defectOf());
  await corpus.save(defectOf({ id: "sample-two", statuses: FIXED }));
  return dir;
}

async function saved(dir: string, id: string): Promise<Defect | undefined> {
  return (await Corpus.open(join(dir, "corpus", "cases"))).find(id)?.defect;
}

it("lists the defects, as text and as JSON", async () => {
  const dir = await project();
  expect((await planfuzz(dir, "corpus", "list")).stdout).toContain("sample-one  new from tofu@1.11.5");
  const { defects } = JSON.parse((await planfuzz(dir, "corpus", "list", "--json")).stdout);
  expect(defects).toContainEqual(expect.objectContaining({ id: "sample-one", file: FILE, shipped: false }));
});

it("shows a defect by the start of its id or by its file, unless that is ambiguous", async () => {
  const dir = await project();
  const { stdout } = await planfuzz(dir, "corpus", "show", "sample-o");
  expect(stdout).toContain("ignore_changes = [tags]");
  expect(stdout).toContain(`npx --no-install planfuzz replay ${FILE} --engine tofu@1.11.5`);
  expect(JSON.parse((await planfuzz(dir, "corpus", "show", FILE, "--json")).stdout)).toMatchObject(defectOf());
  expect((await planfuzz(dir, "corpus", "show", "sample")).stderr).toContain("any of sample-one, sample-two");
});

it("accepts a new defect with a note, and then records its fix", async () => {
  const dir = await project();
  await planfuzz(dir, "corpus", "accept", "sample-one", "--note", "reported");
  await planfuzz(dir, "corpus", "fixed", "sample-one", "--engine", "tofu@9.0.0");
  const statuses = [tofuFrom("1.11.5", "known"), tofuFrom("9.0.0", "fixed")];
  expect(await saved(dir, "sample-one")).toEqual(defectOf({ note: "reported", statuses }));
});

it("gives a defect a severity and changes it, and refuses one that is none", async () => {
  const dir = await project();
  await planfuzz(dir, "corpus", "accept", "sample-two", "--severity", "cosmetic");
  await planfuzz(dir, "corpus", "accept", "sample-two", "--severity", "blocks");
  await planfuzz(dir, "corpus", "accept", "sample-two", "--note", "reported");
  expect((await planfuzz(dir, "corpus", "accept", "sample-two", "--severity", "grave")).exitCode).toBe(2);
  expect(await saved(dir, "sample-two")).toMatchObject({ severity: "blocks", note: "reported", statuses: FIXED });
});

it("lists the worst first, and shows severities and upstream issues", async () => {
  const dir = await project();
  const { defects } = JSON.parse((await planfuzz(dir, "corpus", "list", "--json")).stdout);
  const runs = defects
    .map(({ severity }) => severity)
    .filter((one, index, all) => index === 0 || one !== all[index - 1]);
  expect(runs).toEqual([undefined, "destroys", "blocks", "misleads", "cosmetic", undefined, "limit"]);
  expect((await planfuzz(dir, "corpus", "list")).stdout).toMatch(/no-crash-8d6b22ca {2}blocks .*terraform#35083/);
  const { stdout } = await planfuzz(dir, "corpus", "show", "no-crash-8d6b22ca");
  expect(stdout).toMatch(/severity +blocks\n +upstream +hashicorp\/terraform#35083/);
});

it("accepts all that is new, and nothing that is fixed", async () => {
  const dir = await project();
  await planfuzz(dir, "corpus", "accept", "--all");
  expect((await saved(dir, "sample-one"))?.statuses).toEqual([tofuFrom("1.11.5", "known")]);
  expect((await saved(dir, "sample-two"))?.statuses).toEqual(FIXED);
});

it("accepts a regression only on a named release", async () => {
  const dir = await project();
  expect((await planfuzz(dir, "corpus", "accept", "sample-two")).exitCode).toBe(2);
  await planfuzz(dir, "corpus", "accept", "sample-two", "--engine", "tofu@1.13.0");
  expect((await saved(dir, "sample-two"))?.statuses).toEqual([...FIXED, tofuFrom("1.13.0", "known")]);
});

it("saves nothing when one of the ids is wrong", async () => {
  const dir = await project();
  expect((await planfuzz(dir, "corpus", "accept", "sample-one", "sample-six")).exitCode).toBe(2);
  expect(await saved(dir, "sample-one")).toEqual(defectOf());
});

it("joins duplicates, whose ids and files keep working", async () => {
  const dir = await project();
  const other = { property: "idempotent", code: "another", needs: ["set"] };
  const terraform = { product: "terraform", from: "1.5.7", status: "known" };
  const duplicate = defectOf({
    id: "sample-three",
    signatures: [other],
    statuses: [terraform, tofuFrom("1.12.0", "known")],
  });
  (await Corpus.open(join(dir, "corpus", "cases"))).save(duplicate);
  expect((await planfuzz(dir, "corpus", "join", "sample-one", "sample-three")).exitCode).toBe(0);

  const one = defectOf();
  const both = { ...one, signatures: [...one.signatures, other], statuses: [terraform, ...one.statuses] };
  expect([await saved(dir, "sample-one"), await saved(dir, "sample-three")]).toEqual([both, both]);
  expect((await planfuzz(dir, "corpus", "list")).stdout).not.toContain("sample-three");
  expect(await readDefect(join(dir, "corpus/cases/sample-three.json"))).toEqual({
    ...duplicate,
    duplicateOf: "sample-one",
  });
  expect((await planfuzz(dir, "corpus", "join", "sample-three", "sample-one")).stderr).toContain("one defect already");
});

it("keeps the links of both and the worse severity in a join", async () => {
  const dir = scratch();
  const corpus = await Corpus.open(join(dir, "corpus", "cases"));
  corpus.save(defectOf({ severity: "cosmetic", upstream: ["a/b#1"] }));
  corpus.save(defectOf({ id: "other", severity: "blocks", upstream: ["a/b#2", "a/b#1"] }));
  await planfuzz(dir, "corpus", "join", "sample-one", "other");
  expect(await saved(dir, "sample-one")).toMatchObject({ severity: "blocks", upstream: ["a/b#1", "a/b#2"] });
});

it("takes a bare hash, and says on standard error that its defect was joined", async () => {
  const dir = await project();
  const notice = "idempotent-adaabec8 was joined to matches-oracle-73506821";
  const { stdout, stderr } = await planfuzz(dir, "corpus", "show", "adaabec8", "--json");
  expect([JSON.parse(stdout).id, stderr]).toEqual(["matches-oracle-73506821", `planfuzz: ${notice}`]);
  expect((await planfuzz(dir, "corpus", "show", "73506821")).stderr).toBe("");
  const file = join(PACKAGE_ROOT, "corpus/cases/idempotent-adaabec8.json");
  for (const args of [
    ["replay", "adaabec8"],
    ["replay", file],
    ["export", "adaabec8", "--out", "out"],
  ])
    expect((await planfuzz(dir, ...args, "--engine", "./none")).stderr).toContain(notice);
});

it("refuses a hash that two ids have", async () => {
  const dir = await project();
  (await Corpus.open(join(dir, "corpus", "cases"))).save(defectOf({ id: "other-adaabec8" }));
  expect((await planfuzz(dir, "corpus", "show", "adaabec8")).stderr).toContain(
    "any of idempotent-adaabec8, other-adaabec8",
  );
});

it("does not join a provider's defect to an engine's", async () => {
  const { exitCode, stderr } = await planfuzz(
    await project(),
    "corpus",
    "join",
    "sample-one",
    "plan-equals-apply-69f79f30",
  );
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("not in the same provider")]);
});

it("does not join an open finding to a defect that is fixed where that shows", async () => {
  const dir = await project();
  (await Corpus.open(join(dir, "corpus", "cases"))).save(
    defectOf({ id: "open", statuses: [tofuFrom("1.13.0", "new")] }),
  );
  expect((await planfuzz(dir, "corpus", "join", "sample-two", "open")).stderr).toContain("on which that is fixed");
});
