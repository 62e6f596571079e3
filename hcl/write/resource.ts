import { locate } from "../../model/scenario/address.js";
import type { Reference, Spelling } from "../../model/scenario/expression.js";
import { NO_INSTANCE, rootSite } from "../../model/scenario/expression.js";
import { UPSTREAM_ID } from "../../model/scenario/module-tree.js";
import type { Resource } from "../../model/scenario/scenario.js";
import { instanceKeys, schemaOf } from "../../model/scenario/scenario.js";
import { paragraphs, quote, writeArguments, writeBlock, writeList, writeTraversal } from "../syntax.js";
import { writeBody } from "./config.js";
import type { Scope } from "./scope.js";
import { firstKey, wireName } from "./scope.js";

/** A `resource` or `data` block. `suffix` ends each name of a real object. */
export function writeResource(scope: Scope, resource: Resource, suffix: string): string[] {
  const { scenario, prefix } = scope;
  const { repeat, config } = resource;
  const repetition: [string, string][] = [];
  if (typeof repeat === "number") repetition.push(["count", String(repeat)]);
  if (typeof repeat === "object") repetition.push(["for_each", `toset(${writeList(repeat.map(quote))})`]);
  const around = {
    never: `${scope.value(UPSTREAM_ID)} == ""`,
    suffix,
    instanceKey: typeof repeat === "number" ? "tostring(count.index)" : "each.key",
    reference: (reference: Reference): string => writeReference(scope, reference, resource),
  };
  const { mode, type, name } = locate(scenario, resource, prefix);
  const body = writeBody(rootSite(schemaOf(scenario, resource.type).type, config), around, repetition);
  return writeBlock(
    `${mode === "data" ? "data" : "resource"} "${type}" "${name}"`,
    paragraphs([body, writeArguments(scope.dependsOn(resource.dependsOn)), writeLifecycle(scope, resource)]),
  );
}

function writeLifecycle(
  scope: Scope,
  { ignore, createBeforeDestroy, preventDestroy, replaceTriggeredBy: trigger }: Resource,
): string[] {
  const settings: [string, string][] = [];
  if (createBeforeDestroy) settings.push(["create_before_destroy", "true"]);
  if (preventDestroy) settings.push(["prevent_destroy", "true"]);
  if (ignore) settings.push(["ignore_changes", ignore === "all" ? "all" : writeList(ignore.map(writeTraversal))]);
  if (trigger) {
    const source = scope.named(trigger.resource);
    const watched = scope.address(source) + (trigger.attribute ? `${firstKey(source)}.${trigger.attribute}` : "");
    settings.push(["replace_triggered_by", writeList([watched])]);
  }
  return settings.length === 0 ? [] : writeBlock("lifecycle", writeArguments(settings));
}

function writeReference(scope: Scope, reference: Reference & Spelling, from: Resource): string {
  const source = scope.named(reference.resource);
  const local = reference.local && `local.${scope.own(wireName(reference))}`;
  const all = local ? (source.repeat === undefined ? `[${local}]` : local) : scope.all(reference);
  const position = typeof from.repeat === "number" ? "count.index" : "0";
  switch (reference.via) {
    case "first":
      if (source.repeat === undefined) return local ?? scope.value(reference);
      return `(length(${scope.declares(source) && !local ? scope.address(source) : all}) > 0 ? (${all})[0] : ${quote(NO_INSTANCE)})`;
    case "join":
      return `join(",", ${all})`;
    case "element":
      return `element(${instanceKeys(source).length > 0 ? all : `concat(${all}, [${quote(NO_INSTANCE)}])`}, ${position})`;
    case "module":
      return `element(module.${scope.own(wireName(reference))}.parts, ${position})`;
  }
}
