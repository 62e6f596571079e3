import { describe, expect, it } from "vitest";
import { readFile } from "../../hcl/read/blocks.js";
import { ignoresIn, type ModuleTree, readModule } from "../../hcl/read/module.js";
import { volatileResources } from "../../hcl/read/volatile.js";

/** A module's files, and those of the modules that it calls, by the name of the call. */
async function tree(
  files: Record<string, string>,
  called: Record<string, string> = {},
  prefix: string = "",
): Promise<ModuleTree> {
  const module = await readModule(
    await Promise.all(Object.entries(files).map(([path, text]) => readFile({ path, text }))),
  );
  const children = module.calls.map(async (call) => {
    const name = String(call.labels[0]);
    return { call, tree: await tree({ "main.tf": called[name] ?? "" }, called, `${prefix}module.${name}.`) };
  });
  return { module, prefix, children: await Promise.all(children) };
}

const resource = (name: string, ...lines: string[]): string => `resource "t" "${name}" {\n${lines.join("\n")}\n}\n`;
const ignoring = (paths: string): string => `lifecycle {\nignore_changes = ${paths}\n}`;
const json = (body: object): string => JSON.stringify({ resource: { t: { a: body } } });

describe("ignored paths", () => {
  it.each([
    ["[m.k]", [["m", "k"]]],
    ['[m["k"]]', [["m", { key: "k" }]]],
    [
      "[l[0].a, l.1]",
      [
        ["l", 0, "a"],
        ["l", 1],
      ],
    ],
    ['[l["0"]]', [["l", { key: "0" }]]],
    [
      '[m["a\\"\\\\\\n\\u00e9"], m["$${x}"], m[""]]',
      [
        ["m", { key: 'a"\\\né' }],
        ["m", { key: "${x}" }],
        ["m", { key: "" }],
      ],
    ],
    [
      '[\n# why\nm /* . */ .k, // too\nm[\n"x" # ]\n],\n]',
      [
        ["m", "k"],
        ["m", { key: "x" }],
      ],
    ],
    [String.raw`["tags", "l.0.a", "m[\"k\"]"]`, [["tags"], ["l", 0, "a"], ["m", { key: "k" }]]],
    ["[all, true]", [["all"], ["true"]]],
    ["[]", []],
    ["all", "all"],
    ['["*"]', "all"],
  ])("reads %s", async (text, expected) => {
    expect(ignoresIn(await tree({ "main.tf": resource("a", ignoring(text)) }))).toEqual({ "t.a": expected });
  });

  it.each([
    [{ lifecycle: { ignore_changes: "all" } }, "all"],
    [[{ "//": "why", lifecycle: [{ ignore_changes: ['m["k"]'] }] }], [["m", { key: "k" }]]],
  ])("reads %j", async (body, expected) => {
    expect(ignoresIn(await tree({ "main.tf.json": json(body) }))).toEqual({ "t.a": expected });
  });

  it.each(["[l[*].a]", "[m[var.k]]", "[m[null]]", "var.paths"])("refuses %s", async (text) => {
    await expect(tree({ "main.tf": resource("a", ignoring(text)) })).rejects.toThrow(
      /^main\.tf: t\.a: .*ignore_changes/,
    );
  });

  it("overrides lifecycle arguments one by one, the last file winning", async () => {
    const root = await tree({
      "a_override.tf": resource("a", ignoring("[first]")) + resource("b", "lifecycle { prevent_destroy = false }"),
      "main.tf": resource("a", ignoring("[base]")) + resource("b", ignoring("[kept]")),
      "override.tf.json": json({ lifecycle: { ignore_changes: ["last"] } }),
    });
    expect(ignoresIn(root)).toEqual({ "t.a": [["last"]], "t.b": [["kept"]] });
  });
});

describe("syntax errors", () => {
  it.each([
    ["main.tf", resource("a", "x ="), /^main\.tf:2.*Invalid expression/],
    ["main.tf.json", '{\n"resource": }', /^main\.tf\.json:2: invalid JSON/],
    ["main.tf.json", '{"resource": {}, "resource": {}}', /Duplicate key "resource"/],
    ["main.tf.json", '{"resource": {"t": 1}}', /"resource" must be a block/],
  ])("names the file and the cause in %s: %j", async (path, text, message) => {
    await expect(tree({ [path]: text })).rejects.toThrow(message);
  });
});

describe("volatile resources", () => {
  it("follows a call through locals, modules and other resources, and no further", async () => {
    const main = [
      "locals { now = timestamp() }",
      'module "m" {\nsource = "./m"\nmoving = local.now\nstill = 1\n}',
      resource("direct", 'x = "a-${uuid()}"'),
      resource("dependent", "x = t.direct.x"),
      resource("output", "x = module.m.moving"),
      resource("whole", "x = module.m"),
      resource("calm", "x = module.m.still", 'y = "uuid()"', 'z = uuidv5("dns", "a")', "depends_on = [t.direct]"),
      resource("ignored", "x = local.now", ignoring("[x]")),
    ];
    const m = ["moving", "still"].map(
      (name) => `${resource(name, `x = var.${name}`)}output "${name}" { value = var.${name} }`,
    );
    const root = await tree({ "main.tf": main.join("\n") }, { m: m.join("\n") });
    expect(volatileResources(root, []).sort()).toEqual([
      "module.m.t.moving",
      "t.dependent",
      "t.direct",
      "t.output",
      "t.whole",
    ]);
  });

  it("looks into templates", async () => {
    const root = await tree({ "main.tf": resource("a", 'x = templatefile("a.tftpl", {})') });
    expect(volatileResources(root, ["${name}"])).toEqual([]);
    expect(volatileResources(root, ["${timestamp()}"])).toEqual(["t.a"]);
  });
});
