import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { classify, crashIn, failureOf, providerCrashIn, withLoggedPanic } from "../../engine/parse/messages.js";
import { passagesOf } from "../../engine/parse/output.js";
import { schema, story } from "../builders.js";
import { judged } from "../engines.js";
import { failing } from "../properties/faulty-engine.js";

// messages/ has a file for each release: what it printed on standard error for each kind of mistake or defect.

const DIR = join(import.meta.dirname, "messages");
const EXPECTED = {
  cycle: { kind: "contradiction", summary: "Cycle", codes: ["cycle"] },
  validation: { codes: ["validation", "evaluation"], rule: { file: "main.tf", line: 3 } },
  precondition: { codes: ["precondition"], range: { line: 4 } },
  "bad-index": {
    summary: "Invalid index",
    codes: expect.arrayContaining(["bad-index", "evaluation"]),
    range: { block: 'output "a"' },
  },
  protected: { codes: expect.arrayContaining(["protected"]), resource: "terraform_data.a" },
  "function-panic": { kind: "crash", fatal: { code: "function-panics", about: "indent" } },
  "final-plan": { kind: "contradiction", resource: "terraform_data.a", attribute: "input", clause: "a value changes" },
  panic: { kind: "crash", fatal: { code: "panics", about: "processIgnoreChangesIndividual" } },
};

describe.each(readdirSync(DIR))("%s", (name) => {
  const printed = JSON.parse(readFileSync(join(DIR, name), "utf8"));

  it.each(Object.entries(printed))("classifies %s", (what, stderr) => {
    const error = passagesOf(stderr).find(({ isError }) => isError);
    expect(crashIn(stderr, "plan") ?? failureOf(classify(error.text.trim()), "plan")).toMatchObject(EXPECTED[what]);
  });
});

it("counts an error that it has no code for", async () => {
  const [{ unclassified }] = await judged(
    await failing('[ "$1" = apply ]', "Error: Gremlins"),
    story(schema({}), { config: {} }),
  );
  expect(unclassified).toEqual(["Gremlins"]);
});

it.each(["DEBUG", "ERROR"])("takes a provider's panic, its function and its line from a log at level %s", (level) => {
  const printed = [
    "panic: value is null",
    "",
    "goroutine 7 [running]:",
    "database/sql.(*Tx).Exec(...)",
    "\tdatabase/sql/sql.go:2525",
    "acme/cloud.write({0x1})",
    "\tacme/cloud/secret.go:226 +0x32a",
  ];
  const log = printed
    .map((line) => `2030-01-02T03:04:05Z [${level}] provider.cloud_v1.0.0${line && `: ${line}`}`)
    .join("\n");
  const stderr =
    "Error: Plugin did not respond\n\nThe plugin encountered an error, and failed to respond to the call.\n";
  expect(providerCrashIn(withLoggedPanic(stderr, log), "apply")).toMatchObject({
    detail: "panic: value is null\nat cloud/secret.go:226",
    fatal: { circumstances: ["the panic is in write"] },
  });
});
