import { join } from "node:path";
import { expect, it } from "vitest";
import { writeVariables } from "../../hcl/write/config.js";
import { folderOf } from "../folder.js";
import { variable, withModule } from "./fuzzing.js";

/** The values of each variable in 100 cases, and the target's remarks. */
function drawn(files, options = {}) {
  return withModule(files, options, async (target) => {
    const steps = Array.from({ length: 100 }, (_, number) => target.generate("a", number, [])[0].steps).flat();
    const expressions = (name) => steps.flatMap((step) => step[name] ?? []).filter(({ kind }) => kind !== "null");
    const texts = (name) =>
      expressions(name).map((x) => writeVariables({ kind: "mapping", entries: { x } })[0].slice(4));
    const share = (name, pattern) => texts(name).filter((text) => pattern.test(text)).length / texts(name).length;
    return { expressions, texts, share, remarks: target.remarks };
  });
}

it("infers forms from use, and has the engine sort values by validations that it can't read", async () => {
  const { share, texts } = await drawn(`
${variable("a", "string")}${variable("b", "string")}${variable("d", "list(object({ e = string }))")}
${variable("c", "string", undefined, "contains(local.regions, var.c)")}
${variable("n", "number", undefined, "var.n % 3 == 2")}
locals {
  regions = ["north", "south"]
  sizes   = { small = 1, large = 2 }
  alias   = var.a
  values  = [cidrsubnet(local.alias, 1, 0), local.sizes[var.b], [for one in var.d : jsondecode(one.e)]]
}`);
  expect(share("a", /^"10\..*\/\d+"$/)).toBeGreaterThan(0.9);
  expect(share("b", /small|large/)).toBeGreaterThan(0.9);
  expect(share("c", /north|south/)).toBeGreaterThan(0.9);
  expect(share("d", /Statement|^\[\]$/)).toBeGreaterThan(0.9);
  expect(texts("n").filter((text) => text % 3 === 2).length).toBeGreaterThan(texts("n").length * 0.9);
});

it("starts from examples and tests, but from no other variable file, and not from what is meant to fail", async () => {
  const { texts, remarks } = await drawn({
    "main.tf": variable("x", "string") + variable("db_password", "string"),
    "examples/a/main.tf": 'locals { x = "example" }\nmodule "a" {\nsource = "../../"\nx = local.x\n}',
    "tests/a.tftest.hcl": `run "a" {\nvariables { x = "test" }\n}\nrun "b" {\nvariables { x = "bad" }\nexpect_failures = [var.x]\n}`,
    "examples/a/dev.tfvars": '\uFEFFx = "tfvars"\r\n',
    "prod.tfvars": 'x = "hunter1"\ndb_password = "hunter2"\n',
    "examples/a/broken.tfvars": "x = ",
  });
  expect(texts("x")).toEqual(expect.arrayContaining(['"example"', '"test"', '"tfvars"']));
  expect([...texts("x"), ...texts("db_password")].join()).not.toMatch(/bad|hunter/);
  expect(remarks).toEqual([expect.stringMatching(/can't be read: .*broken\.tfvars/)]);
});

it("holds fixed what reaches a file's path, says so, and keeps elements unique by a key where the hints say", async () => {
  const properties = { folder: { const: "a" }, users: { uniqueBy: "name" } };
  const hints = join(folderOf({ "h.json": JSON.stringify({ format: 1, variables: { properties } }) }), "h.json");
  const files = {
    "main.tf": `${["folder", "page", "title"].map((name) => variable(name, "string", '"t"')).join("")}
${variable("users", "list(object({ name = string, age = number }))")}
locals {
  where = "\${path.module}/\${var.folder}"
  all   = [fileset(local.where, "*"), templatefile(var.page, { title = var.title })]
}`,
  };
  const repeats = ({ expressions }) =>
    expressions("users").filter(
      ({ items }) => new Set(items.map(({ entries }) => entries?.name.value)).size < items.length,
    );
  const hinted = await drawn(files, { hints });
  expect([...hinted.texts("folder"), ...hinted.texts("page"), ...repeats(hinted)]).toEqual([]);
  expect(hinted.texts("title")).not.toEqual([]);
  expect(hinted.remarks).toEqual([
    expect.stringMatching(
      /^Held fixed, since each reaches the path of a file: var\.(folder|page), var\.(folder|page)\.$/,
    ),
    "The hints for variables that are held fixed have no effect: var.folder.",
  ]);
  expect(repeats(await drawn(files))).not.toEqual([]);
});

it("keeps to the shape of a loose variable's default, whatever an example takes from another module", async () => {
  const { expressions } = await drawn({
    "main.tf": `${variable("context", "any", "{ tags = {}, limit = null }")}${variable("limit", "number", "null")}
locals {
  all = [merge(var.context.tags), lookup(var.context, "limit", null)]
}`,
    "examples/a/main.tf": 'module "a" {\nsource = "../../"\ncontext = module.label.context\n}',
  });
  const kindsOf = (values) => [...new Set(values.map((one) => one?.kind ?? "null"))].filter((kind) => kind !== "null");
  const all = expressions("context");
  expect(kindsOf(all)).toEqual(["mapping"]);
  expect(["tags", "limit"].map((name) => kindsOf(all.map(({ entries }) => entries[name])))).toEqual([
    ["mapping"],
    ["number"],
  ]);
});
