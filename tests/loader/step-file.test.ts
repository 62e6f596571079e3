import { describe, expect, it } from "vitest";
import { check } from "../../index.js";
import { readPlanFlags } from "../../loader/plan-flags.js";
import { parseRelease } from "../../model/release.js";
import { TERRAFORM, TOFU } from "../engines.js";
import { folderOf } from "../folder.js";

describe("a plan's flags", () => {
  const read = (flags, engine = TOFU) => readPlanFlags(flags, parseRelease(engine), "step.json");

  it.each([
    [["--target", 'module.m[0].t.a["k=v"]'], { mode: "targeted", flags: ['-target=module.m[0].t.a["k=v"]'] }],
    [["-exclude=module.m", "-refresh=0"], { mode: "excluding", flags: ["-refresh=false", "-exclude=module.m"] }],
    [["-target=t.a", "-destroy=true"], { mode: "destroy", flags: ["-target=t.a"], targets: ["t.a"] }],
    [["-refresh-only", "-exclude=t.a"], { mode: "refresh-only", excludes: ["t.a"] }],
    [["-refresh=false", "-replace=t.a"], { mode: "no-refresh", flags: ["-replace=t.a"] }],
    [["-destroy", "-destroy=false", "-refresh"], { mode: "normal", flags: [] }],
  ])("%j are read", (flags, expected) => expect(read(flags)).toMatchObject(expected));

  it.each([
    [["-out=/tmp/a"], "is not allowed"],
    [["-target-file=a"], "is not allowed"],
    [["-target t.a"], "each as one string"],
    [["-refresh=no"], "is not allowed"],
    [["-target", "-state=a.b"], "needs an address"],
    [["-target=t.a[k]"], "needs an address"],
    [["-replace"], "needs an address"],
  ])("%j are refused", (flags, message) => expect(() => read(flags)).toThrow(message));

  it("must be known to the engine", () => {
    expect(() => read(["-exclude=t.a"], TERRAFORM)).toThrow("terraform@1.15.5 has no -exclude");
  });
});

describe("step.json", () => {
  const VALID = 'resource "terraform_data" "a" {}';
  const INVALID = 'resource "terraform_data" "a" { count = -1 }';
  const REFUSED = '{"expect": "refused"}';
  const checking = (files) => check(folderOf(files), { engines: [TOFU] });

  it("lets the steps after a rightly refused one run", async () => {
    const { findings } = await checking({
      ...{ "step1/main.tf": INVALID, "step1/step.json": REFUSED },
      ...{ "step2/main.tf": INVALID, "step2/step.json": '{"expect": "accepted"}' },
    });
    expect(findings).toMatchObject([{ property: "accepts-valid", violation: { step: 1 } }]);
  });

  it("leaves alone a module's own file of that name", async () => {
    const { findings, cases } = await checking({ "main.tf": VALID, "step.json": '{"StartAt": "plan"}' });
    expect([findings, cases.checked]).toEqual([[], 1]);
  });

  it.each([
    ["step1/step.json", '{"expected": "refused"}', 'Unrecognized key: "expected"'],
    ["step1/step.json", '{"expect": "rejected"}', "expect: "],
    ["step1/step.json", '{"plan": "-destroy"}', "plan: "],
    ["step1/step.json", '{"plan": [], "plan": []}', "is there twice"],
    ...["step.json", "step1/Step.json", "step1/steps.json", "step1/step.json.txt", "step1/options.json"].map((path) => [
      path,
      REFUSED,
      "would not be read",
    ]),
    ["step1/step.yaml", "plan:\n  - -destroy", "would not be read"],
  ])("as %s with %j is an error", async (path, text, message) => {
    await expect(checking({ "step1/main.tf": VALID, [path]: text })).rejects.toThrow(message);
  });
});
