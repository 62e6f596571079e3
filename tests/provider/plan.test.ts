import { expect, it } from "vitest";
import { writeValue } from "../../hcl/write/value.js";
import type { Field, ObjectType } from "../../model/values/type.js";
import { mappingOf, nullOf, stringOf, type Value } from "../../model/values/value.js";
import { planChange } from "../../provider/plan.js";
import { lookup, mapValues } from "../../support/records.js";
import { schema, unknown, valueFor } from "../builders.js";

type Texts = Record<string, string>;

/** Plans an object of two strings, `name` and `extra`, from the proposal that the engine would make. */
function plan(
  extra: Omit<Field, "type">,
  prior: Texts | null,
  config: Texts,
): { value: string; replacePaths: unknown } {
  const type: ObjectType = {
    kind: "object",
    fields: { name: { type: "string" }, extra: { type: "string", ...extra } },
  };
  const object = (texts: Texts): Value =>
    mappingOf(
      type,
      mapValues(type.fields, (_, name) => {
        const text = lookup(texts, name);
        return text === undefined ? nullOf("string") : stringOf(text);
      }),
    );
  const kept = extra.presence && prior?.extra ? { extra: prior.extra } : undefined;
  const input = {
    prior: prior ? object(prior) : nullOf(type),
    config: object(config),
    proposed: object({ ...kept, ...config }),
  };
  const { value, replacePaths } = planChange({ type }, input);
  return { value: writeValue(value), replacePaths };
}

const PRIOR = { name: "a", extra: "x" };
const UNKNOWN = "(known after apply)";

it.each<[string, Omit<Field, "type">, Texts | null, Texts, string]>([
  ["leaves a computed value unknown on create", { presence: "computed" }, null, { name: "a" }, UNKNOWN],
  ["keeps a computed value on update", { presence: "computed" }, PRIOR, { name: "b" }, '"x"'],
  ["recomputes on a change", { presence: "computed", behaviour: "recomputed" }, PRIOR, { name: "b" }, UNKNOWN],
  ["recomputes nothing without one", { presence: "computed", behaviour: "recomputed" }, PRIOR, { name: "a" }, '"x"'],
  [
    "recomputes what derives from a change",
    { presence: "computed", derivedFrom: "name" },
    PRIOR,
    { name: "b" },
    UNKNOWN,
  ],
  ["fills in a default", { presence: "optional-computed", behaviour: "defaulted" }, PRIOR, { name: "a" }, '"default"'],
  ["keeps the prior case", { behaviour: "case-insensitive" }, PRIOR, { name: "a", extra: "X" }, '"x"'],
  ["plans a write-only value as null", { writeOnly: true }, null, PRIOR, "null"],
])("%s", (_, extra, prior, config, planned) => {
  expect(plan(extra, prior, config)).toEqual({
    value: `{ name = "${config.name}", extra = ${planned} }`,
    replacePaths: [],
  });
});

it("demands replacement only when the forcing field of an existing object changes", () => {
  expect(plan({ forcesReplace: true }, PRIOR, { ...PRIOR, extra: "y" }).replacePaths).toEqual([["extra"]]);
  expect(plan({ forcesReplace: true }, PRIOR, { ...PRIOR, name: "b" }).replacePaths).toEqual([]);
  expect(plan({ forcesReplace: true }, null, PRIOR).replacePaths).toEqual([]);
});

it("names the prior attribute that forces replacement below blocks that are unknown", () => {
  const disk = { kind: "object", fields: { size: { type: "string", forcesReplace: true }, name: { type: "string" } } };
  const thing = schema({ disks: { type: { kind: "list", element: disk }, syntax: "block" } });
  const [prior, config] = [[{ size: "a" }], unknown([{ size: "a" }])].map((disks) => valueFor(thing.type, { disks }));
  expect(planChange(thing, { prior, config, proposed: config }).replacePaths).toEqual([["disks", 0, "size"]]);
});
