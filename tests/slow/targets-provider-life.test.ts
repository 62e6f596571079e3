import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { loadHints } from "../../hints/load.js";
import { check, run } from "../../index.js";
import { memoized } from "../../support/records.js";
import { formAskedFor } from "../../targets/provider/life/import-id.js";
import { Importer } from "../../targets/provider/life/importers.js";
import { prepareForProvider } from "../../targets/provider/prepare.js";
import { verdictOn } from "../../targets/provider/verdict.js";
import { runCases } from "../../targets/run-cases.js";
import { planfuzz } from "../cli/planfuzz.js";
import { wrappedEngine } from "../engine/machine.js";
import { TERRAFORM, TOFU, withPool } from "../engines.js";
import { folderOf } from "../folder.js";
import { editingOutput, failing, HAS_THING } from "../properties/faulty-engine.js";
import { scratch } from "../scratch.js";

// The synthetic provider has a remote system and an importer, so here it stands in for a real one.
const fields = { id: { type: "string", presence: "computed" }, name: { type: "string" } };
const thing = { real: "planfuzz_thing", type: { kind: "object", fields } };
const provider = { product: "hashicorp/planfuzz", name: "planfuzz", version: "1.0.0", path: "/bin/true", spec: "" };

const named = (value) => ({ kind: "mapping", entries: { name: { kind: "string", value } } });
const scenarioOf = (sequels, ...names) => ({
  provider: provider.product,
  kind: "provider",
  schemas: { alpha: thing },
  steps: names.map((name) => ({ mode: "normal", resources: [{ name: "alpha", type: "alpha", config: named(name) }] })),
  sequels,
});

async function lived(engine, scenario, hint = {}, schema = {}) {
  const schemas = { planfuzz_thing: { type: thing.type, ...schema } };
  const file = join(
    folderOf({ "h.json": JSON.stringify({ format: 1, resources: { planfuzz_thing: hint } }) }),
    "h.json",
  );
  const hints = await loadHints(file, { provider: provider.product, schemas });
  const configured = { provider, schemas, hints, importerOf: memoized(() => new Importer()) };
  const procedure = {
    prepare: (one) => prepareForProvider(one, configured),
    judge: (trace, one) => verdictOn(trace, one, false),
    hasSecrets: true,
  };
  const [result] = await withPool(await engine, (pool) => pool.use((space) => runCases(space, [scenario], procedure)));
  return { ...result, symptoms: result.violations.map(({ symptom }) => symptom) };
}

const WHOLE_LIFE = scenarioOf(["import", "drift", "destroy"], "first", "second");
const IS_IMPORTING = "grep -qs '^import' sequel.tf";

it.each([TOFU, TERRAFORM])("a correct provider's object passes through its whole life on %s", async (engine) => {
  const { violations, applied, exempted } = await lived(engine, WHOLE_LIFE);
  expect({ violations, exempted }).toEqual({ violations: [], exempted: [] });
  expect(applied).toEqual(expect.arrayContaining(["import-round-trips", "drift-is-repaired"]));
});

it("a refresh that reads nothing misses both a change and a destroy", async () => {
  const blind = wrappedEngine(`if [ "$1" = plan ] && ! ${IS_IMPORTING}; then exec "$real" "$@" -refresh=false; fi`);
  const { violations } = await lived(blind, WHOLE_LIFE);
  expect(violations).toMatchObject([
    { symptom: "a refresh misses a change that was made elsewhere", path: ["name"], observed: { value: "first" } },
    { symptom: "a refresh keeps an object that was destroyed elsewhere" },
  ]);
});

it("a destroy that leaves the object is put down to Delete", async () => {
  const forgetful = wrappedEngine(`rm -f kept.tf
    if [ "$1" = plan ] && ${HAS_THING} && ! grep -qs planfuzz_thing main.tf; then
      printf 'removed {\\nfrom = planfuzz_thing.alpha\\nlifecycle {\\ndestroy = false\\n}\\n}\\n' >kept.tf
    fi`);
  const { violations } = await lived(forgetful, scenarioOf(["destroy"], "first"));
  expect(violations).toMatchObject([{ property: "objects-tracked", suspect: "Delete" }]);
});

it("a value that is stored in another spelling is a finding only if the second plan wants it changed", async () => {
  const respell = `if [ "$1" = apply ]; then "$real" "$@"; sed -i.bak 's/"first"/"FIRST"/' terraform.tfstate; exit; fi`;
  const [created, legacy] = [scenarioOf(undefined, "first"), { legacySdk: true }];
  expect(await lived(wrappedEngine(respell), created, {}, legacy)).toMatchObject({
    violations: [],
    exempted: ["normalised-by-provider"],
  });
  const unread = wrappedEngine(`if [ "$1" = plan ]; then exec "$real" "$@" -refresh=false; fi\n${respell}`);
  expect((await lived(unread, created, {}, legacy)).violations[0]).toMatchObject({
    symptom: "the new state is not what was planned",
    suspect: expect.stringMatching(/take the two values for equal/),
  });
});

