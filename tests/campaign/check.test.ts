import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { check } from "../../index.js";

const CASES = join(import.meta.dirname, "..", "cases");

const answers = readdirSync(CASES).flatMap((name) => {
  const { violates, provider } = JSON.parse(readFileSync(join(CASES, name, "expected.json"), "utf8"));
  return Object.entries(violates).map(([engine, property]) => ({ name, engine, property, provider }));
});

describe("check gives the known answer", () => {
  it.each(answers)("$name on $engine: $property", async ({ name, engine, property, provider }) => {
    const { findings, cases } = await check(join(CASES, name), {
      engines: [engine],
      providers: provider && [provider],
    });
    expect(cases.checked).toBe(1);
    expect(findings.map((finding) => finding.property)).toEqual(property ? expect.arrayContaining([property]) : []);
  });
});
