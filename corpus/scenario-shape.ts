import { z } from "zod";
import { dependenciesOf } from "../model/scenario/dependencies.js";
import type { ResourceScenario } from "../model/scenario/scenario.js";
import {
  CHECKS,
  findResource,
  IMPORT_FORMS,
  MISTAKES,
  MODES,
  PLANTED,
  REPEATS,
  type Resource,
  type Scenario,
  SEQUELS,
  type Step,
} from "../model/scenario/scenario.js";
import { configSites, UPSTREAM } from "../model/scenario/schemas.js";
import { FAULTS, type Schema } from "../model/values/schema.js";
import type { ObjectType } from "../model/values/type.js";
import { lookup } from "../support/records.js";
import { exampleShape } from "./example-shape.js";
import { formulaShape } from "./formula-shape.js";
import { dictionary, expressionShape, flag, identifier, schemaTypeShape } from "./value-shapes.js";

const MAX_STEPS = 20;
const MAX_RESOURCES = 50;
const MAX_INSTANCES = 100;
const MAX_MODULE_DEPTH = 5;
const MAX_EXTRAS = 100;

const limit = (most: number, things: string): [number, string] => [most, `more than ${most} ${things}, the limit`];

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

/** The same in a module block. No variable can have one of these names. */
const RESERVED_IN_CALL = [
  "_",
  "count",
  "depends_on",
  "for_each",
  "lifecycle",
  "locals",
  "providers",
  "source",
  "version",
];

function typeWithout(reserved: readonly string[]): z.ZodType<ObjectType> {
  const message = `a top-level field can't be named any of ${reserved.join(", ")}`;
  return schemaTypeShape.refine(({ fields }) => !reserved.some((name) => lookup(fields, name)), message);
}

const schema: z.ZodType<Schema> = z.strictObject({
  type: typeWithout(RESERVED),
  real: identifier.optional(),
  dataSource: flag,
  protocol5: flag,
  legacySdk: flag,
  upgraded: flag,
  identified: flag,
  alters: identifier.optional(),
  fault: z.enum(FAULTS).optional(),
});

export const providerSource = z
  .string()
  .regex(/^[a-z0-9][\w-]*\/[a-z0-9][a-z0-9-]*$/, "expected a provider such as hashicorp/random");

const names = z
  .array(identifier)
  .max(...limit(MAX_RESOURCES, "resources"))
  .optional();

const selector = z.union([z.string(), z.number(), z.strictObject({ key: z.string() })]);

const formerKey = z.union([z.string(), z.int().min(0), z.null()]).optional();

const resource: z.ZodType<Resource> = z.strictObject({
  name: identifier,
  type: identifier,
  module: z
    .array(identifier)
    .min(1)
    .max(...limit(MAX_MODULE_DEPTH, "levels of modules"))
    .optional(),
  config: expressionShape,
  ignore: z.union([z.literal("all"), z.array(z.array(selector).min(1))]).optional(),
  repeat: z
    .union([
      z
        .int()
        .min(0)
        .max(...limit(MAX_INSTANCES, "instances")),
      z.array(z.string()).max(...limit(MAX_INSTANCES, "instances")),
    ])
    .optional(),
  createBeforeDestroy: flag,
  replaceTriggeredBy: z
    .strictObject({
      resource: identifier,
      attribute: identifier.optional(),
      instance: z.enum(["first", "own"]).optional(),
    })
    .optional(),
  renamed: flag,
  replace: flag,
  dependsOn: names,
  preventDestroy: flag,
  extracted: flag,
  chosen: flag,
  enabled: z.boolean().optional(),
  formerKey,
  retyped: flag,
  aliased: flag,
  checked: z.enum(CHECKS).optional(),
  leased: flag,
});

const event = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("drift"), resource: identifier, values: expressionShape }),
  z.strictObject({ kind: z.enum(["vanish", "taint"]), resource: identifier }),
  z.strictObject({
    kind: z.literal("plant"),
    resource: identifier,
    as: z.enum(PLANTED),
    values: expressionShape,
    by: z.enum(IMPORT_FORMS).optional(),
  }),
  z.strictObject({
    kind: z.literal("fail"),
    resource: identifier,
    partial: flag,
    only: z.literal("delete").optional(),
  }),
]);

