import { describe, expect, it } from "vitest";
import { alike, pairsIn } from "../../generators/example/pairs.js";
import { ExampleCases } from "../../generators/example/scenario.js";
import { EXAMPLE_SHRINKING } from "../../generators/example/shrinking.js";
import { exampleTraits, pairsTried } from "../../generators/example/traits.js";
import { stepDownFrom } from "../../generators/shrink/shrinking.js";
import { showsNames, withPrefix } from "../../hcl/edit/prefixed.js";
import { exprsOfStep } from "../../hcl/edit/sites.js";
import { describeExample, editedSteps } from "../../hcl/edit/steps.js";
import { isHarmless } from "../../hcl/read/harmless.js";
import { parseFile } from "../../hcl/tree/parse.js";
import { withExpectations } from "../../targets/example/expectations.js";
import { beyondItself, shippedExamples } from "../../targets/example/read.js";
import { shrink } from "../../triage/shrink/shrink.js";

const TOFU = { product: "tofu", version: "1.11.5" };
const TEXT = 'resource "terraform_data" "a" {\n  count = 1\n}\n\noutput "id" {\n  value = terraform_data.a[0].id\n}\n';
const steps = [{ files: { "main.tf": TEXT } }];
const A = { file: "main.tf", block: "terraform_data.a", nth: 0 };
const COUNT = { ...A, argument: "count", part: 0 };
const filesAfter = (...edits) => editedSteps({ steps, edits }).map(({ files }) => files);
const drawn = (examples, release, count) => {
  const cases = new ExampleCases(examples, release);
  return Array.from({ length: count }, (_, nth) => cases.generate("a", nth)).flat();
};

describe("an edit", () => {
  it("holds from its step on, and repeats the last step for that", () => {
    const [first, second] = describeExample({ steps, edits: [{ kind: "rewrite", step: 1, at: COUNT, as: "local" }] });
    expect(first).toContain("  count = 1");
    expect(second).toEqual(expect.arrayContaining(["  count = local.edit1", "  edit1 = 1"]));
  });

  it("removes a block with what refers to it", () => {
    expect(filesAfter({ kind: "remove", step: 1, at: A }).map((files) => files["main.tf"].trim())).toEqual([
      TEXT.trim(),
      "",
    ]);
  });

  it("adds a setting to a lifecycle block of its own", () => {
    const [files] = filesAfter({ kind: "set", step: 0, at: A, setting: "prevent-destroy" });
    expect(files["main.tf"]).toContain("  count = 1\n  lifecycle {\n    prevent_destroy = true\n  }\n}");
  });

  it("moves an argument into an override file", () => {
    const [files] = filesAfter({ kind: "rewrite", step: 0, at: COUNT, as: "override" });
    expect([files["main.tf"].includes("count"), files["edit1_override.tf"]]).toEqual([
      false,
      'resource "terraform_data" "a" {\n  count = 1\n}\n',
    ]);
  });

  it("writes JSON in which an address is bare and a string is no template", () => {
    const text = 'resource "a_b" "c" {\n  d = "$${e}"\n  f = g.h\n  depends_on = [i_j.k]\n}\n';
    const [{ files }] = editedSteps({ steps: [{ files: { "main.tf": text } }], edits: [{ kind: "json" }] });
    expect(JSON.parse(files["main.tf.json"]).resource.a_b.c).toEqual({
      d: "$${e}",
      f: "${g.h}",
      depends_on: ["i_j.k"],
    });
  });

  it("of a module's source leaves on record where that led, also inside another module", () => {
    const files = { "main.tf": 'module "a" {\n  source = "./b"\n}\n', "b/main.tf": "" };
    const at = { file: "main.tf", block: "module.a", nth: 0, argument: "source", part: 0 };
    const recordAfter = (...more) => {
      const [step] = editedSteps({
        steps: [{ files }],
        edits: [{ kind: "rewrite", step: 0, at, as: "null" }, ...more],
      });
      return JSON.parse(step.files[".terraform/modules/modules.json"]).Modules;
    };
    expect(recordAfter()).toEqual([{ Key: "a", Source: "./b", Dir: "b" }]);
    expect(recordAfter({ kind: "wrap", step: 0, by: "call", instances: 1 }, { kind: "json" })).toEqual([
      { Key: "wrapped.a", Source: "./b", Dir: "wrapped/b" },
    ]);
  });

  it("has the traits of the resource that it brings", () => {
    const edits = [{ kind: "rewrite", step: 0, at: COUNT, as: "unknown" }];
    expect(exampleTraits({ steps, edits })).toContain("several-resources");
  });

  it("that only adds a step shrinks to that step alone", () => {
    const scenario = { steps, edits: [{ kind: "plan", step: 1, flags: ["-refresh=false"] }] };
    const smaller = EXAMPLE_SHRINKING.reductions.flatMap((pass) => pass(scenario).map((edit) => edit(scenario)));
    expect(smaller.filter(stepDownFrom(scenario, EXAMPLE_SHRINKING))).toContainEqual({
      steps,
      edits: [{ kind: "plan", step: 1, flags: [] }],
    });
  });

  it("that excludes a block shrinks to one that targets another, where either fails", async () => {
    const start = { kind: "example", steps, edits: [{ kind: "plan", step: 0, flags: ["-exclude=terraform_data.a"] }] };
    const trial = async (all) => all.map((scenario) => ({ scenario }));
    const { scenario } = await shrink(start, { passes: EXAMPLE_SHRINKING.variants, trial, width: 4 });
    expect(scenario.edits[0].flags).toEqual(["-target=module.absent"]);
  });

  it("leaves the template of templatestring as it is", () => {
    const files = { "main.tf": 'output "a" {\n  value = templatestring(local.a, var.b)\n}\n' };
    expect(exprsOfStep({ files }).map(({ expr }) => expr.text)).toEqual(["templatestring(local.a, var.b)", "var.b"]);
  });

  it("has no trait once its block is gone", () => {
    const edits = [{ kind: "rewrite", step: 0, at: { ...COUNT, block: "terraform_data.gone" }, as: "null" }];
    expect(exampleTraits({ steps, edits })).toEqual(["count", "output"]);
  });
});

