import { z } from "zod";
import { classify, failureOf } from "../../engine/parse/messages.js";
import { noCrash } from "../../properties/no-crash.js";
import { uniqueBy } from "../../support/records.js";
import { keyOfSymptom, symptomFromWords } from "./symptoms.js";

// Turns the JSON of format 1 into today's. What is not as expected stays as it is, for the shapes to refuse.

const worded = z.looseObject({ property: z.string(), symptom: z.string(), code: z.undefined().optional() });
const violation = worded.extend({
  resource: z.string().optional(),
  expected: z.unknown(),
  history: z.array(z.tuple([z.string(), z.unknown()])).optional(),
});
const defect = z.looseObject({
  signatures: z.array(z.unknown()),
  causes: z.array(z.array(z.string()).min(1)).optional(),
  witness: z.looseObject({ violation: z.looseObject({ observed: z.unknown() }), scenario: z.unknown() }).optional(),
});

export function migrateDefect(json: unknown): unknown {
  const { data } = defect.safeParse(json);
  if (!data) return json;
  const { causes = [], ...rest } = data;
  const { witness } = data;
  // A cause stood for each of the defect's symptoms.
  const caused = causes.flatMap((trigger) =>
    data.signatures.map((one) => ({ ...Object(one), trigger: trigger.toSorted() })),
  );
  const signatures = uniqueBy([...data.signatures, ...caused]);
  // The first release took a function's panic for an ordinary error.
  const { fatal } = failureOf(classify(String(witness?.violation.observed)), "plan");
  const corrected = (one: unknown): unknown =>
    fatal && worded.safeParse(one).data?.symptom === "Error in function call"
      ? { ...(one as object), property: noCrash.name, symptom: keyOfSymptom({ property: noCrash.name, ...fatal }) }
      : one;
  return {
    ...rest,
    signatures: signatures.map(corrected).map(migrateSignature),
    witness: witness && {
      ...witness,
      violation: migrateViolation(corrected(witness.violation)),
      scenario: migrateScenario(witness.scenario),
    },
  };
}

function migrateSignature(json: unknown): unknown {
  const { data } = worded.safeParse(json);
  if (!data) return json;
  const { symptom, trigger, ...rest } = data;
  return { ...symptomFromWords(data.property, symptom), needs: trigger, ...rest };
}

export function migrateViolation(json: unknown): unknown {
  const { data } = violation.safeParse(json);
  if (!data) return json;
  const [, action = "read", address = data.resource, ...awaited] =
    /^(?:it|the (\w+) of (.+)) waits for the (\w+) of (.+)$/.exec(String(data.expected)) ?? [];
  const order =
    awaited.length > 0
      ? { early: { action, address }, awaited: { action: awaited[0], address: awaited[1] } }
      : undefined;
  const importForm = data.history?.find(([label]) => label === "imported as")?.[1];
  return {
    ...data,
    ...symptomFromWords(data.property, data.symptom),
    ...((order || importForm !== undefined) && { facts: { order, importForm } }),
  };
}

/** A module's inputs were the configuration of a resource `var`. */
const ofModule = z.strictObject({
  module: z.literal(true),
  schemas: z.strictObject({ var: z.strictObject({ type: z.unknown() }) }),
  steps: z.array(z.object({ resources: z.tuple([z.object({ config: z.object({ entries: z.unknown() }) })]) })),
});

/** The fields that a scenario had told its kind. */
function migrateScenario(json: unknown): unknown {
  const { data } = ofModule.safeParse(json);
  if (data)
    return {
      kind: "module",
      variables: data.schemas.var.type,
      steps: data.steps.map(({ resources }) => resources[0].config.entries),
    };
  const { twin, ...rest } = Object(json);
  const kind = "provider" in rest ? "provider" : "formula" in rest ? "expression" : "synthetic";
  return { kind, ...rest, ...(twin !== undefined && { comparesWrapped: twin }) };
}
