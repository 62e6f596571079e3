import type { Schema } from "../model/values/schema.js";
import { nullOf, partsOf, type Value } from "../model/values/value.js";
import { identityOf, identityWith, idIn } from "./identity.js";
import { decodeValue, encodeValue } from "./msgpack.js";
import type { MethodName, Request, Wrapped } from "./protocol.js";
import { SEVERITY } from "./protocol.js";
import { BROKEN_PROMISES } from "./request-rules.js";
import { pathMessage } from "./schema-message.js";
import { SIMULATED_FAILURE, type Simulator } from "./simulator.js";
import { exactJson, objectFromStored } from "./stored.js";
import { wireType } from "./wire-type.js";

/** A resource type of one case. `type` is its name in the case's trace. */
export interface Served {
  readonly simulator: Simulator;
  readonly type: string;
  readonly schema: Schema;
  /** Both providers offer it. */
  readonly isInBoth?: boolean;
}

const unwrap = (schema: Schema, { msgpack }: Wrapped): Value => decodeValue(wireType(schema), msgpack);
const wrap = (schema: Schema, value: Value): Wrapped => ({ msgpack: encodeValue(wireType(schema), value) });

const storedIn = ({ version, raw }: Request, schema: Schema): Value =>
  objectFromStored(schema, version, exactJson.parse(raw.json.toString()));

function answerWith(schema: Schema, object: Value): object {
  return { value: wrap(schema, object), identity: schema.identified && identityOf(object) };
}

/** The methods that concern one resource type, from request message to response message. */
export const RESOURCE_HANDLERS: Partial<Record<MethodName, (request: Request, served: Served) => object>> = {
  ValidateResourceConfig: () => ({}),

  UpgradeResourceState: (request, { simulator, type, schema }) => {
    simulator.noteFaults(type, BROKEN_PROMISES.upgrade(schema, request.version));
    return { value: wrap(schema, storedIn(request, schema)) };
  },
  UpgradeResourceIdentity: ({ raw }) => ({ identity: identityWith(JSON.parse(raw.json.toString()).id) }),

  // A scenario moves objects only between types with the same schema.
  MoveResourceState: (request, { simulator, type, schema }) => {
    simulator.noteFaults(type, BROKEN_PROMISES.move(schema, request));
    return { ...answerWith(schema, storedIn(request, schema)), privateData: request.privateData };
  },
  ReadResource: ({ value, privateData, identity }, { simulator, type, schema }) => {
    const current = unwrap(schema, value);
    simulator.noteFaults(type, BROKEN_PROMISES.read(schema, current));
    simulator.privateData.expect(type, "read", current, privateData);
    if (schema.identified) simulator.privateData.expectIdentity(type, "read", current, idIn(identity));
    return { ...answerWith(schema, simulator.read(type, current)), privateData };
  },

  ReadDataSource: ({ value }, { simulator, type, schema }) => {
    const config = unwrap(schema, value);
    simulator.noteFaults(type, BROKEN_PROMISES.readData(config));
    return { value: wrap(schema, simulator.readData(type, config)) };
  },
  // As in the SDKs, the identity that was asked for comes back even where no object has it.
  ImportResourceState: ({ typeName, id, identity }, { simulator, schema }) => {
    const asked = idIn(identity) ?? id;
    const value = wrap(schema, simulator.get(asked) ?? nullOf(schema.type));
    return { imported: [{ typeName, value, identity: schema.identified && identityWith(asked) }] };
  },

  PlanResourceChange: (request, { simulator, type, schema }) => {
    const config = unwrap(schema, request.config);
    const [prior, proposed] = [unwrap(schema, request.prior), unwrap(schema, request.proposed)];
    simulator.noteFaults(type, BROKEN_PROMISES.plan(schema, prior, proposed, config));
    simulator.privateData.expect(type, "plan", prior, request.privateData);
    if (schema.identified) simulator.privateData.expectIdentity(type, "plan", prior, idIn(request.identity));
    const { value, replacePaths } = simulator.plan(type, { prior, proposed, config });
    return {
      ...answerWith(schema, value),
      privateData: request.privateData,
      replacePaths: replacePaths.map((path) => pathMessage(schema.type, path)),
      diagnostics: schema.fault === "prints-config" ? [configWarning(config)] : [],
      legacy: schema.legacySdk,
    };
  },

  ApplyResourceChange: (request, { simulator, type, schema }) => {
    const { typeName } = request;
    const [prior, planned] = [unwrap(schema, request.prior), unwrap(schema, request.planned)];
    simulator.noteFaults(type, BROKEN_PROMISES.apply(schema, prior, planned, unwrap(schema, request.config)));
    simulator.privateData.expect(type, "apply", prior, request.privateData);
    const { value, failed } = simulator.apply(type, prior, planned);
    return {
      privateData: simulator.privateData.leave(value, value === prior),
      ...answerWith(schema, value),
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
