import { z } from "zod";
import { lookup } from "../model/records.js";
import {
  configSites,
  findResource,
  MODES,
  PLANTED,
  type Resource,
  type Scenario,
  type Step,
  UPSTREAM,
} from "../model/scenario.js";
import { FAULTS, type Schema } from "../model/schema.js";
import { dictionary, expressionShape, flag, identifier, schemaTypeShape } from "./value-shapes.js";

const MAX_INSTANCES = 100;

/** The language's own names in a resource block. A block called `provisioner` would run a file's commands. */
const RESERVED = [
  "_",
  "connection",
  "count",
  "depends_on",
  "dynamic",
  "for_each",
  "lifecycle",
  "provider",
  "provisioner",
];

const schema: z.ZodType<Schema> = z.strictObject({
  type: schemaTypeShape.refine(
    ({ fields }) => !RESERVED.some((name) => lookup(fields, name)),
    `a top-level field can't be named any of ${RESERVED.join(", ")}`,
  ),
  real: identifier.optional(),
  dataSource: flag,
  protocol5: flag,
  legacySdk: flag,
  upgraded: flag,
  alters: identifier.optional(),
  fault: z.enum(FAULTS).optional(),
});

export const providerSource = z
  .string()
  .regex(/^[a-z0-9][\w-]*\/[a-z0-9][a-z0-9-]*$/, "expected a provider such as hashicorp/random");

const selector = z.union([z.string(), z.number(), z.strictObject({ key: z.string() })]);

const resource: z.ZodType<Resource> = z.strictObject({
  name: identifier,
  type: identifier,
  config: expressionShape,
  ignore: z.union([z.literal("all"), z.array(z.array(selector).min(1))]).optional(),
  repeat: z.union([z.int().min(0).max(MAX_INSTANCES), z.array(z.string()).max(MAX_INSTANCES)]).optional(),
  createBeforeDestroy: flag,
  replaceTriggeredBy: z.strictObject({ resource: identifier, attribute: identifier.optional() }).optional(),
  renamed: flag,
  replace: flag,
});

const event = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("drift"), resource: identifier, values: expressionShape }),
  z.strictObject({ kind: z.enum(["vanish", "taint"]), resource: identifier }),
  z.strictObject({ kind: z.literal("plant"), resource: identifier, as: z.enum(PLANTED), values: expressionShape }),
  z.strictObject({ kind: z.literal("fail"), resource: identifier, partial: flag }),
]);

const step: z.ZodType<Step> = z.strictObject({
  mode: z.enum(MODES),
  resources: z.array(resource),
  outputs: z.array(z.strictObject({ resource: identifier, field: identifier })).optional(),
  events: z.array(event).optional(),
});

export const scenarioShape: z.ZodType<Scenario> = z
  .strictObject({
    schemas: dictionary(
      identifier.refine((name) => name !== UPSTREAM, "this name is reserved"),
      schema,
    ),
    steps: z.array(step).min(1),
    provider: providerSource.optional(),
    module: flag,
  })
  .superRefine(
    (scenario, context) => {
      for (const [index, each] of scenario.steps.entries()) {
        for (const message of looseEnds(scenario, each)) {
          context.addIssue({ code: "custom", path: ["steps", index], message });
        }
      }
    },
    { when: ({ issues }) => issues.length === 0 },
  );

/** The names in a step that stand for nothing. */
function looseEnds(scenario: Scenario, step: Step): string[] {
  const named = [...(step.events ?? []), ...(step.outputs ?? [])].map(({ resource }) => resource);
  return [
    ...step.resources.flatMap((resource) => looseEndsOf(scenario, step, resource)),
    ...named.filter((name) => !findResource(step, name)).map((name) => `there is no resource "${name}"`),
  ];
}

function looseEndsOf(scenario: Scenario, step: Step, resource: Resource): string[] {
  const { name, type, config, replaceTriggeredBy } = resource;
  if (!lookup(scenario.schemas, type)) return [`there is no schema "${type}"`];
  if (config.kind !== "mapping") return [`the config of "${name}" is not a mapping`];
  const sites = configSites(scenario, resource);
  const strays = sites.filter(({ field, above }) => !field && above.at(-1)?.form === "body");
  const references = sites.flatMap(({ expression }) => (expression.kind === "reference" ? [expression] : []));
  const earlier = step.resources.slice(0, step.resources.indexOf(resource)).map((other) => other.name);
  return [
    ...strays.map(({ path }) => `the schema of "${name}" has no field ${JSON.stringify(path.join("."))}`),
    ...[...references, ...(replaceTriggeredBy ? [replaceTriggeredBy] : [])]
      .filter((source) => !earlier.includes(source.resource))
      .map((source) => `"${name}" refers to "${source.resource}", which is not a resource before it`),
  ];
}
