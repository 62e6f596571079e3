import { expect, it } from "vitest";
import { progressIn } from "../../engine/parse/output.js";
import { actionsInvoked } from "../../properties/actions-invoked.js";

const created = (name) => `t.${name}: Creating...\nt.${name}: Creation complete after 0s\n`;
const HALVES = { "(": "t.b: Creating...\n", ")": "t.b: Creation complete after 0s\n" };
const invoked = (name) =>
  ["started", "complete"].map((word) => `Action ${word}: action.p.${name} (triggered by t.b)\n`).join("");

/** `t.c` depends on `t.b`, which depends on `t.a` and has one action before its create and two after. */
function codesOf(...printed) {
  const changes = ["t.a", "t.b", "t.c"].map((address) => ({
    address,
    resource: address,
    printedAddress: address,
    action: "create",
  }));
  const invocations = Object.entries({ x: "before", y: "after", z: "after" }).map(([name, when]) => ({
    invoked: `action.p.${name}`,
    printedAddress: "t.b",
    when,
    action: "create",
  }));
  const declared = { structure: { dependencies: { "t.c": ["t.b"], "t.b": ["t.a"] } } };
  const apply = progressIn(
    printed.map((name) => HALVES[name] ?? ("abc".includes(name) ? created : invoked)(name)).join(""),
  );
  const breaches = actionsInvoked.check({ plan: { changes, invocations }, apply, declared }, { isExempt: () => false });
  return breaches.map(({ code }) => code);
}

it.each([
  ["axbyzc", []],
  ["a(xyz)c", []],
  ["axbyc", ["not-as-planned"]],
  ["axbzyc", ["not-as-planned"]],
  ["axbyzzc", ["not-as-planned"]],
  ["abxyzc", ["wrong-side"]],
  ["axybzc", ["wrong-side"]],
  ["xabyzc", ["overtaken"]],
  ["axbycz", ["overtaken"]],
])("judges an apply in the order %s", (order, codes) => {
  expect(codesOf(...order)).toEqual(codes);
});