const step: z.ZodType<Step> = z.strictObject({
  mode: z.enum(MODES),
  resources: z.array(resource).max(...limit(MAX_RESOURCES, "resources")),
  outputs: z
    .array(z.strictObject({ resource: identifier, field: identifier }))
    .max(...limit(MAX_EXTRAS, "outputs"))
    .optional(),
  events: z
    .array(event)
    .max(...limit(MAX_EXTRAS, "events"))
    .optional(),
  calls: dictionary(
    identifier,
    z.strictObject({
      repeat: z.enum(REPEATS).optional(),
      empty: flag,
      doubled: flag,
      formerKey,
      aliased: flag,
      dependsOn: names,
    }),
  ).optional(),
  forgotten: names,
  mistake: z.strictObject({ kind: z.enum(MISTAKES), beside: identifier }).optional(),
});

const schemas = dictionary(
  identifier.refine((name) => name !== UPSTREAM, "this name is reserved"),
  schema,
);
const stepsOf = <T>(shape: z.ZodType<T>): z.ZodType<T[]> =>
  z
    .array(shape)
    .min(1)
    .max(...limit(MAX_STEPS, "steps"));

export const scenarioShape: z.ZodType<Scenario> = z
  .discriminatedUnion("kind", [
    z.strictObject({ kind: z.literal("synthetic"), schemas, steps: stepsOf(step), comparesWrapped: flag }),
    z.strictObject({
      kind: z.literal("provider"),
      provider: providerSource,
      schemas,
      steps: stepsOf(step),
      sequels: z.array(z.enum(SEQUELS)).max(SEQUELS.length).optional(),
    }),
    z.strictObject({ kind: z.literal("expression"), schemas, steps: stepsOf(step), formula: formulaShape }),
    z.strictObject({
      kind: z.literal("module"),
      variables: typeWithout(RESERVED_IN_CALL),
      steps: stepsOf(dictionary(identifier, expressionShape)),
      isOnlyPlanned: flag,
    }),
    exampleShape,
  ])
  .superRefine(
    (scenario, context) => {
      if (scenario.kind === "module" || scenario.kind === "example") return;
      const message = overreach(scenario);
      if (message) context.addIssue({ code: "custom", message });
      for (const [index, each] of scenario.steps.entries()) {
        for (const message of looseEnds(scenario, each))
          context.addIssue({ code: "custom", path: ["steps", index], message });
      }
    },
    { when: ({ issues }) => issues.length === 0 },
  );

/**
 * Hints guard a real provider's scenario, and nothing guards a synthetic one, so neither may borrow from the other.
 * The engine's own `terraform_remote_state` reads any file, and destroying a planted `local_file` deletes any.
 */
function overreach({ kind, schemas, steps }: ResourceScenario): string | undefined {
  if (kind === "expression" && (steps.length > 1 || steps[0]?.resources.length))
    return "a formula stands alone, in one step";
  if (kind !== "provider")
    return Object.values(schemas).some(({ real }) => real) ? "a real type needs a provider" : undefined;
  if (steps.some(({ calls, forgotten, mistake }) => calls || forgotten || mistake))
    return "only the synthetic provider's scenarios can have calls, mistakes or removed blocks";
  return steps.some(({ events }) => events?.length)
    ? "only the synthetic provider's resources can have events"
    : undefined;
}

/** The names in a step that stand for nothing. */
function looseEnds(scenario: ResourceScenario, step: Step): string[] {
  const named = [
    ...[...(step.events ?? []), ...(step.outputs ?? [])].map(({ resource }) => resource),
    ...Object.values(step.calls ?? {}).flatMap(({ dependsOn = [] }) => dependsOn),
    ...(step.mistake ? [step.mistake.beside] : []),
  ];
  return [
    ...step.resources.flatMap((resource) => looseEndsOf(scenario, step, resource)),
    ...named.filter((name) => !findResource(step, name)).map((name) => `there is no resource "${name}"`),
  ];
}

function looseEndsOf(scenario: ResourceScenario, step: Step, resource: Resource): string[] {
  const { name, type, config } = resource;
  if (!lookup(scenario.schemas, type)) return [`there is no schema "${type}"`];
  if (config.kind !== "mapping") return [`the config of "${name}" is not a mapping`];
  const sites = configSites(scenario, resource);
  const strays = sites.filter(({ field, above }) => !field && above.at(-1)?.form === "body");
  const earlier = step.resources.slice(0, step.resources.indexOf(resource)).map((other) => other.name);
  return [
    ...strays.map(({ path }) => `the schema of "${name}" has no field ${JSON.stringify(path.join("."))}`),
    ...dependenciesOf(resource)
      .filter((source) => !earlier.includes(source))
      .map((source) => `"${name}" refers to "${source}", which is not a resource before it`),
  ];
}
