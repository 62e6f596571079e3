import { childrenOf, type Value } from "../../model/values/value.js";
import { quote, writeList, writeObject } from "../syntax.js";

/** A value on one line, for people: HCL, but for what is unknown. */
export function writeValue(value: Value): string {
  const text = writeUnmarked(value);
  return value.sensitive ? `sensitive(${text})` : text;
}

function writeUnmarked(value: Value): string {
  if ("items" in value) return writeList(value.items.map(writeValue));
  if ("entries" in value) return writeObject(childrenOf(value).map(([key, child]) => [key, writeValue(child)]));
  if (!("value" in value)) return value.kind === "null" ? "null" : "(known after apply)";
  return value.kind === "string" ? quote(value.value) : String(value.value);
}
