import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { withStatus } from "../../corpus/status.js";
import { Corpus } from "../../corpus/store.js";
import { KnownDefects } from "../../triage/known/known-defects.js";
import { idOf } from "../../triage/signatures/signature.js";
import { schema, story } from "../builders.js";
import { scratch } from "../scratch.js";

const tofu = (version) => ({ product: "tofu", version });
const signature = (...needs) => ({ property: "idempotent", code: "made up for a test", needs });
const minimum = (...needs) => ({
  scenario: story(schema({ name: "string" }), { config: {} }),
  violation: {
    property: "idempotent",
    code: "made up for a test",
    symptom: "s",
    step: 0,
    expected: "e",
    observed: "o",
  },
  signature: signature(...needs),
  aliases: [],
});

async function knownOn(dir, release = tofu("1.11.5"), fresh = false) {
  const originOf = (number) => ({ seed: "s", case: number, engine: "tofu@1.11.5", features: ["all"], version: "0" });
  return new KnownDefects({ release, flags: [], corpus: await Corpus.open(dir), fresh, originOf, replayOf: () => [] });
}

function recognise(defects, view, number) {
  const match = defects.match([view]);
  return match !== undefined && defects.count(match.defect, number);
}

/** A corpus with one defect that needs a set. */
async function corpusWith(...statuses) {
  const dir = scratch();
  const defects = await knownOn(dir);
  defects.enter(minimum("set"), 0);
  const corpus = await Corpus.open(dir);
  const { defect } = corpus.find(defects.findings()[0].id);
  corpus.save(statuses.reduce((sofar, [version, status]) => withStatus(sofar, tofu(version), status), defect));
  return { dir, id: defect.id };
}

