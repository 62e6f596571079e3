import { LEASE, PING, PROBE_SCHEMA } from "../model/scenario/schemas.js";
import type { Type } from "../model/values/type.js";
import { objectOf } from "../model/values/type.js";
import { nullOf, replaceAt, sequenceOf, stringOf, type Value } from "../model/values/value.js";
import { type Dictionary, lookup, mapValues } from "../support/records.js";
import { decodeValue, encodeValue } from "./msgpack.js";
import type { MethodName, Request } from "./protocol.js";
import { schemaMessage } from "./schema-message.js";
import { typeToJson } from "./type-json.js";

// What the synthetic provider offers to every case alike: a type of ephemeral resource, an action, and functions.

const LEASE_TYPE = PROBE_SCHEMA.type;

/** `echo` gives its argument, and `gather` a list of its arguments. */
const SIGNATURES: Dictionary<{ readonly parameter: Type; readonly result: Type; readonly isVariadic?: true }> = {
  echo: { parameter: "dynamic", result: "dynamic" },
  gather: { parameter: "string", result: { kind: "list", element: "string" }, isVariadic: true },
};

const typeBytes = (type: Type): Buffer => Buffer.from(JSON.stringify(typeToJson(type)));

const functions = mapValues(SIGNATURES, ({ parameter, result, isVariadic }) => {
  const only = { name: "value", type: typeBytes(parameter), allowsNull: true };
  return { ...(isVariadic ? { variadic: only } : { parameters: [only] }), result: { type: typeBytes(result) } };
});

/** Its part of the answer to `GetProviderSchema`. */
export const STATELESS_SCHEMAS: object = {
  functions,
  actions: { [PING]: { schema: schemaMessage({ type: objectOf({ about: "string" }) }) } },
  ephemeralResources: { [LEASE]: schemaMessage({ type: LEASE_TYPE }) },
};

export const STATELESS_HANDLERS: Partial<Record<MethodName, (request: Request) => object>> = {
  GetFunctions: () => ({ functions }),
  InvokeAction: () => ({ completed: {} }),

  CallFunction: ({ name, args }) => {
    const { parameter = "dynamic", result = "dynamic", isVariadic } = lookup(SIGNATURES, name) ?? {};
    // OpenTofu sends no bytes for null.
    const given = args.map(({ msgpack }) => (msgpack.length > 0 ? msgpack : encodeValue(parameter, nullOf(parameter))));
    const gathered = (): Value =>
      sequenceOf(
        result,
        given.map((bytes) => decodeValue(parameter, bytes)),
      );
    return { value: { msgpack: isVariadic ? encodeValue(result, gathered()) : given[0] } };
  },

  OpenEphemeralResource: ({ value }) => {
    const opened = replaceAt(decodeValue(LEASE_TYPE, value.msgpack), ["id"], stringOf("lease"));
    return { value: { msgpack: encodeValue(LEASE_TYPE, opened) } };
  },
};
