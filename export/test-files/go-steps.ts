import { paragraphs, quote, writeArguments, writeBlock, writeCondition, writeTraversal } from "../../hcl/syntax.js";
import { writeLookup } from "../../hcl/write/provider.js";
import { writeStep } from "../../hcl/write/step.js";
import { FUZZED } from "../../hints/hint.js";
import { PLACEHOLDER } from "../../hints/life.js";
import type { Violation } from "../../model/findings/violation.js";
import { sameSymptom } from "../../model/findings/violation.js";
import { addressOf } from "../../model/scenario/address.js";
import { settled } from "../../model/scenario/expression.js";
import { findResource, type Resource, type ResourceScenario, sequelsOf } from "../../model/scenario/scenario.js";
import { schemaOf } from "../../model/scenario/schemas.js";
import type { Schema } from "../../model/values/schema.js";
import { idempotent } from "../../properties/idempotent.js";
import { noCrash } from "../../properties/no-crash.js";
import { objectsTracked } from "../../properties/objects-tracked.js";
import { planEqualsApply, SILENTLY_CHANGED } from "../../properties/plan-equals-apply.js";
import { dataSourceAgrees } from "../../properties/provider/data-source-agrees.js";
import { driftIsRepaired } from "../../properties/provider/drift-is-repaired.js";
import { importRoundTrips } from "../../properties/provider/import-round-trips.js";
import { updatesApply } from "../../properties/provider/updates-apply.js";
import { upgradeIsQuiet } from "../../properties/upgrade/upgrade-is-quiet.js";
import { InputError } from "../../support/errors.js";
import { type Dictionary, lookup, uniqueBy } from "../../support/records.js";

/** The properties that terraform-plugin-testing checks in every step by itself. */
const CHECKED_ANYWAY = [noCrash, idempotent, planEqualsApply, updatesApply].map(({ name }) => name);
/** Stands for the suffix of a unique name, which the test draws when it runs. */
const SUFFIX = "PLANFUZZSUFFIX";
/** The resource that holds the same object as the fuzzed one. */
const OTHER = "elsewhere";

/** The fields of a `resource.TestStep`, each with its Go expression. */
export type GoStep = readonly (readonly [string, string])[];

/** The steps of an acceptance test that fails by a violation. */
export class GoSteps {
  private readonly fuzzed: Resource;
  private readonly address: string;
  private readonly type: string;

  constructor(
    private readonly id: string,
    private readonly scenario: ResourceScenario,
    private readonly violation: Violation,
    private readonly schemas: Dictionary<Schema>,
  ) {
    this.fuzzed =
      findResource(scenario.steps[violation.step], FUZZED) ?? this.refuse("it is about no generated resource");
    this.address = addressOf(scenario, this.fuzzed);
    this.type = schemaOf(scenario, this.fuzzed.type).real ?? "";
  }

  all(): GoStep[] {
    const { scenario, violation } = this;
    const { property, path, step } = violation;
    const own = scenario.steps.slice(0, step + 1).map(({ resources }, index): GoStep => {
      const replaced = resources.filter(({ replace }) => replace).map((one) => goString(addressOf(scenario, one)));
      const taint = replaced.length > 0 ? [["Taint", `[]string{${replaced.join(", ")}}`] as const] : [];
      return [...taint, config(writeStep(scenario, index, "", SUFFIX)[0].lines)];
    });
    if (property === importRoundTrips.name) return [...own, this.importing()];
    if (property === dataSourceAgrees.name) return [...own, this.lookingUp()];
    if (property === driftIsRepaired.name && path) return [...own.slice(0, -1), ...this.changedElsewhere()];
    if ([driftIsRepaired.name, objectsTracked.name].includes(property) && sequelsOf(scenario).includes("destroy")) {
      return [...own, ...this.destroyedElsewhere()];
    }
    if (property === upgradeIsQuiet.name) this.refuse("a test takes an earlier version only from a registry");
    if (sequelsOf(scenario).length > 0) this.refuse("it shows only after its last step");
    // The engine lets the legacy SDK store another value than it planned. A test fails on that only if a diff follows.
    const isSilent = sameSymptom(violation, SILENTLY_CHANGED) && !violation.facts?.isPlannedAgain;
    const isUnchecked = !CHECKED_ANYWAY.includes(property) || isSilent;
    return isUnchecked ? this.refuse(`terraform-plugin-testing has no check for it`) : own;
  }

