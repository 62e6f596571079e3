import { describe, expect, it } from "vitest";
import { listOf, object, ref, resource, schema, story, written } from "../builders.js";
import { broken, judged, TERRAFORM, TOFU } from "../engines.js";
import { editingState, misreading } from "./faulty-engine.js";

const thing = (name, options = {}, config = { name: "x" }) => resource(name, config, { type: "thing", ...options });
const step = (resources, more) => ({ mode: "normal", resources, ...more });
const graph = (...steps) => ({ kind: "synthetic", schemas: { thing: schema({ name: "string" }) }, steps });
const identified = (scenario) => ({ ...scenario, schemas: { thing: { ...scenario.schemas.thing, identified: true } } });
const inM = (call, name = "m") =>
  step([thing("a", { module: [name] }), thing("b", { module: [name] }, { name: ref("a") })], {
    calls: { [name]: call },
  });
const importing = (by, options) =>
  step([thing("a", options)], {
    events: [{ kind: "plant", resource: "a", as: "imported", by, values: written({ name: "x" }) }],
  });
const doubled = { repeat: "count", doubled: true };

const MOVES = {
  "a whole module": graph(inM(doubled), inM(doubled, "m_moved")),
  "a module's instance": graph(inM({}), inM({ repeat: "for_each", formerKey: null })),
  "an instance": graph(step([thing("a", { repeat: 2 })]), step([thing("a", { repeat: ["k"], formerKey: 1 })])),
  "an object across types": graph(step([thing("a")]), step([thing("a", { retyped: true })])),
};
const aliased = graph(inM({ aliased: true }), step([thing("c", { aliased: true })]));
const ELSE = [
  aliased,
  graph(importing("for_each", { repeat: ["k", "m"] })),
  graph(
    step([thing("a", { checked: "scoped" }), thing("b", { checked: "failing", leased: true }, { name: ref("a") })]),
  ),
  graph(
    ...["x", "y"].map((name) =>
      step([
        thing("a", { repeat: 2 }, { name }),
        thing("b", { repeat: 1, replaceTriggeredBy: { resource: "a", instance: "own" } }),
      ]),
    ),
  ),
];

describe.each([
  [
    TOFU,
    graph(
      step([thing("a", { enabled: true })]),
      step([thing("a", { enabled: false })]),
      inM({ repeat: "enabled", empty: true }),
    ),
  ],
  [TERRAFORM, identified(graph(importing("identity"), step([thing("a", {}, { name: "y" })])))],
])("%s", (engine, itsOwn) => {
  it("plans each form as the oracle expects", async () => {
    const results = await judged(engine, ...Object.values(MOVES), ...ELSE, itsOwn);
    // This release of OpenTofu names the wrong source of a move across types: protocol-kept-a4c702c3.
    expect(results.flatMap(broken)).toEqual(engine === TOFU ? ["protocol-kept"] : []);
    expect(results.every(({ applied }) => applied.includes("matches-oracle"))).toBe(true);
  });
});

it.each(Object.entries(MOVES))("catches an engine that does not move %s", async (_, scenario) => {
  const [result] = await judged(await misreading("/^moved/,/^\\}/d"), scenario);
  expect(broken(result)).toContain("matches-oracle");
});

it("catches an engine that does not pass a provider on", async () => {
  const [{ violations }] = await judged(await misreading("/providers = /d"), aliased);
  expect(violations[0].symptom).toBe("an object is recorded with another provider configuration");
});

it("catches an engine that loses an object's identity", async () => {
  const [{ violations }] = await judged(
    await editingState('s/"identity"/"unheeded"/', TERRAFORM),
    identified(graph(step([thing("a")]))),
  );
  expect(violations[0].symptom).toBe("an object's identity is not given back for a read");
});

it.each([TOFU, TERRAFORM])("lets a legacy provider keep blocks that are no longer configured on %s", async (engine) => {
  const disks = { type: listOf(object({ size: "string" })), syntax: "block", presence: "optional-computed" };
  const steps = [{}, { disks: [{ size: "big" }] }, {}].map((config) => ({ config }));
  const [result] = await judged(engine, story(schema({ disks }, { legacySdk: true, protocol5: true }), ...steps));
  expect(broken(result)).toEqual([]);
  expect(result.unspecified).toEqual([[], [], []]);
});
