import { describe, expect, it } from "vitest";
import { plansIn } from "../../engine/parse/plan-json.js";
import { Naming } from "../../engine/parse/state.js";
import { check } from "../../index.js";
import { BUILT_IN_SCHEMA } from "../../model/scenario/built-in.js";
import { schema, story } from "../builders.js";
import { editedEngine } from "../engine/imitations.js";
import { broken, judged, TERRAFORM, TOFU } from "../engines.js";
import { checked, exported } from "../export/exporting.js";
import { folderOf } from "../folder.js";

const named = (name) => story(schema({ name: "string" }), { config: { name } });
const checking = async (edits, text = 'resource "terraform_data" "a" {}', providers = []) =>
  check(folderOf({ "main.tf": text }), { engines: [await editedEngine(TERRAFORM, edits)], providers });

describe("a plan's actions", () => {
  const actionOf = (actions) => {
    const change = { mode: "managed", type: "terraform_data", name: "a", address: "a", change: { actions } };
    return plansIn({ resource_changes: [change] })(new Naming({ terraform_data: BUILT_IN_SCHEMA }, "")).changes[0]
      .action;
  };

  it.each([
    [["delete", "create"], "replace"],
    [["create", "delete"], "replace"],
    [["forget"], "forget"],
    [["forget", "create"], "forget-and-create"],
    [["create", "forget"], "forget-and-create"],
  ])("%j are a %s", (actions, action) => {
    expect(actionOf(actions)).toBe(action);
  });

  it.each([[["teleport"]], [["update", "delete"]], [[]]])("%j are refused, not guessed at", (actions) => {
    expect(() => actionOf(actions)).toThrow("does not know the actions");
  });
});

describe("a format", () => {
  it.each([
    ["a plan", { plan: (json) => Object.assign(json, { format_version: "2.0" }) }, 'format_version is "2.0"'],
    ["a state", { state: (json) => Object.assign(json, { version: 5 }) }, "its version is 5"],
    ["schemas", { schemas: (json) => Object.assign(json, { format_version: "2.0" }) }, 'format_version is "2.0"'],
  ])("of %s with a new major version ends the run", async (_, edits, message) => {
    await expect(checking(edits, 'resource "random_pet" "a" {}', ["random@3.9.0"])).rejects.toMatchObject({
      name: "EnvironmentError",
      message: expect.stringContaining(message),
    });
  });

  it("with a new minor version is read", async () => {
    const plan = (json) => Object.assign(json, { format_version: "1.99", novelty: true });
    expect(await checking({ plan })).toMatchObject({ cases: { checked: 1 }, findings: [] });
  });
});

describe("a plan that is incomplete", () => {
  it.each([
    ["another plan and apply are needed", (json) => Object.assign(json, { complete: false })],
    ["planning failed", (json) => Object.assign(json, { errored: true })],
  ])("does not pass, where %s", async (message, plan) => {
    await expect(checking({ plan })).rejects.toThrow(message);
  });

  it("rejects the case whose change is deferred, and not its batch mates", async () => {
    const plan = (json) => {
      const deferred = json.resource_changes.filter(({ change }) => change.after?.name === "later");
      json.resource_changes = json.resource_changes.filter((change) => !deferred.includes(change));
      json.deferred_changes = deferred.map((resource_change) => ({ reason: "absent_prereq", resource_change }));
    };
    const verdicts = await judged(await editedEngine(TERRAFORM, { plan }), named("a"), named("later"), named("b"));
    expect(verdicts.map(broken)).toEqual([[], [expect.stringMatching(/it defers planfuzz_.*absent_prereq/)], []]);
  });
});

describe("terraform_data with the `store` of Terraform 1.16", () => {
  const WITH_STORE = {
    version: "1.16.0",
    schemas: (json) => {
      const attributes = {
        input: { type: "dynamic", optional: true, write_only: true },
        output: { type: "dynamic", computed: true },
        sensitive_output: { type: "dynamic", computed: true, sensitive: true },
      };
      const { block } = json.provider_schemas["terraform.io/builtin/terraform"].resource_schemas.terraform_data;
      block.block_types = { store: { nesting_mode: "single", block: { attributes } } };
    },
    plan: (json) => {
      for (const { change, name } of json.resource_changes) {
        const store = name === "stores" ? { input: null, output: "kept", sensitive_output: null } : null;
        for (const object of [change.before, change.after]) if (object) object.store = store;
      }
    },
    state: (json) => {
      for (const { instances, name } of json.resources) {
        const store = { input: null, output: { value: "kept", type: "string" }, sensitive_output: null };
        for (const { attributes } of instances) attributes.store = name === "stores" ? store : null;
      }
    },
  };
  const STORES = 'resource "terraform_data" "stores" {}';
  /** The imitation adds `store` to a plan's changes, and not to its text or its other parts. */
  const ofChanges = (findings) => findings.filter(({ property }) => property !== "plan-text-true");

  it("is no finding, set or not", async () => {
    const result = await checking(WITH_STORE, `${STORES}\nresource "terraform_data" "plain" {}`);
    expect([result.cases.checked, ofChanges(result.findings)]).toEqual([1, []]);
  });

  it("is held to its plan", async () => {
    const state = ({ resources: [{ instances }] }) => {
      instances[0].attributes.store = { output: { value: "another", type: "string" } };
    };
    const { findings } = await checking({ ...WITH_STORE, state }, STORES);
    expect(ofChanges(findings).map(({ violation }) => violation.path)).toEqual([["store", "output"]]);
  });

  it("adds nothing to what an exported folder shows", async () => {
    const folder = await exported("ignored-never-diffed-7623a211", "--engine", TOFU);
    const places = async (engine) =>
      ofChanges(await checked({ ...folder, engine })).map(({ property, path }) => [property, path]);
    expect(await places(await editedEngine(TERRAFORM, WITH_STORE))).toEqual(await places(TERRAFORM));
  });
});
