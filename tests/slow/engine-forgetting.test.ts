import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { withForgotten } from "../../engine/batch/forgotten.js";
import { importedIn } from "../../engine/batch/imported.js";
import { locateProviders } from "../../engine/install/providers.js";
import { Naming } from "../../engine/parse/state.js";
import { check } from "../../index.js";
import { butForgottenValues, TERRAFORM, TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { scratch } from "../scratch.js";

const removed = (address) => `removed {\nfrom = ${address}\nlifecycle { destroy = false }\n}\n`;
const stepsOf = (...steps) => Object.fromEntries(steps.map((text, at) => [`step${at + 1}/main.tf`, text]));

describe.each([TOFU, TERRAFORM])("on %s, a real object that is forgotten", (engine) => {
  // The "real world" is a folder. Under another namespace, `local` is not known to be offline.
  const REQUIRES = 'terraform {\nrequired_providers {\nlocal = { source = "acme/local" }\n}\n}\n';
  const file = (path, more = "") => `resource "local_file" "a" {\nfilename = "${path}"\ncontent = "a"\n${more}\n}\n`;

  it.each([
    ["in the last step", (world) => [file(`${world}/a`), removed("local_file.a")]],
    ["before another takes its address", (world) => [file(`${world}/a`), removed("local_file.a"), file(`${world}/b`)]],
    ["with its count", (world) => [file(`${world}/\${count.index}`, "count = 2"), removed("local_file.a")]],
  ])("%s is destroyed at the end", async (_, steps) => {
    const [world, [local]] = [scratch(), await locateProviders(["local@2.9.0"])];
    const dir = folderOf(stepsOf(...steps(world).map((text) => REQUIRES + text)));
    const result = await check(dir, { engines: [engine], providers: [`acme/local=${local.path}`], allowReal: true });
    expect([result.cases.checked, butForgottenValues(result.findings)]).toEqual([1, []]);
    expect(readdirSync(world)).toEqual([]);
  });
});

it("takes an address for imported until its object is surely forgotten", () => {
  const step = (change, more) => ({ plan: { changes: [{ address: "a", ...change }] }, failures: [], ...more });
  const importing = step({ action: "no-op", isImported: true }, { apply: {} });
  const after = (more) => [...importedIn([importing, step({ action: "forget-and-create" }, more)])];
  expect([{}, { apply: {}, failures: [{ phase: "apply" }] }, { apply: {} }].map(after)).toEqual([["a"], ["a"], []]);
});

describe("the state to destroy from", () => {
  const thing = (name, dependencies = []) => ({
    mode: "managed",
    type: "cloud_thing",
    name,
    instances: [{ schema_version: 0, attributes: { id: name }, dependencies }],
  });
  const recovering = (resources, changes = []) => {
    const trace = { steps: [{ plan: { changes }, failures: [] }] };
    return withForgotten({ resources }, [{ step: 2, resource: thing("a") }], trace, new Naming({}, "")).resources;
  };

  it("keeps what depended on a forgotten object ahead of it", () => {
    const [user, { name }] = recovering([thing("user", ["cloud_thing.a"])]);
    expect(user.instances[0].dependencies).toContain(`cloud_thing.${name}`);
  });

  it("does not hold an object twice where a failed apply never forgot it", () => {
    expect(recovering([thing("a")])).toEqual([thing("a")]);
  });

  it("counts an object that was imported again as created", () => {
    expect(recovering([thing("a")], [{ address: "cloud_thing.a", isImported: true }])).toHaveLength(2);
  });
});
