import { expect, it } from "vitest";
import { loadHints } from "../../hints/load.js";
import { withErrorsOnValidInput } from "../../targets/provider/valid-input.js";
import { resource, schema } from "../builders.js";

const record = schema({ name: "string", zone: "string" });

/** What is made of a case on a server that has one zone, and meets an object's name with `refuse`. */
async function verdictOn(names, refuse) {
  const resources = Object.entries(names).map(([label, name]) => ({
    ...resource("alpha", { name, zone: "example.com." }),
    name: label,
  }));
  const schemas = { alpha: { ...record, real: "dns_record" } };
  const scenario = { kind: "provider", provider: "acme/dns", schemas, steps: [{ mode: "normal", resources }] };
  const judge = async (scenarios) =>
    scenarios.map((one) => {
      const all = one.steps[0].resources;
      const { name, zone } = all[0].config.entries;
      const code = zone.value === "example.com." ? refuse(name.value, all.length) : "no-zone";
      const rejection = code && { phase: "apply", kind: "refusal", summary: code, detail: code, codes: [code] };
      return { scenario: one, rejection, violations: [], applied: [], outputs: [""] };
    });
  const hints = await loadHints(undefined, { provider: "acme/dns", schemas: { dns_record: record } });
  const [{ rejection, violations }] = await withErrorsOnValidInput(await judge([scenario]), hints, judge);
  return rejection ? "rejected" : violations.map(({ code, path = [] }) => [code, ...path].join(" "))[0];
}

it("blames the attribute whose plainer value works, though another needs its odd form", async () => {
  expect(await verdictOn({ alpha: "a-b" }, (name) => name.includes("-") && "malformed-request")).toBe("odd-value name");
});

it("leaves a rejection where no plainer value works, or the error is a refusal", async () => {
  expect(await verdictOn({ alpha: "a-b" }, () => "malformed-request")).toBe("rejected");
  expect(await verdictOn({ alpha: "a-b" }, (name) => name.includes("-") && "validation")).toBe("rejected");
});

it("blames siblings for a race only if the object works alone", async () => {
  const names = { alpha: "a-b", beta: "c" };
  expect(await verdictOn(names, (_, count) => count > 1 && "race")).toBe("siblings");
  expect(await verdictOn(names, () => "race")).toBe("rejected");
});
