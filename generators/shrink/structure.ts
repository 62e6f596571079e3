import type { FeatureDefinition } from "../../features/definition.js";
import { DEFINITIONS } from "../../features/features.js";
import {
  dropEvents,
  type Edit,
  editIgnores,
  editResource,
  editSchema,
  editSteps,
  inTurn,
  type Pass,
  resourcesOf,
  versionsOf,
} from "../../model/scenario/edit.js";
import { unlessEmpty, withoutResource } from "../../model/scenario/removal.js";
import type { Resource, ResourceScenario, Scenario } from "../../model/scenario/scenario.js";
import { uniqueBy, without } from "../../support/records.js";

// Passes that take away steps, resources and what stands around their values.

export function dropResource({ name, type }: Resource): Edit {
  return inTurn(
    editSteps((step) => withoutResource(step, name)),
    (rest) =>
      resourcesOf(rest).some((one) => one.type === type) ? rest : { ...rest, schemas: without(rest.schemas, type) },
  );
}

export const dropResources: Pass = (scenario) => {
  const resources = resourcesOf(scenario);
  return [
    ...resources.map((kept) => inTurn(...resources.filter((one) => one !== kept).map(dropResource))),
    ...resources.map(dropResource),
  ];
};

/** Last first, so that each still means the same step when they are combined. */
export function dropSteps<S extends Scenario>({ steps }: S): Edit<S>[] {
  return [...steps.keys()]
    .reverse()
    .map((index) => (scenario) => ({ ...scenario, steps: scenario.steps.toSpliced(index, 1) }));
}

export const dropSurroundings: Pass = ({ steps }) => [
  editSteps((step) => ({ ...step, outputs: undefined })),
  editSteps((step) => ({ ...step, events: undefined })),
  editSteps((step) => ({ ...step, mode: "normal" })),
  ...steps.flatMap(({ events = [], outputs = [] }, index) => [
    ...events.map((event) => dropEvents(event, index)),
    ...outputs.map(({ resource }) =>
      editSteps((step) => ({
        ...step,
        outputs: unlessEmpty(step.outputs?.filter((one) => one.resource !== resource)),
      })),
    ),
  ]),
];

const OPTIONS = DEFINITIONS.flatMap(({ option }) => option ?? []);

/** Takes each of these features from each resource and its schema. */
export const dropOptions = (scenario: ResourceScenario, features: readonly FeatureDefinition[] = DEFINITIONS): Edit[] =>
  resourcesOf(scenario).flatMap(({ name, type }) => [
    ...features.flatMap(({ option }) =>
      option ? editResource(name, (resource) => ({ ...resource, [option]: undefined })) : [],
    ),
    ...features.flatMap(({ schemaFlag }) =>
      schemaFlag ? editSchema(type, (schema) => ({ ...schema, [schemaFlag]: undefined })) : [],
    ),
    ...features.flatMap(({ lessen }) => (lessen ? editResource(name, lessen) : [])),
  ]);

export const dropFeatures: Pass = (scenario) => DEFINITIONS.flatMap(({ shrink }) => shrink?.(scenario) ?? []);

export const dropIgnoredPaths: Pass = (scenario) =>
  resourcesOf(scenario).flatMap(({ name }) => {
    const sets = uniqueBy(versionsOf(scenario, name).flatMap(({ ignore }) => (ignore ? [ignore] : [])));
    const paths = uniqueBy(
      sets.flatMap((ignore) => (ignore === "all" ? [] : ignore)).map((path) => JSON.stringify(path)),
    );
    return [
      ...sets.map((ignore) => editResource(name, (resource) => ({ ...resource, ignore }))),
      ...paths.flatMap((text) => [
        editIgnores(name, (path) => (JSON.stringify(path) === text ? undefined : path)),
        editIgnores(name, (path) => (JSON.stringify(path) === text ? path.slice(0, -1) : path)),
      ]),
    ];
  });

export const dropInstances: Pass = (scenario) =>
  resourcesOf(scenario).flatMap(({ name }) => {
    const fewer = ({ repeat, ...resource }: Resource): Resource => ({
      ...resource,
      repeat: typeof repeat === "number" ? Math.max(0, repeat - 1) : repeat?.slice(0, -1),
    });
    return [undefined, ...scenario.steps.keys()].map((step) => editResource(name, fewer, step));
  });

/** Takes a resource, or one of its options, out of a single step. */
export const dropFromOneStep: Pass = (scenario) =>
  resourcesOf(scenario).flatMap((first) =>
    [...scenario.steps.keys()].flatMap((index) => [
      editSteps((step) => withoutResource(step, first.name), index),
      ...OPTIONS.map((option) => editResource(first.name, (resource) => ({ ...resource, [option]: undefined }), index)),
    ]),
  );
