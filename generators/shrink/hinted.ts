import { editValues, type Pass, resourcesOf, valuesOf } from "../../model/scenario/edit.js";
import { unlessEmpty } from "../../model/scenario/edits.js";
import { childExpressions, type Expression, rewriteAt, settled } from "../../model/scenario/expression.js";
import { atEachSite } from "./values.js";

// Passes for a real provider's attributes and a module's variables, whose types are not ours to change.

export const dropSequels: Pass = ({ sequels = [] }) =>
  [sequels, ...sequels.map((sequel) => [sequel])].map((dropped) => (scenario) => ({
    ...scenario,
    sequels: unlessEmpty(scenario.sequels?.filter((sequel) => !dropped.includes(sequel))),
  }));

/** Gives a top-level field one of its values in every step, and leaves it unknown where it was. */
export const holdStill: Pass = (scenario) =>
  resourcesOf(scenario).flatMap(({ name }) =>
    valuesOf(scenario, name).flatMap(({ values }) =>
      childExpressions(values).map(([key, value]) =>
        editValues(name, (config) => {
          if (config.kind !== "mapping") return config;
          const still = { ...config, entries: { [key]: value, ...config.entries } };
          return rewriteAt(still, [key], ({ unknown }) => ({ ...settled(value), unknown }));
        }),
      ),
    ),
  );

/** Puts an ordinary value in place of an empty, zero or negative one, to see whether that matters. */
export const leaveBoundaries: Pass = atEachSite(({ expression, type }) => {
  const { kind } = expression;
  if (kind === "string" && expression.value === "") return [(part) => ({ ...part, kind, value: "a" })];
  if (kind === "number") return ["1", "2", "8"].map((value) => (part) => ({ ...part, kind, value }));
  const hasStrings = typeof type !== "string" && "element" in type && type.element === "string";
  if (!hasStrings || childExpressions(expression).length > 0) return [];
  const element: Expression = { kind: "string", value: "a" };
  if (kind === "mapping") return [({ unknown, sensitive }) => ({ unknown, sensitive, kind, entries: { k: element } })];
  return kind === "sequence" ? [({ unknown, sensitive }) => ({ unknown, sensitive, kind, items: [element] })] : [];
});