describe("an import", () => {
  const imported = scenarioOf(["import"], "first");
  const lossy = () => editingOutput("show", '/"importing"/s/("before":\\{[^}]*"name":)"first"/\\1null/');
  const refusing = () => failing(`[ "$1" = plan ] && ${IS_IMPORTING}`, "Error: Bad id");

  it("must give each value back, unless the hints say that it can't", async () => {
    expect((await lived(lossy(), imported)).violations).toMatchObject([
      { property: "import-round-trips", path: ["name"] },
    ]);
    expect(await lived(lossy(), imported, { unreadable: ["name"] })).toMatchObject({
      violations: [],
      exempted: ["unreadable-attribute"],
    });
  });

  it("that fails is a finding only where the hints give the id", async () => {
    expect((await lived(refusing(), imported)).violations).toMatchObject([{ property: "import-unchecked" }]);
    expect((await lived(refusing(), imported, { importId: "{id}" })).symptoms).toEqual(["the import fails"]);
  });

  it.each([
    ['Expected zone_id/id, got "a".', "{zone_id}/{id}"],
    ["unexpected format of ID (a), expected ZONE-ID:RECORD-ID", "{zone_id}:{id}"],
    ["the id must be <zone>,<name>", "{zone_id},{name}"],
    ["see https://example.com/docs for and/or", undefined],
  ])("is tried again with the id that %j asks for", (message, form) => {
    const text = { kind: "string", value: "a" };
    const object = { kind: "object", entries: { id: text, zone_id: text, name: text } };
    expect(formAskedFor(message, "cloud_record", object)).toBe(form);
  });

  it.each([
    [{ importId: "id" }, /must name an attribute in braces/],
    [{ importId: "{nmae}" }, /Did you mean "name"/],
    [{ lives: "long" }, /"in-state" or "forever"/],
    [{ properties: { name: { unreadable: [] } } }, /belongs at the top/],
  ])("can't have the hint %j", async (hint, message) => {
    await expect(lived(TOFU, imported, hint)).rejects.toThrow(message);
  });
});

it("an update that fails is a finding if a new object takes the same values, and else a rejection", async () => {
  const refusing = (when) =>
    failing(`[ "$1" = apply ] && grep -qs second main.tf && ${when}`, "Error: No\n\n  with planfuzz_thing.alpha,");
  const updated = scenarioOf(undefined, "first", "second");
  expect(await lived(refusing(HAS_THING), updated)).toMatchObject({
    violations: [{ property: "updates-apply", suspect: expect.stringMatching(/replacement for name/) }],
    rejection: undefined,
  });
  expect(await lived(refusing("true"), updated)).toMatchObject({ violations: [], rejection: { summary: "No" } });
});

describe("on the local provider", () => {
  const local = { providers: ["local@2.9.0"], resources: ["local_file"], seed: "a", features: ["core"], shrink: false };
  const places = ({ findings }) => findings.map(({ property, violation }) => `${property} ${violation.path?.[0]}`);

  it("a data source that tells another value is found", async () => {
    const edit = 's/("address":"data\\.local_file[^}]*"content_md5":")/\\10/g';
    const result = await run({ ...local, cases: 4, engines: [await editingOutput("show", edit)], corpus: scratch() });
    expect(places(result)).toEqual(["data-source-agrees content_md5"]);
  });

  it("an upgrade must plan nothing", async () => {
    const upgrade = { ...local, upgradeFrom: "local@2.9.0", cases: 1 };
    expect(await run({ ...upgrade, engines: [TOFU], corpus: scratch() })).toMatchObject({
      findings: [],
      coverage: { properties: { "upgrade-is-quiet": 1 } },
    });
    // The third plan of an object is the first of the new build.
    const count = join(scratch(), "plans");
    const replacing = await wrappedEngine(`if [ "$1" = plan ]; then
      if grep -qs local_file terraform.tfstate; then echo >>'${count}'; else : >'${count}'; fi
      [ $(wc -l <'${count}') = 2 ] && exec "$real" "$@" -replace=local_file.alpha
    fi`);
    const { findings } = await run({ ...upgrade, engines: [replacing], corpus: scratch() });
    expect(findings).toMatchObject([{ violation: { symptom: "the upgrade replaces an object" } }]);
  });

  it("check keeps the provider's files from step to step", async () => {
    const file = 'resource "local_file" "a" {\n  filename = "kept.txt"\n  content = "a"\n}\n';
    const reading = `${file}locals {\n  kept = file("kept.txt")\n}\n`;
    const dir = folderOf({
      "step1/main.tf": file,
      "step2/main.tf": reading,
      "step2/step.json": '{"expect": "accepted"}',
    });
    expect(await check(dir, { engines: [TOFU], providers: local.providers, allowReal: true })).toMatchObject({
      findings: [],
      cases: { checked: 1 },
    });
  });
});

it("a provider's finding is exported as an acceptance test in the style of the folder's own", async () => {
  const own = "package pets\n\nvar _ = resource.TestCase{\n\tProtoV5ProviderFactories: factories(),\n}\n";
  const dir = folderOf({ "own_test.go": own });
  const flags = ["--go-test", "--provider", "random@3.9.0", "--engine", TOFU, "--out", "."];
  expect(await planfuzz(dir, "export", "plan-equals-apply-69f79f30", ...flags)).toMatchObject({ exitCode: 0 });
  expect(readFileSync(join(dir, "planfuzz_plan_equals_apply_69f79f30_test.go"), "utf8")).toMatch(
    /^package pets\n.*ProtoV5ProviderFactories: factories\(\),.*prefix = ""/s,
  );
});

it("an acceptance test uses SDKv2's test library where the folder's own do", async () => {
  const dir = folderOf({
    "own_test.go": 'package pets\n\nimport "github.com/hashicorp/terraform-plugin-sdk/v2/helper/resource"\n',
  });
  const flags = ["--go-test", "--provider", "random@3.9.0", "--engine", TOFU, "--out", "."];
  await planfuzz(dir, "export", "plan-equals-apply-69f79f30", ...flags);
  const text = readFileSync(join(dir, "planfuzz_plan_equals_apply_69f79f30_test.go"), "utf8");
  expect([text.includes("terraform-plugin-sdk/v2/helper/resource"), text.includes("terraform-plugin-testing")]).toEqual(
    [true, false],
  );
});
