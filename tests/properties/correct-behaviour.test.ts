import { beforeAll, describe, expect, it } from "vitest";
import { listOf, mapOf, object, schema, sensitive, story, toset, unknown } from "../builders.js";
import { broken, judged, TERRAFORM, TOFU } from "../engines.js";

const thing = schema({
  name: "string",
  zone: { type: "string", forcesReplace: true },
  arn: { type: "string", presence: "computed", behaviour: "recomputed" },
  tags: mapOf("string"),
  labels: { type: mapOf("string"), presence: "optional-computed" },
  boot: { type: object({ size: "string" }), presence: "optional-computed" },
  ports: listOf("string"),
  members: { kind: "set", element: "string" },
  disks: { type: listOf(object({ size: "string" })), syntax: "nested" },
  any: "dynamic",
});

/** Two steps that ignore the same. */
const change = (before, after, ignore, second = {}) =>
  story(thing, { config: before, ignore }, { config: after, ignore, ...second });

const drift = (values) => ({ events: [{ kind: "drift", values }] });

const CASES = {
  "a replacement takes configured values that are ignored": change({ name: "a", zone: "a" }, { name: "b", zone: "b" }, [
    ["name"],
  ]),
  "a tainted object does so under `all`": change({ name: "a" }, { name: "b" }, "all", { events: [{ kind: "taint" }] }),
  "an object that vanished is created again": change({ name: "a" }, { name: "b" }, "all", {
    events: [{ kind: "vanish" }],
  }),
  "drift at an ignored path is kept": change({ name: "a" }, { name: "a" }, [["name"]], drift({ name: "b" })),
  "drift goes unseen without a refresh": change({ name: "a" }, { name: "a" }, undefined, {
    ...drift({ name: "b" }),
    mode: "no-refresh",
  }),
  "a null map turns into an empty one": change({}, { tags: { k: "a" } }, [["tags", { key: "k" }]]),
  "a computed map that is unset keeps only its ignored key": change({ labels: { k: "a", m: "a" } }, {}, [
    ["labels", { key: "k" }],
  ]),
  "an index that is out of range does nothing": change({ ports: [] }, { ports: ["a"] }, [["ports", 0]]),
  "one key of an unknown map is diffed": change({ tags: { k: "a" } }, { tags: unknown({ k: "b" }) }, [
    ["tags", { key: "k" }],
  ]),
  "an attribute of an unknown object is diffed": change({ disks: [{}] }, { disks: [unknown({})] }, [
    ["disks", 0, "size"],
  ]),
  "an unknown object without attributes is planned as known": story(
    schema({ marks: { type: listOf(object({})), syntax: "nested" } }),
    { config: { marks: [{}] } },
    { config: { marks: [unknown({})] } },
  ),
  "a set in a dynamic attribute has no index to ignore": change({ any: toset(["a"]) }, { any: toset(["b"]) }, [
    ["any", 0],
  ]),
  "an ignored computed attribute is still planned": change({ name: "a" }, { name: "b" }, [["arn"]]),
  "a computed attribute keeps a value that is no longer set as sensitive": story(
    thing,
    { config: { labels: sensitive({ k: "canary-12345" }) } },
    { config: {} },
    { config: {}, replace: true },
  ),
  "sensitivity alone is an update": change({ name: "a" }, { name: sensitive("a") }),
  "a set stays sensitive when a plain twin joins its sensitive element": change(
    { members: [sensitive("a")] },
    { members: ["a", sensitive("a")] },
  ),
  "an unset computed object loses the sensitivity of an ignored part": change({ boot: { size: sensitive("a") } }, {}, [
    ["boot", "size"],
  ]),
  "an ignored index led into a set before a move": change({ any: toset(["a"]) }, { any: [true] }, [["any", 0]], {
    renamed: true,
  }),
  "an ignored index leads into a set that turns sensitive": change(
    { any: toset(["a"]) },
    { any: toset([sensitive("a")]) },
    [["any", 0]],
  ),
  "an ignored index leads into a set that is imported": story(schema({ any: "dynamic" }), {
    config: { any: ["a"] },
    ignore: [["any", 0]],
    events: [{ kind: "plant", as: "imported", values: { any: toset(["a", ""]) } }],
  }),
  "a secret is also a key": story(schema({ tags: mapOf("string") }), {
    config: { tags: { "user-0001": sensitive("user-0001") } },
  }),
  "an update is skipped when its unknown turns out the same": change({ name: "a" }, { name: unknown("a") }),
  "a planned set shrinks": change({}, { members: ["a", unknown("a")] }),
  "a failed update stays undone": change({ name: "a" }, { name: "b" }, undefined, { events: [{ kind: "fail" }] }),
  "a deposed object is destroyed beside a replacement": change({ zone: "a" }, { zone: "b" }, undefined, {
    createBeforeDestroy: true,
    events: [{ kind: "plant", as: "deposed", values: {} }],
  }),
  "a destroy leaves nothing": change({ name: "a" }, { name: "a" }, "all", { mode: "destroy" }),
};

describe.each([TOFU, TERRAFORM])("on %s nothing is raised when", (engine) => {
  let verdicts = [];
  beforeAll(async () => {
    verdicts = await judged(engine, ...Object.values(CASES));
  });

  it.each(Object.keys(CASES).map((name, index) => [name, index]))("%s", (_, index) => {
    // Both engines destroy a tainted object without its private data, which ships as a defect of its own.
    const violations = verdicts[index].violations.filter(
      ({ circumstances }) => !circumstances?.includes("the object is tainted"),
    );
    expect(broken({ ...verdicts[index], violations })).toEqual([]);
    expect(verdicts[index].unspecified).toHaveLength(verdicts[index].scenario.steps.length);
  });
});
