import { crc32 } from "node:zlib";
import { type Schema, schemaKey } from "../../model/values/schema.js";
import { isComputed } from "../../model/values/type.js";
import { mapFields, type Value } from "../../model/values/value.js";
import { type Dictionary, lookup } from "../../support/records.js";
import { decodeValue, encodeValue } from "../msgpack.js";
import { planChange } from "../plan.js";
import type { MethodName, Request, Wrapped } from "../protocol.js";
import { pathMessage } from "../schema-message.js";
import { exactJson, objectFromStored } from "../stored.js";
import { wireType } from "../wire-type.js";
import { plausibleValue } from "./plausible.js";

/** Values for computed attributes, by `Instance.type` and then by attribute. */
export type GivenValues = Dictionary<Dictionary<Value>>;

/**
 * Stands in for real providers, of which it has only the schemas. It accepts any configuration, and its objects live
 * in the state alone, so one serves all the cases of a run.
 */
export class SimulatedProviders {
  private created: number = 0;

  /** `sources` are the providers' addresses, and `schemas` go by `Instance.type`. */
  constructor(
    readonly sources: readonly string[],
    readonly schemas: Dictionary<Schema>,
    readonly given: GivenValues,
  ) {}

  /** The response to a call about one of its types, and `undefined` for any other. */
  answer(method: MethodName, request: Request): object | undefined {
    const key = schemaKey(request.typeName, method === "ReadDataSource");
    const schema = lookup(this.schemas, key);
    if (!schema) return undefined;
    const unwrap = ({ msgpack }: Wrapped): Value => decodeValue(wireType(schema), msgpack);
    const wrap = (value: Value): Wrapped => ({ msgpack: encodeValue(wireType(schema), value) });
    switch (method) {
      case "UpgradeResourceState":
        return { value: wrap(objectFromStored(schema, 0, exactJson.parse(request.raw.json.toString()))) };
      case "ReadResource":
        return { value: request.value };
      case "ReadDataSource":
        return { value: wrap(this.filled(key, schema, unwrap(request.value), crc32(request.value.msgpack))) };
      case "PlanResourceChange": {
        const [prior, proposed, config] = [unwrap(request.prior), unwrap(request.proposed), unwrap(request.config)];
        const { value, replacePaths } = planChange(schema, { prior, proposed, config });
        const paths = replacePaths.map((path) => pathMessage(schema.type, path));
        return { value: wrap(value), replacePaths: paths, legacy: true };
      }
      case "ApplyResourceChange":
        return { value: wrap(this.filled(key, schema, unwrap(request.planned), ++this.created)), legacy: true };
      default:
        return {};
    }
  }

  private filled(key: string, { type, dataSource }: Schema, object: Value, serial: number): Value {
    const owner = { type: key.replace(/^data\./, ""), serial };
    const given = lookup(this.given, key) ?? {};
    return mapFields(type, object, (field, value, path) => {
      if (!isComputed(field) || value.kind !== (dataSource ? "null" : "unknown")) return value;
      return lookup(given, path.join(".")) ?? plausibleValue(owner, String(path.at(-1)), field.type);
    });
  }
}
