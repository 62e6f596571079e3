import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { paragraphs } from "../../hcl/syntax.js";
import { FUZZED } from "../../hints/hint.js";
import type { Violation } from "../../model/findings/violation.js";
import type { ResourceScenario } from "../../model/scenario/scenario.js";
import { schemaOf } from "../../model/scenario/schemas.js";
import type { Schema } from "../../model/values/schema.js";
import type { Dictionary } from "../../support/records.js";
import { type GoStep, GoSteps } from "./go-steps.js";

const TESTING = "github.com/hashicorp/terraform-plugin-testing";

/** Its `helper/resource` defines the same flags as the other's, so a package that has both panics. */
const SDK = "github.com/hashicorp/terraform-plugin-sdk/v2";

/** An acceptance test for the package in `folder`, which fails by a violation. */
export function writeGoTest(
  id: string,
  scenario: ResourceScenario,
  violation: Violation,
  schemas: Dictionary<Schema>,
  folder: string,
): string {
  const type = schemaOf(scenario, FUZZED).real ?? "";
  const words = [type.replace(/^[^_]*_/, ""), ...(violation.path ?? []).slice(0, 1), violation.code];
  const title = words
    .map((word) => String(word).replace(/(?:^|[\W_]+)(\w?)/g, (_, first) => first.toUpperCase()))
    .join("_");
  const { name, settings, usesSdk } = conventionsIn(folder, type);
  const steps = new GoSteps(id, scenario, violation, schemas).all().map((step) => (usesSdk ? forSdk(step) : step));
  const body = steps.flatMap((step) => ["\t\t\t{", ...goFields(step, 4), "\t\t\t},"]);
  const uses = (text: string): boolean => steps.flat().some(([, code]) => code.replace(/`[^`]*`/g, "").includes(text));
  const standard = [...(uses("strings.") ? ["strings"] : []), "testing"];
  const packages = ["helper/acctest", "helper/resource", "plancheck", "terraform"].filter(
    (path) => path === "helper/resource" || uses(path === "helper/acctest" ? "suffix" : `${path}.`),
  );
  const lines = paragraphs([
    [`package ${name}`],
    [
      "import (",
      ...standard.map((path) => `\t"${path}"`),
      "",
      ...packages.map((path) => `\t"${usesSdk ? SDK : TESTING}/${path}"`),
      ")",
    ],
    [
      `// Written by planfuzz for ${id}: ${violation.symptom.replace(/\s+/g, " ")}.`,
      `func TestAcc${title}_${id.slice(-8)}(t *testing.T) {`,
      ...(uses("suffix") ? ['\tsuffix := "pf" + acctest.RandString(8)'] : []),
      "\tresource.Test(t, resource.TestCase{",
      ...goFields(settings, 2),
      "",
      "\t\tSteps: []resource.TestStep{",
      ...body,
      "\t\t},",
      "\t})",
      "}",
    ],
  ]);
  return `${lines.join("\n")}\n`;
}

/** An empty line between them keeps gofmt from aligning them. */
function goFields(fields: GoStep, depth: number): string[] {
  return paragraphs(fields.map(([name, code]) => [`${"\t".repeat(depth)}${name}: ${code},`]));
}

/** How the folder's own tests start the provider. Without any, the names are those of HashiCorp's scaffolding. */
function conventionsIn(
  folder: string,
  type: string,
): {
  readonly name: string;
  readonly settings: GoStep;
  readonly usesSdk: boolean;
} {
  const files = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith("_test.go")) : [];
  const texts = files.sort().map((name) => readFileSync(join(folder, name), "utf8"));
  const factories = /^\s*((?:ProtoV[56])?ProviderFactories|Providers):\s*(\S.*),\s*$/m;
  // The file that declares the type most often is the one with its own tests.
  const uses = (text: string): number => text.split(`resource "${type}"`).length - 1;
  const [model] = texts.filter((text) => factories.test(text)).sort((a, b) => uses(b) - uses(a));
  const destroyed = model && uses(model) > 0 ? /^\s*CheckDestroy:\s*(\w+(?:\(t\))?),\s*$/m.exec(model)?.[1] : undefined;
  const [, field = "ProtoV6ProviderFactories", code = "testAccProtoV6ProviderFactories"] =
    factories.exec(model ?? "") ?? [];
  const preCheck = /^\s*PreCheck:\s*(func\(\) \{ \w+\(t\) \}),\s*$/m.exec(model ?? "")?.[1];
  return {
    usesSdk: texts.some((text) => text.includes(`"${SDK}/helper/resource"`)),
    name: /^\uFEFF?package (\w+)/m.exec(model ?? texts[0] ?? "")?.[1] ?? "provider",
    settings: [
      ...(preCheck ? [["PreCheck", preCheck] as const] : []),
      [field, code],
      ...(destroyed && destroyed !== "nil" ? [["CheckDestroy", destroyed] as const] : []),
    ],
  };
}

/** Without the fields that SDKv2 lacks. It goes by `id`, and `ExpectNonEmptyPlan` fails on an empty plan by itself. */
function forSdk(step: GoStep): GoStep {
  return step.filter(([name]) => !["ImportStateVerifyIdentifierAttribute", "ConfigPlanChecks"].includes(name));
}
