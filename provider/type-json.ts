import { objectOf, type Type } from "../model/values/type.js";
import { mapValues } from "../support/records.js";

/** A type in the engine's JSON notation, such as `["list", "string"]`. */
export function typeToJson(type: Type): unknown {
  if (typeof type === "string") return type;
  if (type.kind === "tuple") return ["tuple", type.elements.map(typeToJson)];
  if (type.kind === "object") return ["object", mapValues(type.fields, (field) => typeToJson(field.type))];
  return [type.kind, typeToJson(type.element)];
}

export function typeFromJson(json: unknown): Type {
  if (json === "string" || json === "number" || json === "bool" || json === "dynamic") return json;
  const [kind, inner] = Array.isArray(json) ? json : [];
  if (kind === "list" || kind === "set" || kind === "map") return { kind, element: typeFromJson(inner) };
  if (kind === "tuple" && Array.isArray(inner)) return { kind, elements: inner.map(typeFromJson) };
  if (kind === "object" && typeof inner === "object" && inner) return objectOf(mapValues(inner, typeFromJson));
  throw new Error(`${JSON.stringify(json)} is not a type`);
}
