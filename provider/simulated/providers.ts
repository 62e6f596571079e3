import { crc32 } from "node:zlib";
import { type Schema, schemaKey } from "../../model/values/schema.js";
import { isComputed } from "../../model/values/type.js";
import { mapFields, type Value } from "../../model/values/value.js";
import { type Dictionary, lookup } from "../../support/records.js";
import { decodeValue, encodeValue } from "../msgpack.js";
import { planChange } from "../plan.js";
import type { Diagnostic, MethodName, Request, Wrapped } from "../protocol.js";
import { SEVERITY } from "../protocol.js";
import { pathMessage } from "../schema-message.js";
import { exactJson, objectFromStored } from "../stored.js";
import { wireType } from "../wire-type.js";
import { plausibleValue } from "./plausible.js";

/** Values for computed attributes, by `Instance.type` and then by attribute. */
export type GivenValues = Dictionary<Dictionary<Value>>;

export interface SimulationSettings {
  /** Asks the real provider of a type what is wrong with a configuration. */
  validate?(type: string, config: Wrapped, mayPlan: boolean): Promise<readonly Diagnostic[]>;
  /** Its errors end the plan, as under the engine's `test`. */
  readonly refuses?: boolean;
  /** That of each made-up list, in place of the usual ones. */
  readonly listLength?: number;
}

/** The headings of the warnings that hold a real provider's errors, and its warnings. */
export const PROVIDER_REFUSES = "The provider refuses this";
export const PROVIDER_WARNS = "The provider warns of this";

/**
 * Stands in for real providers, of which it has only the schemas. Its objects live
 * in the state alone, so one serves all the cases of a run.
 */
export class SimulatedProviders {
  private created: number = 0;

  private warned: number = 0;

  /** `sources` are the providers' addresses, and `schemas` go by `Instance.type`. */
  constructor(
    readonly sources: readonly string[],
    readonly schemas: Dictionary<Schema>,
    readonly given: GivenValues,
    readonly settings: SimulationSettings = {},
  ) {}

  with(settings: SimulationSettings): SimulatedProviders {
    return new SimulatedProviders(this.sources, this.schemas, this.given, { ...this.settings, ...settings });
  }

  /** What the real provider says of the configuration in a call. Unless `refuses` is set, it is all warnings, and the plan goes on. */
  diagnose(method: MethodName, { typeName, config, value }: Request): Promise<readonly Diagnostic[]> | undefined {
    const { validate, refuses } = this.settings;
    const [ofResource, ofData] = refuses
      ? ["ValidateResourceConfig", "ValidateDataResourceConfig"]
      : ["PlanResourceChange", "ReadDataSource"];
    if (!validate || (method !== ofResource && method !== ofData)) return undefined;
    const [key, written] = [schemaKey(typeName, method === ofData), config ?? value];
    const schema = lookup(this.schemas, key);
    if (!schema || decodeValue(wireType(schema), written.msgpack).kind === "null") return undefined;
    // The engine prints only the first of the warnings that share a heading.
    const asWarning = ({ severity, summary, detail, attribute }: Diagnostic): Diagnostic => ({
      severity: SEVERITY.warning,
      summary: `${severity === SEVERITY.error ? PROVIDER_REFUSES : PROVIDER_WARNS}: ${++this.warned}`,
      detail: [summary, detail].filter(Boolean).join(": "),
      attribute,
    });
    return validate(key, written, !refuses).then((all) => (refuses ? all : all.map(asWarning)));
  }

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
    const owner = { type: key.replace(/^data\./, ""), serial, listLength: this.settings.listLength };
    const given = lookup(this.given, key) ?? {};
    return mapFields(type, object, (field, value, path) => {
      if (!isComputed(field) || value.kind !== (dataSource ? "null" : "unknown")) return value;
      return lookup(given, path.join(".")) ?? plausibleValue(owner, String(path.at(-1)), field.type);
    });
  }
}