describe("the list of known defects", () => {
  it("counts a hit that has all that a known defect needs, and no other", async () => {
    const { dir, id } = await corpusWith(["1.11.5", "known"]);
    const defects = await knownOn(dir, tofu("1.12.0"));
    expect(recognise(defects, signature("block", "set"), 7)).toBe(true);
    expect(recognise(defects, signature("block"), 8)).toBe(false);
    expect(defects.findings()).toMatchObject([{ id, status: "known", hits: 1, case: 7 }]);
  });

  it("puts a hit that does not return down to a known defect only if that is flaky", async () => {
    const { dir, id } = await corpusWith(["1.11.5", "known"]);
    expect((await knownOn(dir)).raceBehind([signature("set")])).toBeUndefined();
    const corpus = await Corpus.open(dir);
    corpus.save({ ...corpus.find(id).defect, flaky: true });
    expect((await knownOn(dir)).raceBehind([signature("set")])?.id).toBe(id);
  });

  it("lets a race have another symptom only where the batch has lent the hit a trait that it needs", async () => {
    const { dir, id } = await corpusWith(["1.11.5", "known"]);
    const corpus = await Corpus.open(dir);
    corpus.save({ ...corpus.find(id).defect, flaky: true, signatures: [signature("replace-option", "set")] });
    const defects = await knownOn(dir);
    const other = (...needs) => [{ property: "equivalents-agree", code: "respelled-actions", needs }];
    expect(defects.raceBehind(other("set"), ["replace-option"])?.id).toBe(id);
    expect(defects.raceBehind(other("list"), ["replace-option"])).toBeUndefined();
    expect(defects.raceBehind(other("replace-option", "set"))).toBeUndefined();
  });

  it("files a hit under the cause that shrinking brings out, and not under the name of what followed from it", async () => {
    const { dir, id } = await corpusWith(["1.11.5", "known"]);
    const defects = await knownOn(dir);
    const named = {
      id: "other",
      property: "no-crash",
      signatures: [{ property: "no-crash", code: "panics", needs: [] }],
      statuses: [],
    };
    defects.enter(minimum("set"), 3, named);
    expect(defects.findings()).toMatchObject([{ id, status: "known" }]);
  });

  it("files a hit under the expected defect that it comes down to, and not under another engine's", async () => {
    const { dir, id } = await corpusWith(["1.11.5", "known"]);
    const defects = await knownOn(dir);
    const named = { id: "other", property: "idempotent", signatures: [signature("map")], statuses: [] };
    defects.enter(minimum("map", "set"), 3, named);
    expect(defects.findings()).toMatchObject([{ id, status: "known" }]);
  });

  it("calls a hit where the defect is fixed a regression, but only once it is shrunk to that defect", async () => {
    const { dir, id } = await corpusWith(["1.11.5", "known"], ["1.12.0", "fixed"]);
    const defects = await knownOn(dir, tofu("1.13.0"));
    expect(recognise(defects, signature("block", "set"), 3)).toBe(false);
    defects.enter(minimum("set"), 3);
    expect(defects.findings()).toMatchObject([{ id, status: "regression" }]);
  });

  it("takes what needs more than a fixed defect did for a new one", async () => {
    const { dir } = await corpusWith(["1.11.5", "known"], ["1.12.0", "fixed"]);
    const defects = await knownOn(dir, tofu("1.13.0"));
    defects.enter(minimum("block", "set"), 3);
    expect(defects.findings()).toMatchObject([{ status: "new" }]);
  });

  it.each([
    ["takes a hit that needs more for a new defect", "fixed", ["block", "set"], false],
    ["names a hit that needs the same by it", "fixed", ["set"], true],
    ["names a hit that needs more by it", "known", ["block", "set"], true],
  ])("%s, where only the other engine had a defect, which is %s there", async (_, status, needs, isSame) => {
    const { dir, id } = await corpusWith(["1.11.5", "known"], ["1.12.0", status]);
    const defects = await knownOn(dir, { product: "terraform", version: "1.15.5" });
    defects.enter(minimum(...needs), 3);
    expect(defects.findings().map((one) => [one.status, one.id === id])).toEqual([["new", isSame]]);
  });

  it.each([
    [["set"], "regression"],
    [["block", "set"], "new"],
  ])("reports a hit as it was generated, and goes by the %j that it comes down to", async (needs, status) => {
    const { dir, id } = await corpusWith(["1.11.5", "known"], ["1.12.0", "fixed"]);
    const defects = await knownOn(dir, tofu("1.13.0"));
    const scenario = story(schema({ members: { kind: "set", element: "number" } }), { config: {} });
    defects.enterUnshrunk({ ...minimum(), scenario }, 3, minimum(...needs));
    expect(defects.findings().map((one) => [one.id === id, one.status, one.unshrunk])).toEqual([
      [status !== "new", status, true],
    ]);
  });

  it("reports a known defect as new under --fresh, and leaves it accepted", async () => {
    const { dir, id } = await corpusWith(["1.11.5", "known"]);
    const defects = await knownOn(dir, tofu("1.11.5"), true);
    defects.enter(minimum("set"), 3);
    expect(defects.findings()).toMatchObject([{ id, status: "new" }]);
    expect((await Corpus.open(dir)).find(id).defect.statuses).toMatchObject([{ status: "known" }]);
  });

  it("gives a hit with a known trigger in other circumstances an id of its own", async () => {
    const dir = scratch();
    const id = idOf(signature("set"));
    const signatures = [{ ...signature("set"), when: ["by day"] }];
    const statuses = [{ product: "tofu", from: "1.11.5", status: "known" }];
    (await Corpus.open(dir)).save({ id, property: "idempotent", summary: "s", signatures, statuses });
    const defects = await knownOn(dir);
    expect(recognise(defects, signatures[0], 1)).toBe(true);
    defects.enter({ ...minimum(), signature: { ...signature("set"), when: ["by night"] } }, 2);
    expect(
      defects
        .findings()
        .map((one) => [one.id === id, one.status, one.case])
        .sort(),
    ).toEqual([
      [false, "new", 2],
      [true, "known", 1],
    ]);
  });

  it("tells a provider's panic from one in another function", async () => {
    const panicIn = (name) => ({ property: "no-crash", code: "provider-dies", needs: ["set"], when: [name] });
    const defects = await knownOn(scratch());
    defects.enter({ ...minimum(), signature: panicIn("create") }, 0);
    expect(["create", "read"].map((name) => recognise(defects, panicIn(name), 1))).toEqual([true, false]);
  });

  it("has a finding on disk before progress can count it", async () => {
    const dir = scratch();
    const defects = await knownOn(dir);
    defects.enter(minimum("set"), 1);
    expect(readdirSync(dir)).toEqual([`${defects.findings()[0].id}.json`]);
  });

  it("makes one finding of a defect whose first hit kept a needless trait", async () => {
    const dir = scratch();
    const defects = await knownOn(dir);
    defects.enter(minimum("block", "set"), 1);
    defects.enter(minimum("set"), 2);
    const [finding, ...others] = defects.findings();
    expect([finding.hits, others, readdirSync(dir)]).toEqual([2, [], [`${finding.id}.json`]]);
  });
});