describe("the cases of examples", () => {
  const cases = new ExampleCases(shippedExamples(TOFU), TOFU);
  const all = Array.from({ length: 30 }, (_, nth) => cases.generate("a", nth));

  it("depend on the seed and their number alone", () => {
    expect(new ExampleCases(shippedExamples(TOFU), TOFU).generate("a", 29)).toEqual(all[29]);
  });

  it("try no edit twice in one kind of place before the others", () => {
    const singles = all
      .flatMap((scenarios) => scenarios.slice(1))
      .flatMap((one) => [...new Set(pairsTried(one))].filter((pair) => pair.includes(" in ")));
    expect(singles.length).toBeGreaterThan(120);
    expect(new Set(singles).size).toBe(singles.length);
  });

  it("have three single edits each, once the first 300 have tried all", () => {
    const kinds = alike(shippedExamples(TOFU).flatMap((example) => pairsIn(example, TOFU)));
    expect((all[0].length - 1) * 300).toBeGreaterThan(kinds.length);
    expect(cases.generate("a", 300)).toHaveLength(4);
  });

  it("run no command but the harmless ones", () => {
    const examples = shippedExamples(TOFU).filter(({ name }) => name.includes("provisioner"));
    const files = drawn(examples, TOFU, 120).flatMap((one) =>
      editedSteps(one).flatMap((step) => Object.entries(step.files)),
    );
    const provisioners = files.flatMap(([path, text]) =>
      parseFile({ path, text }).blocks.flatMap(({ blocks }) => blocks.filter(({ type }) => type === "provisioner")),
    );
    expect(provisioners.length).toBeGreaterThan(500);
    expect(provisioners.filter((one) => !isHarmless(one))).toEqual([]);
  });

  it("use nothing that the release lacks", () => {
    const old = { product: "terraform", version: "1.5.7" };
    expect(JSON.stringify(drawn(shippedExamples(old), old, 30))).not.toMatch(
      /ephemeral|deprecated|"function"|-exclude|enabled/,
    );
  });

  it("make up no value for an example that acts on the world", () => {
    const rewrites = new Set(
      drawn([{ name: "a", steps, actsOnWorld: true }], TOFU, 60).flatMap(({ edits }) =>
        edits.map(({ as, kind }) => as ?? kind),
      ),
    );
    expect(["unknown", "text", "null", "omitted", "drop", "wrap", "serve"].filter((one) => rewrites.has(one))).toEqual([
      "unknown",
    ]);
  });
});

