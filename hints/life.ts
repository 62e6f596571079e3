import type { Type } from "../model/values/type.js";
import type { Life } from "./hint.js";
import type { Json } from "./json.js";
import type { Layers } from "./keywords.js";
import { isAttribute } from "./read-value.js";

/** Stands for a top-level attribute in the form of an id. */
export const PLACEHOLDER: RegExp = /\{(\w+)\}/g;

/** Reads the keywords about a resource type's objects. A module's variables have no `type`, and none of these. */
export function readLife(layers: Layers, type: Type | undefined): Life {
  const [form, unreadable, lives, contests, alwaysValid] = (
    ["importId", "unreadable", "lives", "contests", "alwaysValid"] as const
  ).map((name) => layers.top(name));
  if (!type) {
    (form ?? unreadable ?? lives ?? contests ?? alwaysValid)?.fail("this keyword is for a provider's resource types");
    return { unreadable: [] };
  }
  return {
    importId: form && readForm(form, type),
    contests: contests?.items().map((json) => json.string()),
    alwaysValid: alwaysValid?.boolean(),
    unreadable: (unreadable?.items() ?? [])
      .filter((json) => isAttribute(type, json.string(), json))
      .map((json) => json.string()),
    lives:
      lives &&
      ((["in-state", "forever"] as const).find((word) => word === lives.string()) ??
        lives.fail('must be "in-state" or "forever"')),
  };
}

function readForm(json: Json, type: Type): string | false {
  if (json.kind === "boolean" && !json.boolean()) return false;
  const names = json.kind === "string" ? [...json.string().matchAll(PLACEHOLDER)] : [];
  if (names.length === 0) json.fail('must name an attribute in braces, as "{zone}/{id}" does, or be false');
  return names.every(([, name = ""]) => isAttribute(type, name, json)) && json.string();
}
