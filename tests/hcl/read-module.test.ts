import { describe, expect, it } from "vitest";
import { volatilePlaces } from "../../hcl/read/flow.js";
import { ignoresIn } from "../../hcl/read/module.js";
import { declaredSecrets } from "../../hcl/read/secrets.js";
import { tree } from "./tree.js";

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
  ])("reads %s", (text, expected) => {
    expect(ignoresIn(tree({ "main.tf": resource("a", ignoring(text)) }))).toEqual({ "t.a": expected });
  });

  it.each([
    [{ lifecycle: { ignore_changes: "all" } }, "all"],
    [[{ "//": "why", lifecycle: [{ ignore_changes: ['m["k"]'] }] }], [["m", { key: "k" }]]],
  ])("reads %j", (body, expected) => {
    expect(ignoresIn(tree({ "main.tf.json": json(body) }))).toEqual({ "t.a": expected });
  });

  it.each(["[l[*].a]", "[m[var.k]]", "[m[null]]", "var.paths"])("refuses %s", (text) => {
    expect(() => tree({ "main.tf": resource("a", ignoring(text)) })).toThrow(/^main\.tf: t\.a: .*ignore_changes/);
  });

  it("overrides lifecycle arguments one by one, the last file winning", () => {
    const root = tree({
      "a_override.tf": resource("a", ignoring("[first]")) + resource("b", "lifecycle { prevent_destroy = false }"),
      "main.tf": resource("a", ignoring("[base]")) + resource("b", ignoring("[kept]")),
      "override.tf.json": json({ lifecycle: { ignore_changes: ["last"] } }),
    });
    expect(ignoresIn(root)).toEqual({ "t.a": [["last"]], "t.b": [["kept"]] });
  });
});

describe("syntax errors", () => {
  it.each([
    ["main.tf", resource("a", "x ="), /^main\.tf:[12]: invalid HCL/],
    ["main.tf.json", '{\n"resource": }', /^main\.tf\.json:2: invalid JSON/],
    ["main.tf.json", '{"locals": {"a": "${"}}', /invalid template/],
    ["main.tf", `a = ${"[".repeat(600)}${"]".repeat(600)}`, /nested more than 500/],
    ["main.tf.json", '{"resource": {"t": 1}}', /"resource" must be a block/],
  ])("names the file and the cause in %s: %j", (path, text, message) => {
    expect(() => tree({ [path]: text })).toThrow(message);
  });
});

describe("volatile places", () => {
  it("follows a call through locals, modules and data sources to an attribute, and no further", () => {
    const main = [
      "locals { now = timestamp() }",
      'module "m" {\nsource = "./m"\nmoving = local.now\nstill = 1\n}',
      resource("direct", 'x = "a-${uuid()}"'),
      resource("dependent", "x = t.direct.x"),
      resource("output", "x = module.m.moving"),
      resource("whole", "x = module.m"),
      resource("calm", "x = module.m.still", 'y = "uuid()"', 'z = uuidv5("dns", "a")', "depends_on = [t.direct]"),
      'data "t" "late" { x = local.now }',
      resource("reader", "x = data.t.late.y", "y = 1"),
      resource("blocks", 'dynamic "rule" {\nfor_each = [local.now]\ncontent {}\n}'),
      resource("repeated", "for_each = toset([plantimestamp()])"),
    ];
    const m = ["moving", "still"].map(
      (name) => `${resource(name, `x = var.${name}`)}output "${name}" { value = var.${name} }`,
    );
    const root = tree({ "main.tf": main.join("\n") }, { m: m.join("\n") });
    expect(volatilePlaces(root, []).sort()).toEqual([
      "data.t.late.x",
      "module.m.t.moving.x",
      "t.blocks.rule",
      "t.direct.x",
      "t.output.x",
      "t.reader.x",
      "t.repeated",
      "t.whole.x",
    ]);
  });

  it("looks into templates", () => {
    const root = tree({ "main.tf": resource("a", 'x = templatefile("a.tftpl", {})') });
    expect(volatilePlaces(root, ["${name}"])).toEqual([]);
    expect(volatilePlaces(root, ["${timestamp()}"])).toEqual(["t.a.x"]);
  });
});

describe("declared secrets", () => {
  it("go from sensitive variables and literals to each place that doesn't take the mark off", () => {
    const main = [
      'variable "token" { sensitive = true }',
      'locals { header = "Bearer ${var.token}" }',
      resource("a", "x = local.header", 'y = sensitive("canary-1")', 'z = "open-text"'),
      resource("b", "x = nonsensitive(var.token)"),
      'output "hidden" {\nvalue = var.token\nsensitive = true\n}',
    ];
    const { open, ...secrets } = declaredSecrets(tree({ "main.tf": main.join("\n") }), []);
    expect(secrets).toEqual({
      strings: ["canary-1"],
      variables: ["token"],
      outputs: ["hidden"],
      places: ["t.a.x", "t.a.y", "output.hidden"],
      readers: [],
    });
    expect(open.join()).toContain("open-text");
    expect(open.join()).not.toContain("canary-1");
  });
});
