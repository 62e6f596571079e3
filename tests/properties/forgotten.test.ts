import { describe, expect, it } from "vitest";
import { check } from "../../index.js";
import { editedEngine } from "../engine/imitations.js";
import { wrappedEngine } from "../engine/machine.js";
import { butForgottenValues, TERRAFORM, TOFU } from "../engines.js";
import { folderOf } from "../folder.js";

const attributes = { id: { type: "string", computed: true }, name: { type: "string", optional: true } };
const thing = (body = "") => `resource "planfuzz_thing" "a" {${body}}`;
const steps = (first, second) =>
  folderOf({
    "schema.json": JSON.stringify({ resource_schemas: { planfuzz_thing: { block: { attributes } } } }),
    "step1/main.tf": first,
    "step2/main.tf": second,
  });

describe("an object that is forgotten on purpose is not lost", () => {
  it.each([TOFU, TERRAFORM])("after a removed block, on %s", async (engine) => {
    const dir = steps(thing(), "removed {\nfrom = planfuzz_thing.a\nlifecycle { destroy = false }\n}");
    const { cases, findings } = await check(dir, { engines: [engine] });
    expect([cases.checked, butForgottenValues(findings)]).toEqual([1, []]);
  });

  it("when a new one takes its place", async () => {
    // No engine that is tested plans this pair. This one is given an empty state, and says that it forgot the object.
    const forgetful = await wrappedEngine(
      `if [ "$1" = plan ] && grep -q second main.tf && ! grep -q second terraform.tfstate; then : >terraform.tfstate; fi`,
    );
    const plan = ({ resource_changes: [{ change }] }) => {
      if (change.after.name !== "second") return;
      Object.assign(change, { actions: ["forget", "create"], before: { id: "thing-1-id", name: null } });
    };
    const dir = steps(thing(), thing('name = "second"'));
    const result = await check(dir, { engines: [await editedEngine(forgetful, { plan })] });
    // Only the list of changes says so, and not the plan's text.
    expect([result.cases.checked, result.findings.filter(({ property }) => property !== "plan-text-true")]).toEqual([
      1,
      [],
    ]);
  });
});
