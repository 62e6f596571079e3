import { flawOf } from "../../features/features.js";
import type { Expression } from "../../model/scenario/expression.js";
import type { ResourceScenario } from "../../model/scenario/scenario.js";
import type { Schema } from "../../model/values/schema.js";
import { type Field, mapChildTypes, type ObjectType, type Type } from "../../model/values/type.js";
import { mapValues } from "../../support/records.js";
import type { Random } from "../random.js";
import { asRemote } from "./events.js";
import { drawHistory } from "./history.js";
import { drawSchema } from "./schema.js";

const NAME = "alpha";

/** One object of a random schema, which is imported with `-generate-config-out`. */
export function drawImportAlone(random: Random): ResourceScenario {
  const drawn = drawSchema(random, undefined);
  const schema: Schema = { ...drawn, type: describable(drawn.type) as ObjectType, upgraded: undefined };
  const [first] = drawHistory(random, { name: NAME, schema }, ["normal"], []).steps;
  const values = asRemote(schema.type, first?.resource.config ?? NOTHING_SET);
  const scenario: ResourceScenario = {
    kind: "synthetic",
    schemas: { [NAME]: schema },
    steps: [
      {
        mode: "generating",
        resources: [{ name: NAME, type: NAME, config: values }],
        events: [{ resource: NAME, kind: "plant", as: "imported", values }],
      },
    ],
  };
  return flawOf(scenario) ? drawImportAlone(random) : scenario;
}

const NOTHING_SET: Expression = { kind: "mapping", entries: {} };

/** Without what generated configuration leaves out, and what makes the provider plan a value of its own. */
function describable(type: Type): Type {
  const inner = mapChildTypes(type, describable);
  if (typeof inner === "string" || inner.kind !== "object") return inner;
  const plain = ({ sensitive: _, writeOnly: __, behaviour: ___, ...field }: Field): Field => field;
  return { ...inner, fields: mapValues(inner.fields, plain) };
}