describe("a shrunk hit that no signature explains", () => {
  const known = [{ product: "tofu", from: "1.11.5", status: "known" }];
  const leak = (...needs) => ({ ...signature(...needs), property: "sensitive-hidden" });
  const withheld = idOf(leak("count", "taint"));

  async function defects() {
    const dir = scratch();
    const corpus = await Corpus.open(dir);
    const common = { summary: "s", signatures: [], statuses: known };
    corpus.save({
      ...common,
      id: "caused",
      property: "idempotent",
      signatures: [
        signature("moved", "taint"),
        { ...signature("drift"), when: ["by day"] },
        signature("import"),
        signature("calls f", "in-resource"),
      ],
    });
    corpus.save({
      ...common,
      id: "other",
      property: "idempotent",
      signatures: [{ ...signature("import", "list"), code: "third" }],
    });
    corpus.save({ ...common, id: withheld, property: "sensitive-hidden" });
    return knownOn(dir);
  }

  it.each([
    ["goes with a known cure", signature("count", "moved elsewhere", "taint"), { id: "caused", status: "known" }],
    [
      "goes with it, in another symptom",
      { ...signature("moved", "taint"), property: "matches-oracle" },
      { id: "caused" },
    ],
    ["shows it in another use of the value", signature("calls f", "in-condition"), { id: "caused" }],
    ["shows with no use of the value", signature("calls f"), { status: "new" }],
    ["needs only part of its traits", signature("count", "taint"), { status: "new" }],
    ["needs traits that count only in some circumstances", { ...signature("drift"), code: "other" }, { status: "new" }],
    ["needs traits that another defect has too", { ...signature("import"), code: "other" }, { status: "new" }],
    [
      "needs one, but is about the plan's text",
      { ...signature("moved", "taint"), property: "plan-text-true" },
      { status: "new" },
    ],
    ["needs one, but is a panic", { ...signature("moved", "taint"), property: "no-crash" }, { status: "new" }],
    ["needs one, but is a leak", leak("moved", "taint"), { status: "new" }],
    ["needs all that a withheld leak does", leak("count", "map", "taint"), { id: withheld, status: "known" }],
  ])("and that %s", async (_, shrunk, finding) => {
    const one = await defects();
    expect(recognise(one, shrunk, 0)).toBe(false);
    one.enter({ ...minimum(), signature: shrunk }, 0);
    expect(one.findings()).toMatchObject([finding]);
  });

  it("is the defect that it shows with one trait less", async () => {
    const one = await defects();
    const shrunk = { ...signature("drift", "set"), code: "other" };
    one.enter({ ...minimum(), signature: shrunk, nearby: [{ ...signature("drift"), when: ["by day"] }] }, 0);
    expect(one.findings()).toMatchObject([{ id: "caused", status: "known" }]);
  });
});
