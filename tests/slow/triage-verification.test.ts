import { describe, expect, it } from "vitest";
import { Corpus } from "../../corpus/store.js";
import { run } from "../../index.js";
import { traitsOf } from "../../targets/pick.js";
import { syntheticTarget } from "../../targets/synthetic/target.js";
import { KnownDefects } from "../../triage/known/known-defects.js";
import { withoutEachTrait } from "../../triage/shrink/cures.js";
import { Triage } from "../../triage/triage.js";
import { mapOf, schema, story } from "../builders.js";
import { wrappedEngine } from "../engine/machine.js";
import { TOFU, withPool } from "../engines.js";
import { failing, misreading } from "../properties/faulty-engine.js";
import { scratch } from "../scratch.js";

/** The shipped defect in which `tags.k` on a map ignores nothing. */
const KNOWN = "ignored-never-diffed-7623a211";
const respelled = story(
  schema({ tags: mapOf("string") }),
  ...[{}, { k: "b" }].map((tags) => ({ config: { tags }, ignore: [["tags", "k"]] })),
);

const heedingKeys = () => misreading("s/ignore_changes = .tags[.[].*/ignore_changes = []/");

function triaged(engine, verifies, signal = new AbortController().signal, fresh = false) {
  return withPool(engine, async (pool) => {
    const target = syntheticTarget(pool);
    const context = { release: pool.engine.release, flags: [], replayOf: () => [], originOf: () => undefined };
    const defects = new KnownDefects({ ...context, corpus: await Corpus.open(scratch()), fresh });
    const errors = [];
    const settings = { shrinks: () => false, verifies, batchSize: 2, signal };
    const triage = new Triage(target, defects, { ...settings, onError: (error) => errors.push(error) });
    triage.submit((await target.judge([respelled]))[0], 0);
    await triage.finish();
    expect(errors).toEqual([]);
    const found = defects.findings().map(({ id, status, verified }) => {
      if (status === "known") return `${id}${verified ? " verified" : ""}`;
      return id === KNOWN ? `${status} as ${id}` : status;
    });
    return [
      ...found,
      ...(triage.untriaged.size > 0 ? ["untriaged"] : []),
      ...(triage.unheardOf.size > 0 ? ["unheard of"] : []),
    ];
  });
}

describe("a hit with a known defect's trigger", () => {
  it("is tried without as little of that as can go", () => {
    const violation = {
      property: "idempotent",
      code: "s",
      step: 1,
      resource: "planfuzz_thing.thing",
      path: ["tags"],
    };
    const needs = ["ignore", "ignore-inside", "ignore-respelled"];
    const candidates = withoutEachTrait({ scenario: respelled, violation }, { ...violation, needs }, () => undefined);
    expect(candidates.map(traitsOf)).toEqual([["ignore", "ignore-inside", "map"]]);
  });

  it("is that defect where it needs them all", async () => {
    expect(await triaged(TOFU, () => true)).toEqual([`${KNOWN} verified`]);
  });

  it("is left open where the run ends before it is verified", async () => {
    expect(await triaged(TOFU, () => true, AbortSignal.abort())).toEqual(["untriaged"]);
  });

  it("is new where it does not, which only verifying tells", async () => {
    const heedsKeys = await heedingKeys();
    expect(await triaged(heedsKeys, () => true)).toEqual(["new"]);
    expect(await triaged(heedsKeys, () => false)).toEqual([KNOWN]);
  });

  it("is always verified before it fails a run under that defect's name", async () => {
    expect(await triaged(await heedingKeys(), () => false, undefined, true)).toEqual(["new"]);
  });
});

it("reports a new cycle that needs all that a known one does", async () => {
  const engine = await wrappedEngine(`[ "$1" = plan ] && for file in $(grep -l create_before_destroy ./*.tf); do
    set -- $(sed -nE 's/^resource "(planfuzz[^"]*[^m])" "(.*)".*/\\1.\\2/p' "$file" | head -2 | paste -sd,) "$@"
    case $1 in *,*) echo "Error: Cycle: $1" >&2; exit 1; esac; shift
  done`);
  const features = ["references", "create-before-destroy"];
  const { findings } = await run({ engines: [engine], seed: "cycle", cases: 30, features, corpus: scratch(), jobs: 1 });
  expect(findings.filter(({ status }) => status === "new").map(({ summary }) => summary)).toEqual([
    "Cycle (needs: create-before-destroy, several-resources)",
  ]);
});

it("does not take a symptom that no defect has for a harmless loose end", async () => {
  const engine = await failing('[ "$1" = apply ]', "Error: Something new");
  expect(await triaged(engine, () => true, AbortSignal.abort())).toEqual(["untriaged", "unheard of"]);
});