  private importing(): GoStep {
    const { fields = {} } = lookup(this.schemas, this.type)?.type ?? {};
    const [sought] = this.violation.path ?? [];
    const parts = this.form()
      .split(PLACEHOLDER)
      .flatMap((text, at) => (at % 2 === 1 ? `object[${goString(text)}]` : text ? goString(text) : []));
    const idFunction = [
      "func(state *terraform.State) (string, error) {",
      `\tobject := state.RootModule().Resources[${goString(this.address)}].Primary.Attributes`,
      `\treturn ${parts.join(" + ")}, nil`,
      "}",
    ];
    // Each name also stands for all that start with it.
    const others = Object.keys(fields).filter((name) => !String(sought).startsWith(name));
    const [, key = "id"] = [...this.form().matchAll(PLACEHOLDER)].at(-1) ?? [];
    return [
      ["ResourceName", goString(this.address)],
      ["ImportState", "true"],
      ["ImportStateIdFunc", idFunction.join("\n\t\t\t\t")],
      ["ImportStateVerify", "true"],
      ["ImportStateVerifyIdentifierAttribute", goString(lookup(fields, "id") ? "id" : key)],
      ["ImportStateVerifyIgnore", `[]string{${others.map(goString).join(", ")}}`],
    ];
  }

  private lookingUp(): GoStep {
    const pairs = this.violation.facts?.lookup ?? [];
    const place = writeTraversal(this.violation.path ?? []);
    const isSame = `try(jsonencode(self.${place}), "") == jsonencode(${this.address}.${place})`;
    const condition = writeCondition(
      "postcondition",
      isSame,
      `The data source has another ${place} than the resource.`,
    );
    return [
      config(
        this.written([this.fuzzed]),
        writeLookup(this.address, pairs, ["", ...writeBlock("lifecycle", condition)]),
      ),
    ];
  }

  private changedElsewhere(): GoStep[] {
    const earlier = findResource(this.scenario.steps[this.violation.step - 1], FUZZED) ?? this.fuzzed;
    const forgetting = writeBlock("removed", [
      `from = ${this.type}.${OTHER}`,
      ...writeBlock("lifecycle", ["destroy = false"]),
    ]);
    return [
      [config(this.written([earlier, this.other()]), this.importBlock()), ...this.expecting("Update")],
      [config(this.written([earlier]), forgetting)],
    ];
  }

  private destroyedElsewhere(): GoStep[] {
    const other = { ...this.other(), ignore: "all" as const };
    return [
      [config(this.written([this.fuzzed, other]), this.importBlock())],
      [config(this.written([this.fuzzed])), ...this.expecting("Create")],
      [config(this.written([this.fuzzed]))],
    ];
  }

  /** A test has one state, so a second resource that imports the object stands for the other copy. */
  private other(): Resource {
    return { ...this.fuzzed, name: OTHER };
  }

  private importBlock(): string[] {
    const parts = this.form()
      .split(PLACEHOLDER)
      .flatMap((text, at) => (at % 2 === 1 ? `${this.address}.${text}` : text ? quote(text) : []));
    return writeBlock(
      "import",
      writeArguments([
        ["to", `${this.type}.${OTHER}`],
        ["id", `join("", [${parts.join(", ")}])`],
      ]),
    );
  }

  private expecting(action: "Create" | "Update"): GoStep {
    const check = `plancheck.ExpectResourceAction(${goString(this.address)}, plancheck.ResourceAction${action})`;
    return [
      ["ExpectNonEmptyPlan", "true"],
      ["ConfigPlanChecks", `resource.ConfigPlanChecks{PostApplyPostRefresh: []plancheck.PlanCheck{${check}}}`],
    ];
  }

  /** The last step's configuration, with these in place of the fuzzed resource. */
  private written(versions: readonly Resource[]): readonly string[] {
    const steps = this.scenario.steps.slice(0, this.violation.step + 1);
    const all = [...(steps.at(-1)?.resources ?? []).filter(({ name }) => name !== FUZZED), ...versions];
    const resources = uniqueBy(all, ({ name }) => name).map((one) => ({ ...one, config: settled(one.config) }));
    const longer: ResourceScenario = { ...this.scenario, steps: [...steps, { mode: "normal", resources }] };
    return writeStep(longer, steps.length, "", SUFFIX)[0].lines;
  }

  private form(): string {
    return (
      this.violation.facts?.importForm ?? this.refuse("a test can reach an object from elsewhere only by importing it")
    );
  }

  private refuse(reason: string): never {
    throw new InputError(
      `no acceptance test can be written for ${this.id}: ${reason}. Use \`planfuzz replay\` on its file`,
    );
  }
}

/** A raw string can't hold a backquote. HCL has one only inside a string, where it can be written by its code. */
function config(...blocks: readonly (readonly string[])[]): GoStep[number] {
  const text = `\`\n${paragraphs(blocks).join("\n").replaceAll("`", "\\u0060")}\n\``;
  return ["Config", text.includes(SUFFIX) ? `strings.ReplaceAll(${text}, "${SUFFIX}", suffix)` : text];
}

function goString(text: string): string {
  return JSON.stringify(text).replaceAll("\uFEFF", "\\ufeff");
}
