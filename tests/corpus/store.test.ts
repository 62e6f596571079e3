import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it, vi } from "vitest";
import { formatDefect } from "../../corpus/format.js";
import { Corpus, readDefects } from "../../corpus/store.js";
import { EnvironmentError, InputError } from "../../support/errors.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { scratch } from "../scratch.js";
import { defectOf, tofuFrom } from "./sample.js";

vi.mock("../../support/package.js", () => ({ PACKAGE_ROOT: mkdtempSync(join(tmpdir(), "planfuzz-package-")) }));

const shipped = defectOf({ id: "carried", statuses: [tofuFrom("1.6.0", "known"), tofuFrom("1.12.0", "fixed")] });
const shippedFile = join(PACKAGE_ROOT, "corpus", "cases", "carried.json");
mkdirSync(join(shippedFile, ".."), { recursive: true });
writeFileSync(shippedFile, formatDefect(shipped));
afterAll(() => rmSync(PACKAGE_ROOT, { recursive: true }));

function fileWith(content: string | Uint8Array, name: string = "file.json"): string {
  const file = join(scratch(), name);
  writeFileSync(file, content);
  return file;
}

it("makes the user's folder at the first save, and leaves only the file in it", async () => {
  const dir = join(scratch(), "not", "yet");
  const corpus = await Corpus.open(dir);
  expect(corpus.all()).toEqual([{ defect: shipped, file: shippedFile, shipped: true }]);
  const saved = corpus.save(defectOf());
  expect(readdirSync(dir)).toEqual(["sample-one.json"]);
  expect(corpus.find("sample-one")).toBe(saved);
  expect((await Corpus.open(dir)).find("sample-one")).toEqual(saved);
});

it("lays a user's file over the shipped one, which stays as it is", async () => {
  const dir = scratch();
  const signature = { property: "idempotent", code: "other", needs: [] } as const;
  const own = { signatures: [signature], statuses: [tofuFrom("1.12.0", "known")], witness: undefined };
  (await Corpus.open(dir)).save({ ...shipped, ...own });
  expect((await Corpus.open(dir)).find("carried")).toMatchObject({
    shipped: false,
    defect: {
      signatures: [...shipped.signatures, signature],
      statuses: [tofuFrom("1.6.0", "known"), tofuFrom("1.12.0", "known")],
      witness: shipped.witness,
    },
  });
  expect(readFileSync(shippedFile, "utf8")).toBe(formatDefect(shipped));
});

it("prefers what it saved to a copy under another name", async () => {
  const dir = join(fileWith(formatDefect(defectOf()), "z-copy.json"), "..");
  const statuses = [tofuFrom("1.11.5", "known")];
  (await Corpus.open(dir)).save(defectOf({ statuses }));
  expect((await Corpus.open(dir)).find("sample-one")?.defect.statuses).toEqual(statuses);
});

it("reads a file with a byte order mark and CRLF", async () => {
  const file = fileWith(`\uFEFF${formatDefect(defectOf()).replaceAll("\n", "\r\n")}`);
  expect(await readDefects(file)).toEqual([{ defect: defectOf(), file, shipped: false }]);
});

it("skips what is not a corpus file in a folder", async () => {
  expect(await readDefects(join(fileWith("notes", "README.md"), ".."))).toEqual([]);
});

it("names a file that is missing, too large or not UTF-8", async () => {
  await expect(readDefects(join(scratch(), "gone.json"))).rejects.toThrow("gone.json: it does not exist");
  await expect(readDefects(fileWith(" ".repeat(9 * 2 ** 20)))).rejects.toThrow("file.json: it is larger than 8 MiB");
  await expect(readDefects(fileWith(Uint8Array.of(0xff, 0xfe)))).rejects.toThrow("file.json: it is not UTF-8");
});

it("refuses a file as the folder", async () => {
  await expect(Corpus.open(fileWith(""))).rejects.toThrow(InputError);
});

it("blames the environment when the folder can't be made", async () => {
  const corpus = await Corpus.open(join(fileWith(""), "cases"));
  expect(() => corpus.save(defectOf())).toThrow(EnvironmentError);
});