it.each([
  ['command = "true"', true],
  ['command = sensitive(var.a ? null : "false")', true],
  ['command = "true"\nenvironment = { VALUE = var.a }', true],
  ['command = "true; touch a"', false],
  ["command = var.a", false],
  ['command = ["true", var.a][1]', false],
  ['command = "true"\nenvironment = { ENV = "a" }', false],
  ['command = "true"\nenvironment = { (var.a) = "a" }', false],
  ['command = "true"\ninterpreter = ["rm"]', false],
])("tells whether %j is harmless", (body, harmless) => {
  expect(isHarmless(parseFile({ path: "a.tf", text: `provisioner "local-exec" {\n${body}\n}\n` }).blocks[0])).toBe(
    harmless,
  );
});

it("puts a prefix on each name of a root module, and on nothing else", () => {
  const text =
    'variable "a" {}\nlocals {\n  b = var.a\n}\nmodule "c" {\n  source = "./c"\n  a = local.b\n}\noutput "d" {\n  value = module.c.d\n}\n';
  expect(withPrefix({ "main.tf": text })("p_")["main.tf"]).toBe(
    'variable "p_a" {}\nlocals {\n  p_b = var.p_a\n}\nmodule "p_c" {\n  source = "./p_c"\n  a = local.p_b\n}\noutput "p_d" {\n  value = module.p_c.d\n}\n',
  );
  expect(withPrefix({ "main.tf": 'provider "planfuzz" {}\n' })).toBeUndefined();
});

it.each([
  ['output "a" {\n  value = file("/etc/hostname")\n}', "reads files"],
  ['module "a" {\n  source = "./a/../../b"\n}', "calls a module outside its folder"],
  [TEXT, undefined],
])("tells whether a stored example stays within itself: %j", (text, why) => {
  expect(beyondItself({ steps: [{ files: { "main.tf": `${text}\n` } }] })).toBe(why);
});

describe("what must follow from one edit", () => {
  const OUTPUT = { ...A, block: "output.id" };
  const expected = (edit, own = steps) =>
    withExpectations({ steps: [{}] }, { steps: own, edits: [{ step: 0, ...edit }], isWhole: true }).steps[0].declared;

  it.each([
    [{ kind: "set", at: OUTPUT, setting: "prevent-destroy" }, "prevent-destroy in output"],
    [{ kind: "repeat", at: A }, "repeated-block in resource"],
    [{ kind: "rewrite", at: { ...OUTPUT, argument: "value", part: 0 }, as: "omitted" }, "omitted in output.value"],
  ])("is a refusal for %j", (edit, mistake) => {
    expect(expected(edit)).toMatchObject({ expect: "refused", mistake });
  });

  it.each([
    [{ kind: "set", at: A, setting: "prevent-destroy" }, true],
    [{ kind: "set", at: A, setting: "for-each" }, undefined],
    [{ kind: "drop", at: A }, undefined],
    [{ kind: "rewrite", at: COUNT, as: "omitted" }, undefined],
  ])("is a plan, or else nothing sure, for %j", (edit, isValid) => {
    const declared = expected(edit);
    expect([declared.isValid, declared.expect]).toEqual([isValid, undefined]);
  });

  it("is no longer a plan where a mistake stands beside another edit", () => {
    const edits = [
      { kind: "rewrite", step: 0, at: COUNT, as: "unknown" },
      { kind: "set", step: 0, at: A, setting: "prevent-destroy" },
    ];
    expect(
      withExpectations({ steps: [{}] }, { steps, edits, isWhole: true }).steps[0].declared.isValid,
    ).toBeUndefined();
  });

  it("is a refusal in a provider's block only where a resource uses that", () => {
    const edit = { kind: "set", at: { ...A, block: "provider.planfuzz" }, setting: "provisioner" };
    const using = (body) => [
      { files: { "main.tf": `provider "planfuzz" {\n  alias = "a"\n}\nresource "planfuzz_data" "a" { ${body} }\n` } },
    ];
    expect(expected(edit, using("provider = planfuzz.a")).expect).toBe("refused");
    expect(expected(edit, using("")).expect).toBeUndefined();
  });

  it("is a refusal where a module with instances configures a provider", () => {
    const wrap = { kind: "wrap", by: "count", instances: 1 };
    const configuring = (body) => [{ files: { "main.tf": `provider "planfuzz" {\n  ${body}\n}\n` } }];
    expect(expected(wrap, configuring('region = "a"')).expect).toBe("refused");
    expect(expected(wrap, configuring('alias = "a"')).expect).toBeUndefined();
  });
});

