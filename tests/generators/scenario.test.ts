import { describe, expect, it } from "vitest";
import { flawOf, selectFeatures } from "../../features/features.js";
import { generateCase } from "../../generators/synthetic/scenario.js";
import { sitesOf } from "../../model/scenario/expression.js";
import { traitsOf } from "../../targets/pick.js";
import { schema, story, toset } from "../builders.js";
import { judged, TOFU } from "../engines.js";

const featuresOn = (version, names = ["all"]) => selectFeatures(names, { product: "terraform", version });
const sample = (count, features) => Array.from({ length: count }, (_, n) => generateCase("laws", n, features)).flat();
const traitsIn = (scenarios) => new Set(scenarios.flatMap(traitsOf));

const everything = featuresOn("1.15.5");
const scenarios = sample(1200, everything);

describe("generated scenarios", () => {
  it("depend on the seed and the case number alone", () => {
    expect(generateCase("laws", 70, everything)).toEqual([scenarios[70]]);
    expect(generateCase("other", 70, everything)).not.toEqual([scenarios[70]]);
  });

  it("have no flaw", () => {
    expect(scenarios.flat().map(flawOf).filter(Boolean)).toEqual([]);
  });

  it("reach across the language and the protocol", () => {
    expect([...traitsIn(scenarios)]).toEqual(
      expect.arrayContaining([
        ...["number", "bool", "list", "set", "map", "tuple", "dynamic", "block", "group-block", "nested-attribute"],
        ...["required", "computed", "optional-computed", "sensitive-attribute", "write-only", "forces-replace"],
        ...["unknown", "untyped-unknown", "refined-unknown", "null-element", "type-change", "sensitive-call"],
        ...["odd-key", "odd-number", "odd-string", "json-string", "dynamic-block", "count", "for-each", "output"],
        ...["ignore-all", "ignore-inside", "ignore-several", "ignore-changing", "ignore-respelled", "data-source"],
        ...["element-reference", "module-reference", "create-before-destroy", "replace-triggered-by", "moved"],
        ...["drift", "vanish", "taint", "fail", "deposed-object", "imported-object", "outdated-object"],
        ...["replace-option", "legacy-sdk", "protocol-5", "planning-hook", "side-effect", "defaulted", "recomputed"],
        ...["child-module", "nested-module", "module-count", "module-for-each", "empty-module", "local", "twin"],
        ...["depends-on", "module-depends-on", "repeat-changing", "moved-to-module", "prevent-destroy"],
        ...["removed-block", "targeted", "mistake", "several-module-instances", "provider-alias", "check"],
        ...["moved-instance", "moved-module", "moved-across-types", "identity", "ephemeral-resource", "computed-block"],
      ]),
    );
  });

  it("use every plan mode", () => {
    const modes = Array.from({ length: 120 }, (_, n) => generateCase("laws", n * 100, everything)[0].steps).flat();
    expect(new Set(modes.map(({ mode }) => mode))).toEqual(
      new Set(["normal", "no-refresh", "refresh-only", "destroy", "targeted", "generating"]),
    );
  });

  it("keep the provider contract unless asked not to", () => {
    expect(traitsIn(scenarios)).not.toContain("contests-field");
    expect(traitsIn(sample(100, featuresOn("1.15.5", ["contested-fields"])))).toContain("contests-field");
  });

  it("are one resource over two steps with the core features", () => {
    const shapes = sample(300, featuresOn("1.15.5", ["core"])).map(({ steps }) => steps.map((s) => s.resources.length));
    expect(new Set(shapes.map(String))).toEqual(new Set(["1,1"]));
  });

  it("are all graphs where only features of graphs are asked for", () => {
    const traits = traitsIn(sample(50, featuresOn("1.15.5", ["depends-on"])));
    expect([...traits].sort()).toEqual(expect.arrayContaining(["depends-on", "several-resources"]));
    expect(["ignore", "child-module", "excluding"].filter((trait) => traits.has(trait))).toEqual([]);
  });

  it("leave out what an old engine lacks", () => {
    const old = traitsIn(sample(300, featuresOn("0.13.7")));
    expect(["nested-attribute", "sensitive-call", "moved", "write-only"].filter((trait) => old.has(trait))).toEqual([]);
  });

  it("are accepted by a real engine, and so is every null that they convert", async () => {
    const converts = ({ steps }) =>
      steps
        .flatMap(({ resources }) => resources.flatMap(({ config }) => sitesOf("dynamic", config)))
        .some(({ expression }) => expression.convert && expression.items?.some(({ kind }) => kind === "null"));
    const withNulls = scenarios.filter(converts);
    expect(withNulls).not.toEqual([]);
    const verdicts = await judged(TOFU, ...scenarios.slice(0, 100), ...withNulls);
    expect(verdicts.flatMap(({ rejection }) => rejection?.detail ?? [])).toEqual([]);
  });

  it("have a flaw where a null is converted beside a structure", () => {
    const beside = (element) => story(schema({ a: "dynamic" }), { config: { a: toset([element, null]) } });
    expect([beside("a"), beside({}), beside(["a"])].map(flawOf).map(Boolean)).toEqual([false, true, true]);
  });
});
