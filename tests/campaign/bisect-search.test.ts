import fc from "fast-check";
import semver from "semver";
import { expect, it } from "vitest";
import { boundsOf, nextVersion } from "../../campaign/bisect/search.js";

const SEEDED = { seed: 1, numRuns: 300 };

/** Versions `1.<series>.<patch>`, from the number of releases in each series. */
const versionsOf = (sizes) =>
  sizes.flatMap((size, minor) => [...Array(size).keys()].map((patch) => `1.${minor}.${patch}`));
const sizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1, maxLength: 20 });

function search(versions, outcomeOf, more = {}) {
  const state = { versions, outcomes: new Map(), ...more };
  for (let version = nextVersion(state); version; version = nextVersion(state)) {
    if (state.outcomes.has(version)) throw new Error(`${version} is tried twice`);
    state.outcomes.set(version, outcomeOf(version));
  }
  const trials = [...state.outcomes].filter(([, outcome]) => outcome !== "unavailable").map(([version]) => version);
  return { ...boundsOf(state), trials };
}

const badIn = (range) => (version) => (semver.satisfies(version, range) ? "bad" : "good");

it("names only releases that it saw, with none between them that could have told more", () => {
  const outcomes = fc.array(fc.constantFrom("good", "bad", "skipped", "unavailable"), { minLength: 1, maxLength: 40 });
  const law = fc.property(sizes, outcomes, (counts, pattern) => {
    const versions = versionsOf(counts);
    const outcomeOf = (version) => pattern[versions.indexOf(version) % pattern.length];
    const { lastGood, firstBad, lastBad, firstFixed } = search(versions, outcomeOf);
    for (const [from, to, expected] of [
      [lastGood, firstBad, ["good", "bad"]],
      [lastBad, firstFixed, ["bad", "good"]],
    ]) {
      if (!from || !to) continue;
      const stretch = versions.slice(versions.indexOf(from), versions.indexOf(to) + 1).map(outcomeOf);
      expect(stretch.filter((outcome) => outcome === "good" || outcome === "bad")).toEqual(expected);
    }
  });
  fc.assert(law, SEEDED);
});

it("finds where a defect came in a logarithm's worth of trials, whatever can't be installed", () => {
  const law = fc.property(sizes, fc.nat(), fc.array(fc.nat(180)), (counts, pick, holes) => {
    const versions = versionsOf(counts);
    const served = versions.filter((_, at) => !holes.includes(at));
    fc.pre(served.length > 0);
    const at = pick % served.length;
    const found = search(versions, (each) => (served.includes(each) ? badIn(`>=${served[at]}`)(each) : "unavailable"));
    expect(found).toMatchObject({ lastGood: served[at - 1] ?? null, firstBad: served[at], firstFixed: null });
    const halvings = Math.ceil(Math.log2(counts.length)) + Math.ceil(Math.log2(Math.max(...counts)));
    expect(found.trials.length).toBeLessThanOrEqual(2 + halvings);
  });
  fc.assert(law, SEEDED);
});

it("finds both ends of a defect that came and went, given one release that has it", () => {
  const law = fc.property(sizes, fc.array(fc.nat(), { minLength: 3, maxLength: 3 }), (counts, picks) => {
    const versions = versionsOf(counts);
    const [first, seen, last] = picks.map((pick) => pick % versions.length).sort((a, b) => a - b);
    for (const hint of [{ start: versions[seen] }, { record: [{ from: versions[seen], status: "known" }] }]) {
      expect(search(versions, badIn(`${versions[first]} - ${versions[last]}`), hint)).toMatchObject({
        lastGood: versions[first - 1] ?? null,
        firstBad: versions[first],
        lastBad: versions[last],
        firstFixed: versions[last + 1] ?? null,
      });
    }
  });
  fc.assert(law, SEEDED);
});

const MANY = versionsOf(Array(16).fill(8));

it("needs six trials for a defect that came with one of 16 series", () => {
  for (let minor = 1; minor < 16; minor++) expect(search(MANY, badIn(`>=1.${minor}.0`)).trials).toHaveLength(6);
});

it("finds a regression, not the defect's first coming", () => {
  const record = [
    { from: "1.1.0", status: "known" },
    { from: "1.12.0", status: "fixed" },
  ];
  const found = search(MANY, badIn("1.1.0 - 1.11 || >=1.12.3"), { record });
  expect(found).toMatchObject({ lastGood: "1.12.2", firstBad: "1.12.3" });
});

it("tries the newest of each series before it says that a defect never shows", () => {
  expect(search(versionsOf([2, 3, 2]), () => "good")).toMatchObject({
    lastBad: null,
    trials: ["1.2.1", "1.1.2", "1.0.1"],
  });
});

it("tries only one release of each series that refuses the configuration", () => {
  const found = search(MANY, (version) => (semver.lt(version, "1.10.0") ? "skipped" : "bad"));
  expect(found).toMatchObject({ lastGood: null, firstBad: "1.10.0" });
  expect(found.trials.filter((version) => semver.lt(version, "1.10.0"))).toHaveLength(10);
});

it("looks past a series that can't tell, on both sides", () => {
  const found = search(MANY, (version) => (/^1\.(7|15)\./.test(version) ? "skipped" : badIn(">=1.3.2")(version)));
  expect(found).toMatchObject({ lastGood: "1.3.1", firstBad: "1.3.2", lastBad: "1.14.7", firstFixed: null });
});
