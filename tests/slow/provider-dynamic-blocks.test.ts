import { describe, expect, it } from "vitest";
import { check } from "../../index.js";
import { TERRAFORM, TOFU } from "../engines.js";
import { folderOf } from "../folder.js";

const attributes = {
  id: { type: "string", computed: true },
  any: { type: "dynamic", optional: true },
  key: { type: "dynamic", optional: true, requires_replace: true },
  made: { type: "dynamic", computed: true },
};
const blocks = (nesting_mode, block) => ({ block_types: { b: { nesting_mode, block } } });

/** A folder whose steps have these bodies. */
function folder(block, bodies, options = {}) {
  const type = { block: { attributes: { id: attributes.id }, ...block }, ...options };
  const steps = bodies.map((body, at) => [`step${at + 1}/main.tf`, `resource "planfuzz_thing" "a" {\n${body}\n}`]);
  const schema = JSON.stringify({ resource_schemas: { planfuzz_thing: type } });
  return folderOf({ "schema.json": schema, ...Object.fromEntries(steps) });
}

describe.each([TOFU, TERRAFORM])("on %s, blocks with a dynamic attribute", (engine) => {
  it.each([
    [
      "in a list",
      blocks("list", { attributes }),
      ['b { any = 1 }\nb { any = ["z"] }', 'b { any = "one" }\nb { key = 2 }', "b { any = plantimestamp() == 1 }", ""],
    ],
    ["in a map", blocks("map", { attributes }), ['b "x" { any = 1 }\nb "y" { any = {} }', 'b "x" { key = true }', ""]],
    ["in a list in a list", blocks("list", blocks("list", { attributes })), ["b {\nb { any = 1 }\n}\nb {}", "b {}"]],
    ["in a list in one block", blocks("single", blocks("list", { attributes })), ["b {\nb { any = 1 }\n}", ""]],
    [
      "that are ignored",
      blocks("list", { attributes }),
      ["b { any = 1 }", 'b { any = "two" }\nlifecycle { ignore_changes = [b[0].any] }'],
    ],
  ])("%s are checked, and are no finding", async (_, block, bodies) => {
    expect(await check(folder(block, bodies), { engines: [engine] })).toMatchObject({
      cases: { checked: 1 },
      findings: [],
    });
  });

  it("show a fault at its place", async () => {
    const dir = folder(blocks("list", { attributes }), ['b { any = "a" }'], { fault: "remote-alters-strings" });
    const { findings } = await check(dir, { engines: [engine] });
    expect(findings.map(({ violation }) => violation)).toMatchObject([
      { property: "idempotent", path: ["b", 0, "any"] },
    ]);
  });
});
