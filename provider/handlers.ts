import type { Schema } from "../model/values/schema.js";
import { nullOf, partsOf, type Value } from "../model/values/value.js";
import { decodeValue, encodeValue } from "./msgpack.js";
import type { MethodName, Request, Wrapped } from "./protocol.js";
import { pathMessage } from "./schema-message.js";
import { SIMULATED_FAILURE, type Simulator } from "./simulator.js";
import { exactJson, objectFromStored } from "./stored.js";
import { wireType } from "./wire-type.js";

/** A resource type of one case. `type` is its name in the case's trace. */
export interface Served {
  readonly simulator: Simulator;
  readonly type: string;
  readonly schema: Schema;
}

const SEVERITY = { error: 1, warning: 2 };

const unwrap = (schema: Schema, { msgpack }: Wrapped): Value => decodeValue(wireType(schema), msgpack);
const wrap = (schema: Schema, value: Value): Wrapped => ({ msgpack: encodeValue(wireType(schema), value) });

/** The methods that concern one resource type, from request message to response message. */
export const RESOURCE_HANDLERS: Partial<Record<MethodName, (request: Request, served: Served) => object>> = {
  ValidateResourceConfig: () => ({}),

  UpgradeResourceState: ({ version, raw }, { schema }) => ({
    value: wrap(schema, objectFromStored(schema, version, exactJson.parse(raw.json.toString()))),
  }),

  ReadResource: ({ value }, { simulator, type, schema }) => ({
    value: wrap(schema, simulator.read(type, unwrap(schema, value))),
  }),

  ReadDataSource: ({ value }, { simulator, type, schema }) => ({
    value: wrap(schema, simulator.readData(type, unwrap(schema, value))),
  }),

  ImportResourceState: ({ typeName, id }, { simulator, schema }) => ({
    imported: [{ typeName, value: wrap(schema, simulator.get(id) ?? nullOf(schema.type)) }],
  }),

  PlanResourceChange: (request, { simulator, type, schema }) => {
    const config = unwrap(schema, request.config);
    const [prior, proposed] = [unwrap(schema, request.prior), unwrap(schema, request.proposed)];
    const { value, replacePaths } = simulator.plan(type, { prior, proposed, config });
    return {
      value: wrap(schema, value),
      replacePaths: replacePaths.map((path) => pathMessage(schema.type, path)),
      diagnostics: schema.fault === "prints-config" ? [configWarning(config)] : [],
      legacy: schema.legacySdk,
    };
  },

  ApplyResourceChange: ({ typeName, prior, planned }, { simulator, type, schema }) => {
    const { value, failed } = simulator.apply(type, unwrap(schema, prior), unwrap(schema, planned));
    return {
      value: wrap(schema, value),
      // The engine adds no address to the error of an object that is no longer configured.
      diagnostics: failed ? [{ severity: SEVERITY.error, summary: SIMULATED_FAILURE, detail: typeName }] : [],
      legacy: schema.legacySdk,
    };
  },
};

function configWarning(config: Value): object {
  const strings = partsOf(config).flatMap(({ value }) => (value.kind === "string" ? [value.value] : []));
  return { severity: SEVERITY.warning, summary: "Configuration received", detail: strings.join(" ") };
}
