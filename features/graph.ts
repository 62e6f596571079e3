import { resourcesOf } from "../model/scenario/edit.js";
import { partsOfExpression, referencesIn, rewrite } from "../model/scenario/expression.js";
import { canReferTo, fieldOf } from "../model/scenario/flaws.js";
import { findResource, type Resource, type ResourceScenario } from "../model/scenario/scenario.js";
import type { Definitions } from "./definition.js";

/** Several resources and instances, and what passes between them. */
export const GRAPH_FEATURES = {
  "third-step": { share: 0.3, graphShare: 0.4 },
  references: {
    share: 0.25,
    traits: {
      scenario: (scenario) => [
        resourcesOf(scenario).length > 1 && "several-resources",
        removesResource(scenario) && "removed-resource",
      ],
      site: ({ expression }) =>
        expression.kind === "reference" && [
          "reference",
          ["join", "element"].includes(expression.via) && `${expression.via}-reference`,
        ],
    },
    flaw: ({ config }, step, scenario) =>
      referencesIn(config).some(
        ({ resource, attribute }) => !canReferTo(fieldOf(scenario, step, resource, attribute)),
      ) && "a bad reference",
  },
  count: {
    share: 0.2,
    graphShare: 0.5,
    traits: { resource: ({ repeat }) => typeof repeat === "number" && "count" },
    lessen: (resource) => (typeof resource.repeat === "number" ? single(resource) : resource),
    flaw: ({ repeat, config }) =>
      repeat === undefined &&
      partsOfExpression(config).some(({ kind }) => kind === "instance-key") &&
      "a key of a single instance",
  },
  "for-each": {
    share: 0.12,
    graphShare: 0.3,
    traits: { resource: ({ repeat }) => typeof repeat === "object" && "for-each" },
    lessen: (resource) => (typeof resource.repeat === "object" ? single(resource) : resource),
  },
  "dynamic-blocks": {
    since: "1.0.0",
    share: 0.4,
    mark: "generated",
    traits: { site: ({ expression }) => expression.generated && "dynamic-block" },
  },
  "data-sources": {
    since: "0.14.0",
    share: 0.3,
    graphShare: 0.3,
    schemaFlag: "dataSource",
    traits: { schema: ({ dataSource }) => dataSource && "data-source" },
  },
  outputs: { since: "0.14.0", share: 0.2, graphShare: 0.15, traits: { step: ({ outputs }) => outputs && "output" } },
  modules: {
    share: 0.3,
    traits: {
      site: ({ expression }) => expression.kind === "reference" && expression.via === "module" && "module-reference",
    },
  },
} as const satisfies Definitions;

function removesResource({ steps }: ResourceScenario): boolean {
  return steps.some((step, index) => steps[index - 1]?.resources.some(({ name }) => !findResource(step, name)));
}

function single(resource: Resource): Resource {
  const config = rewrite(resource.config, (part) =>
    part.kind === "instance-key" ? { ...part, kind: "string", value: "a" } : part,
  );
  return { ...resource, config, repeat: undefined };
}
