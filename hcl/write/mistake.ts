import { typeName } from "../../model/scenario/address.js";
import type { MistakeKind } from "../../model/scenario/scenario.js";
import { UPSTREAM } from "../../model/scenario/schemas.js";
import { writeBlock, writeCondition } from "../syntax.js";
import { writeMoved } from "./refactoring.js";
import type { Scope } from "./scope.js";

/** What mistakes are written with: a type that has only an `id`, and names that no other case has. */
interface Words {
  readonly type: string;
  own(name: string): string;
  resource(label: string, ...lines: string[]): string[];
}

const lifecycle = (...lines: string[]): string[] => writeBlock("lifecycle", lines);
const condition = (kind: string, test: string): string[] =>
  lifecycle(...writeCondition(kind, test, "This never holds."));
const imported = (to: string): string[] => writeBlock("import", [`to = ${to}`, 'id = "a"']);

/** The page of each block or meta-argument says that the engine refuses these when it plans. */
const BLOCKS: Readonly<Record<MistakeKind, (words: Words) => string[][]>> = {
  "undeclared-resource": ({ type, resource }) => [resource("wrong", `count = length(${type}.absent)`)],
  "undeclared-dependency": ({ type, resource }) => [resource("wrong", `depends_on = [${type}.absent]`)],
  "undeclared-argument": ({ resource }) => [resource("wrong", "absent = 1")],
  "duplicate-resource": ({ resource }) => [resource("wrong"), resource("wrong")],
  cycle: ({ type, resource }) => [
    resource("wrong", `depends_on = [${type}.other]`),
    resource("other", `depends_on = [${type}.wrong]`),
  ],
  "count-and-for-each": ({ resource }) => [resource("wrong", "count    = 1", 'for_each = toset(["k"])')],
  "negative-count": ({ resource }) => [resource("wrong", "count = -1")],
  "unknown-count": ({ type, resource }) => [resource("other"), resource("wrong", `count = length(${type}.other.id)`)],
  "unknown-for-each": ({ type, resource }) => [
    resource("other"),
    resource("wrong", `for_each = toset([${type}.other.id])`),
  ],
  "sensitive-for-each": ({ resource }) => [resource("wrong", 'for_each = sensitive(toset(["k"]))')],
  "ignored-undeclared-attribute": ({ resource }) => [resource("wrong", ...lifecycle("ignore_changes = [absent]"))],
  "triggered-by-local": ({ own, resource }) => [
    writeBlock("locals", [`${own("plain")} = 1`]),
    resource("wrong", ...lifecycle(`replace_triggered_by = [local.${own("plain")}]`)),
  ],
  "failed-precondition": ({ resource }) => [resource("wrong", ...condition("precondition", 'path.module == ""'))],
  "failed-postcondition": ({ resource }) => [resource("wrong", ...condition("postcondition", 'path.module == ""'))],
  "moved-from-declared": ({ type, resource }) => [
    resource("wrong"),
    resource("other"),
    writeMoved(`${type}.wrong`, `${type}.other`),
  ],
  "moved-in-a-circle": ({ type }) => [
    writeMoved(`${type}.wrong`, `${type}.other`),
    writeMoved(`${type}.other`, `${type}.wrong`),
  ],
  "imported-to-undeclared-resource": ({ type }) => [imported(`${type}.absent`)],
  "imported-to-undeclared-module": ({ type, own }) => [imported(`module.${own("absent")}.${type}.absent`)],
  "default-of-another-type": ({ own }) => [
    writeBlock(`variable "${own("wrong")}"`, ["type    = list(number)", 'default = ["a"]']),
  ],
  "null-default-of-non-nullable": ({ own }) => [
    writeBlock(`variable "${own("wrong")}"`, ["nullable = false", "default  = null"]),
  ],
  "failed-validation": ({ own }) => [
    writeBlock(`variable "${own("wrong")}"`, [
      "default = 1",
      ...writeCondition("validation", `var.${own("wrong")} > 1`),
    ]),
  ],
  "failed-output-precondition": ({ own }) => [
    writeBlock(`output "${own("wrong")}"`, ["value = 1", ...writeCondition("precondition", 'path.module == ""')]),
  ],
};

/** The step's mistake, if it is in this module. An `import` block can only be in the root. */
export function writeMistake(scope: Scope): string[][] {
  const { mistake } = scope.step;
  if (!mistake || !(mistake.kind.startsWith("imported") ? scope.isRoot : scope.declares(scope.named(mistake.beside))))
    return [];
  const type = typeName(scope.scenario, UPSTREAM, scope.prefix);
  const resource = (label: string, ...lines: string[]): string[] => writeBlock(`resource "${type}" "${label}"`, lines);
  return BLOCKS[mistake.kind]({ type, resource, own: (name) => scope.own(name) });
}
