import { expect, it } from "vitest";
import { verdictOn } from "../../targets/provider/verdict.js";
import { schema, story } from "../builders.js";

function reasonFor(message, config) {
  const failure = {
    phase: "apply",
    kind: "refusal",
    codes: ["passed-on"],
    summary: "pq",
    detail: `Error: ${message}\n`,
  };
  const before = { objects: [], outputs: {}, remote: new Map() };
  const step = { index: 0, mode: "normal", ignores: {}, before, calls: [], failures: [failure], printed: "" };
  const scenario = story(schema({ owner: "string" }), { config });
  return verdictOn({ schemas: {}, steps: [step] }, scenario, false).rejection.summary;
}

it("counts a server's refusals together where they differ only in names and values", () => {
  const reasons = [
    reasonFor('pq: role "ann" does not exist at 12', { owner: "ann" }),
    reasonFor("pq: role bob does not exist at 7", { owner: "bob" }),
    reasonFor("pq: role a b-c does not exist at 7", { owner: "a b-c" }),
  ];
  expect(new Set(reasons)).toEqual(new Set(["pq: role … does not exist at …"]));
});

it("counts them apart where they differ after the colon", () => {
  expect(reasonFor("pq: permission denied", {})).not.toBe(reasonFor("pq: no such database", {}));
});

it("takes the reason from the last line of an error that has several", () => {
  const message = "request failed.\n\nURL: PUT /a\n\n* no such team\n\n  with a_thing.alpha,\n  on main.tf line 1";
  expect(reasonFor(message, {})).toBe("request failed. * no such team");
});