it.each([
  [
    "a module with no instance",
    "child/main.tf",
    { "main.tf": 'module "a" {\n  source = "./child"\n  count = 0\n}\n' },
    undefined,
  ],
  [
    "a module with one",
    "child/main.tf",
    { "main.tf": 'module "a" {\n  source = "./child"\n  count = 1\n}\n' },
    "refused",
  ],
  [
    "a module whose folder has one letter",
    "c/main.tf",
    { "main.tf": 'module "a" {\n  source = "./c"\n}\n' },
    "refused",
  ],
  ["a file that OpenTofu may pass over", "main.tf", { "main.tofu": TEXT }, undefined],
  ["a folder that nothing calls", "child/main.tf", { "main.tf": "" }, undefined],
  ["a file that another may override", "main.tf", { "override.tf": TEXT }, undefined],
])("demands a refusal only of a mistake that is evaluated: in %s", (_, file, others, expected) => {
  const edits = [{ kind: "rewrite", step: 0, at: { ...COUNT, file }, as: "unknown" }];
  const scenario = { steps: [{ files: { ...others, [file]: TEXT } }], edits, isWhole: true };
  expect(withExpectations({ steps: [{}] }, scenario).steps[0].declared.expect).toBe(expected);
});

describe("a block with an override", () => {
  const own = [{ files: { "main.tf": TEXT, "a_override.tf": 'resource "terraform_data" "a" {\n  count = 2\n}\n' } }];
  const stepAfter = (edit) => editedSteps({ steps: own, edits: [{ step: 0, ...edit }] })[0];

  it("is removed together with that", () => {
    expect(
      Object.values(stepAfter({ kind: "remove", at: A }).files)
        .join("")
        .trim(),
    ).toBe("");
  });

  it("gets no second one, which might win", () => {
    expect(stepAfter({ kind: "rewrite", at: COUNT, as: "override" }).made).toEqual([]);
  });

  it("need not be valid with another setting", () => {
    const edits = [{ kind: "set", step: 0, at: { ...A, file: "a_override.tf" }, setting: "precondition" }];
    const [{ declared }] = withExpectations({ steps: [{}] }, { steps: own, edits, isWhole: true }).steps;
    expect([declared.isValid, declared.expect]).toEqual([undefined, undefined]);
  });
});

it("removes no block that a file in JSON may refer to", () => {
  const own = [{ files: { "main.tf": TEXT, "more.tf.json": "{}" } }];
  expect(editedSteps({ steps: own, edits: [{ kind: "remove", step: 0, at: A }] })[0].made).toEqual([]);
});

it.each([
  ["basename(path.module)", true],
  ['"see var.size"', true],
  ['"a ${var.size}"', false],
])("tells whether a prefix would show in %s", (value, shows) => {
  expect(showsNames({ steps: [{ files: { "main.tf": `output "a" {\n  value = ${value}\n}\n` } }] })).toBe(shows);
});

it("renames no shipped example's values, so that they can share a process", () => {
  expect(shippedExamples(TOFU).filter(showsNames)).toEqual([]);
});

it("ships only examples whose findings can be replayed anywhere", () => {
  const newest = ["tofu", "terraform"].flatMap((product) => shippedExamples({ product, version: "99.0.0" }));
  expect(newest.filter(beyondItself).map(({ name }) => name)).toEqual([]);
});

it.each([
  ["modules/app/main.tf", "../label", undefined],
  ["modules/app/main.tf", "../../../label", "calls a module outside its folder"],
  ["main.tf", "./a/../../label", "calls a module outside its folder"],
  ["main.tf", "./..\\\\label", "calls a module outside its folder"],
])("tells where a call in %s to %s leads", (path, source, why) => {
  expect(beyondItself({ steps: [{ files: { [path]: `module "a" {\n  source = "${source}"\n}\n` } }] })).toBe(why);
});
