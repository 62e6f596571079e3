import { PLACEHOLDER } from "../../../hints/life.js";
import { childrenOf, type Value, valueAt } from "../../../model/values/value.js";

/** What is tried where no hint gives the form of the id. */
export const USUAL_FORMS: readonly string[] = ["{id}", "{name}"];

/** Words with a separator between them, each bare or in brackets: `zone/id`, `<zone>:<name>`, `ZONE-ID,NAME`. */
const COMPOSITE = /[<{[]?[a-z][\w-]*[>}\]]?(?:[/:,|#@][<{[]?[a-z][\w-]*[>}\]]?)+/gi;

/** The id of an object, unless the form names an attribute that is unset or secret. */
export function idIn(form: string, object: Value, secrets: readonly string[]): string | undefined {
  const partOf = (name: string): string => {
    const value = secrets.includes(name) ? undefined : valueAt(object, [name]);
    return value && "value" in value ? String(value.value) : "";
  };
  const isWhole = [...form.matchAll(PLACEHOLDER)].every(([, name = ""]) => partOf(name) !== "");
  return isWhole ? form.replace(PLACEHOLDER, (_, name: string) => partOf(name)) : undefined;
}

/** The form that an importer's refusal asks for, if each of its words stands for an attribute. */
export function formAskedFor(refusal: string, type: string, object: Value): string | undefined {
  const names = childrenOf(object).map(([name]) => String(name));
  const plain = (word: string): string => word.toLowerCase().replace(/[^a-z0-9]/g, "");
  const own = plain(type.slice(type.lastIndexOf("_")));
  const attributeFor = (word: string): string | undefined =>
    [word, `${word}id`, `${word}name`, word.replace(own, "") || "id"]
      .flatMap((spelling) => names.filter((name) => plain(name) === spelling))
      .at(0);
  for (const [composite] of refusal.matchAll(COMPOSITE)) {
    const form = composite.replace(/[^/:,|#@]+/g, (word) => `{${attributeFor(plain(word)) ?? ""}}`);
    if (!form.includes("{}")) return form;
  }
  return undefined;
}

/** The form of an id, if that is made of what was `planned` for its object, separators, and the fixed words of a path. */
export function formShownBy(id: string, planned: Value): string | undefined {
  const parts = childrenOf(planned)
    .flatMap(([name, value]) =>
      name !== "id" && value.kind === "string" && value.value ? [[name, value.value] as const] : [],
    )
    .sort(([, a], [, b]) => b.length - a.length);
  let [rest, form] = [id, ""];
  while (rest !== "") {
    const [name, text = /^([^\w{}]|[a-z]+\/)/.exec(rest)?.[0]] = parts.find(([, one]) => rest.startsWith(one)) ?? [];
    if (text === undefined) return undefined;
    [rest, form] = [rest.slice(text.length), form + (name === undefined ? text : `{${name}}`)];
  }
  return form || undefined;
}
