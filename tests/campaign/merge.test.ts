import { describe, expect, it } from "vitest";
import { merge } from "../../campaign/merge/merge.js";
import { campaignOf, rangeOf } from "../../campaign/scheduling/shard.js";
import { idOf } from "../../triage/signatures/signature.js";
import { defectOf, tofuFrom } from "../corpus/sample.js";
import { findingOf, resultOf } from "../reports/sample.js";

function shard(index, found = [], more = {}) {
  const findings = found.map(({ finding }) => finding);
  const result = resultOf({ shard: { index, count: 2 }, campaign: campaignOf({}), findings, ...more });
  return { dir: `out${index}`, result, defects: found.map(({ defect }) => defect) };
}

/** A defect that a shard of the seed "s" has just shrunk and stored. */
function found(needs, first, { engine = "tofu@1.11.5", ...more } = {}) {
  const signature = { property: "idempotent", code: "not-empty", needs };
  const [product, from] = engine.split("@");
  const defect = defectOf({
    id: idOf(signature),
    signatures: [signature],
    statuses: [{ product, from, status: "new" }],
    ...more,
  });
  return { defect, finding: findingOf({ id: defect.id, engine, case: first, hits: 1 }) };
}

const outline = ({ result }) => result.findings.map(({ id, hits, case: first }) => [id, hits, first]);

describe("shards", () => {
  const ranges = (cases) =>
    [1, 2, 3].map((index) => Object.values(rangeOf({ seed: "s", cases, shard: { index, count: 3 } })));

  it("divide the cases, or start far apart where there is only a time", () => {
    expect(ranges(10).flat()).toEqual([0, 3, 3, 6, 6, 10]);
    expect(ranges(undefined).flat()).toEqual([0, 1e9, 1e9, 2e9, 2e9, 3e9]);
  });

  it("each need a case", () => {
    expect(() => ranges(2)).toThrow("--cases 2 can't be divided among 3 shards");
  });
});

