import { readdirSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { withStatus } from "../../corpus/status.js";
import { Corpus, readDefects } from "../../corpus/store.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { scratch } from "../scratch.js";
import { defectOf, tofuFrom } from "./sample.js";

const ID = "sample-one";
const signature = { property: "idempotent", code: "other", needs: [] };
const onDisk = async (dir) => (await readDefects(dir)).map(({ defect }) => defect);
const accepted = (defect) => ({ ...withStatus(defect, { product: "tofu", version: "1.11.5" }, "known"), note: "why" });

describe("two runs on one corpus", () => {
  it("keep each other's statuses and signatures of one defect", async () => {
    const dir = scratch();
    const [one, other] = [await Corpus.open(dir), await Corpus.open(dir)];
    const status = { product: "terraform", from: "1.15.5", status: "new" };
    one.save(defectOf());
    other.save(defectOf({ statuses: [status], signatures: [signature] }));
    one.save(defectOf());
    expect(await onDisk(dir)).toMatchObject([
      { statuses: [status, tofuFrom("1.11.5", "new")], signatures: [...defectOf().signatures, signature] },
    ]);
  });

  it("don't undo what was accepted meanwhile", async () => {
    const dir = scratch();
    const [running, late] = [await Corpus.open(dir), await Corpus.open(dir)];
    running.save(defectOf());
    (await Corpus.open(dir)).save(accepted(defectOf()));
    for (const corpus of [running, running, late]) corpus.save(defectOf());
    late.save(defectOf({ statuses: [tofuFrom("1.12.0", "new")] }));
    expect(await onDisk(dir)).toMatchObject([{ note: "why", statuses: [tofuFrom("1.11.5", "known")] }]);
  });

  it.each([
    ["found too", (other) => other.save(defectOf())],
    ["accepted", (other) => other.save(accepted(defectOf()))],
    ["begun with", (other) => other.hold()],
  ])("don't withdraw what the other has %s", async (_, act) => {
    const dir = scratch();
    const one = await Corpus.open(dir);
    one.save(defectOf());
    act(await Corpus.open(dir));
    one.save(defectOf());
    one.withdraw(ID);
    expect(readdirSync(dir)).toEqual([`${ID}.json`]);
  });

  it("lose nothing and show a reader only whole files, as processes at once", async () => {
    const dir = scratch();
    const program = `
      const [store, dir, product, text] = process.argv.slice(1);
      const corpus = await (await import(store)).Corpus.open(dir);
      for (let patch = 0; patch < 25; patch++) {
        const defect = { ...JSON.parse(text), statuses: [{ product, from: "1.0." + patch, status: "known" }] };
        corpus.save(defect);
        corpus.save({ ...defect, id: product });
        corpus.withdraw(product);
      }`;
    const store = join(PACKAGE_ROOT, "dist", "corpus", "store.js");
    const write = (product) =>
      execa(process.execPath, ["--input-type=module", "-e", program, store, dir, product, JSON.stringify(defectOf())]);
    const writing = Promise.all(["tofu", "terraform"].map(write));
    while (!(await Promise.race([writing, new Promise((resolve) => setTimeout(resolve, 1))]))) await readDefects(dir);
    expect((await onDisk(dir)).map(({ statuses }) => statuses.length)).toEqual([50]);
  });

  it("get past the lock of one that was killed", async () => {
    const dir = scratch();
    writeFileSync(join(dir, ".planfuzz-lock"), "");
    utimesSync(join(dir, ".planfuzz-lock"), 0, 0);
    (await Corpus.open(dir)).save(defectOf());
    expect(readdirSync(dir)).toEqual([`${ID}.json`]);
  });
});

it("refuses a link to something without an end", async () => {
  const dir = scratch();
  symlinkSync("/dev/zero", join(dir, "endless.json"));
  await expect(readDefects(dir)).rejects.toThrow("endless.json: it is not a regular file");
});