describe("merging", () => {
  it("sums the exemptions, of which an older result has none", () => {
    const exempting = (index) =>
      shard(index, [], { coverage: { ...resultOf().coverage, exemptions: { "shared-address": 2 } } });
    const exemptions = (...shards) => merge(shards).result.coverage.exemptions;
    expect(exemptions(exempting(1), exempting(2))).toEqual({ "shared-address": 4 });
    expect(exemptions(exempting(1), shard(2))).toEqual({ "shared-address": 2 });
  });

  it("sums counts, and unites a finding's hits under its first case", () => {
    const [late, early] = [found(["map"], 60), found(["map"], 5)];
    const merged = merge([shard(2, [late]), shard(1, [early])]);
    expect(outline(merged)).toEqual([[early.defect.id, 2, 5]]);
    expect(merged.result).toMatchObject({
      gaps: undefined,
      cases: { checked: 792, rejected: 8, reasons: { Cycle: 6 } },
      coverage: { features: { drift: 200 }, oracle: { steps: 1600 } },
    });
  });

  it.each([
    ["an earlier", 5, 60],
    ["a later", 60, 5],
  ])("lets a more general finding of %s case absorb a narrower one", (_, generalCase, narrowCase) => {
    const [general, narrow] = [found(["map"], generalCase), found(["drift", "map"], narrowCase)];
    const merged = merge([shard(1, [general]), shard(2, [narrow])]);
    expect(outline(merged)).toEqual([[general.defect.id, 2, 5]]);
    expect([...merged.defects.values()].map(({ signatures }) => signatures.length)).toEqual([2]);
  });

  it("absorbs no defect that was on record before the run", () => {
    const recorded = found(["drift", "map"], 5, { statuses: [tofuFrom("1.9.1", "known")] });
    expect(outline(merge([shard(1, [recorded]), shard(2, [found(["map"], 60)])]))).toHaveLength(2);
  });

  it("keeps a finding for each engine, and one file with the statuses of both", () => {
    const engine = "terraform@1.15.5";
    const other = shard(1, [found(["map"], 5, { engine })], { engines: [engine] });
    const { result, defects } = merge([shard(1, [found(["map"], 5)]), shard(2), other]);
    expect(result.findings.map((finding) => finding.engine)).toEqual([engine, "tofu@1.11.5"]);
    expect([...defects.values()].flatMap(({ statuses }) => statuses.map(({ product }) => product))).toEqual([
      "terraform",
      "tofu",
    ]);
    expect(result.gaps).toEqual([`Shard 2/2 is missing on ${engine}.`]);
  });

  it("passes on that a shard was cut short or checked nothing", () => {
    const idle = shard(2, [], { cases: { checked: 0, rejected: 0, reasons: {} } });
    expect(merge([shard(1, [], { gaps: ["The run was interrupted."] }), idle]).result.gaps).toEqual([
      "out1: The run was interrupted.",
      "out2: Nothing was checked.",
    ]);
  });

  it("keeps each shard's open cases, and fails where one shard left many", () => {
    const open = (number) => ({ why: "untriaged", engine: "tofu@1.11.5", case: number, reproduce: ["replay"] });
    const leaving = (index, untriaged) => shard(index, [], { untriaged, openCases: untriaged.map(open) });
    expect(merge([leaving(1, [7]), shard(2)]).result).toMatchObject({
      outcome: "passed",
      gaps: [expect.stringMatching(/^out1: 1 of 396 checked cases .* case 7\.$/)],
      openCases: [open(7)],
    });
    expect(merge([leaving(1, [1, 2, 3, 4, 5, 6, 7, 8, 9]), shard(2)]).result.outcome).toBe("incomplete");
  });

  it("does not pass with a shard that was interrupted, though that shard did", () => {
    const stopped = { outcome: "passed", gaps: ["The run was interrupted."], warnings: ["The run was interrupted."] };
    expect(merge([shard(1, [], stopped), shard(2)]).result.outcome).toBe("incomplete");
  });

  it("unites rejections under their first case", () => {
    const rejection = { reason: "No", engine: "tofu@1.11.5", count: 2, message: "No.", reproduce: [] };
    const parts = [60, 5].map((first, at) => shard(at + 1, [], { rejections: [{ ...rejection, case: first }] }));
    expect(merge(parts).result.rejections).toEqual([{ ...rejection, count: 4, case: 5 }]);
  });

  it("names every conflict, and every folder on each side", () => {
    const odd = shard(3, [], { seed: "t", campaign: campaignOf({ hints: "h.json" }) });
    expect(() => merge([shard(1), shard(2), odd])).toThrow(
      'different seeds: out1, out2 have "s", out3 has "t"; and of different --hints: out1, out2 have none, out3 has "h.json"',
    );
  });

  it.each([
    [{ seed: "t" }, 'different seeds: out1 has "s", out2 has "t"'],
    [{ version: "0.2.0" }, "different versions of planfuzz"],
    [{ campaign: campaignOf({ features: ["core"] }) }, 'different --features: out1 has ["all"], out2 has ["core"]'],
    [{ campaign: campaignOf({ providers: ["random@3.9.0"] }) }, "different --provider"],
    [{ campaign: campaignOf({ hints: "hints.json" }) }, "different --hints"],
    [{ campaign: campaignOf({ varFiles: ["a.tfvars"] }) }, "different --var-file"],
    [{ fresh: true }, "different --fresh"],
    [{ shard: { index: 2, count: 3 } }, "different numbers of shards on tofu@1.11.5"],
    [{ shard: { index: 1, count: 2 } }, "duplicate shard: out1 and out2 are both 1/2 on tofu@1.11.5"],
    [{ merged: 2 }, "out2 is a merged result"],
  ])("refuses a shard with %j", (more, message) => {
    expect(() => merge([shard(1), shard(2, [], more)])).toThrow(message);
  });
});
