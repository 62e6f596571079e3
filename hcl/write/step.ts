import {
  childExpressions,
  type Expression,
  NO_INSTANCE,
  type Reference,
  rootSite,
} from "../../model/scenario/expression.js";
import {
  addressOf,
  configSites,
  engineLabel,
  findResource,
  instanceKeys,
  labelOf,
  plantedId,
  type Resource,
  type Scenario,
  SHARED,
  type Step,
  schemaOf,
  sharesUpstream,
  typeName,
  UPSTREAM,
} from "../../model/scenario/scenario.js";
import { maybeSensitive } from "../../model/scenario/sensitivity.js";
import { type Dictionary, uniqueBy } from "../../support/records.js";
import { paragraphs, quote, writeArguments, writeBlock, writeList, writeSelector, writeTraversal } from "../syntax.js";
import { writeBody } from "./config.js";

/** The child module that references go through: it splits what its caller joined. */
export const RELAY_MODULE: Dictionary<string> = {
  "relay/main.tf": 'variable "joined" {}\n\noutput "parts" {\n  value = split(",", var.joined)\n}\n',
};

/**
 * The root module of one step. `prefix` goes on every name that the scenarios of a batch could share, and
 * `suffix` on every name of a real object.
 */
export function writeStep(scenario: Scenario, index: number, prefix: string = "", suffix: string = ""): string {
  const step = scenario.steps[index];
  return step ? `${new StepWriter(scenario, step, index, prefix, suffix).write().join("\n")}\n` : "";
}

/**
 * The upstream resources of a step, each under a name that is the same in every scenario. `writeStep` leaves out
 * those that a batch shares. They stay in later steps, so that making a value unknown adds no destroy to the graph.
 */
export function writeUpstreams(scenario: Scenario, index: number, prefix: string = ""): Dictionary<string[]> {
  const blocks = scenario.steps.slice(0, index + 1).flatMap(({ resources }, at) => {
    const [type, label] = upstreamName(scenario, at, prefix);
    const isNeeded = resources.some(({ config }) => hasUnknown(config));
    return isNeeded ? [[`${type}.${label}`, writeBlock(`resource "${type}" "${label}"`, [])]] : [];
  });
  return Object.fromEntries(blocks);
}

function hasUnknown(expression: Expression): boolean {
  return expression.unknown !== undefined || childExpressions(expression).some(([, child]) => hasUnknown(child));
}

function upstreamName(scenario: Scenario, index: number, prefix: string): [type: string, label: string] {
  return [typeName(scenario, UPSTREAM, prefix), engineLabel(scenario, UPSTREAM, `step${index + 1}`, prefix)];
}

/** The flags of a step's `plan` command that name resources. */
export function replaceFlags(scenario: Scenario, step: Step, prefix: string = ""): string[] {
  const replaced = step.resources.filter((resource) => resource.replace && instanceKeys(resource).length > 0);
  return replaced.map((resource) => `-replace=${firstInstance(scenario, resource, prefix)}`);
}

/** The references that a step routes through a child module. */
export function relayedReferences(scenario: Scenario, step: Step): Reference[] {
  const references = step.resources
    .flatMap((resource) => configSites(scenario, resource))
    .flatMap(({ expression }) => (expression.kind === "reference" && expression.via === "module" ? [expression] : []));
  return uniqueBy(references, relayName);
}

export function relayName({ resource, attribute }: Reference): string {
  return `${resource}_${attribute}`;
}

function firstInstance(scenario: Scenario, resource: Resource, prefix: string): string {
  const [key] = instanceKeys(resource);
  const selector = key === undefined ? "" : writeSelector(typeof key === "number" ? key : { key });
  return addressOf(scenario, resource, prefix) + selector;
}

class StepWriter {
  constructor(
    private readonly scenario: Scenario,
    private readonly step: Step,
    private readonly index: number,
    private readonly prefix: string,
    private readonly suffix: string,
  ) {}

  write(): string[] {
    return paragraphs([
      this.upstreamPrefix === SHARED
        ? []
        : Object.values(writeUpstreams(this.scenario, this.index, this.prefix)).flat(),
      ...this.step.resources.flatMap((resource) => [this.resource(resource), this.moved(resource)]),
      ...this.imports(),
      ...this.relays(),
      ...this.outputs(),
    ]);
  }

  private get upstreamPrefix(): string {
    return this.prefix && sharesUpstream(this.scenario) ? SHARED : this.prefix;
  }

  private resource(resource: Resource): string[] {
    const { scenario, prefix } = this;
    const { repeat } = resource;
    const schema = schemaOf(scenario, resource.type);
    const repetition: [string, string][] = [];
    if (typeof repeat === "number") repetition.push(["count", String(repeat)]);
    if (typeof repeat === "object") repetition.push(["for_each", `toset(${writeList(repeat.map(quote))})`]);
    const around = {
      never: `${upstreamName(scenario, this.index, this.upstreamPrefix).join(".")}.id == ""`,
      suffix: this.suffix,
      instanceKey: typeof repeat === "number" ? "tostring(count.index)" : "each.key",
      reference: (reference: Reference): string => this.reference(reference, resource),
    };
    const keyword = schema.dataSource ? "data" : "resource";
    const header = `${keyword} "${typeName(scenario, resource.type, prefix)}" "${engineLabel(scenario, resource.type, labelOf(resource), prefix)}"`;
    const body = writeBody(rootSite(schema.type, resource.config), around, repetition);
    return writeBlock(header, paragraphs([body, this.lifecycle(resource)]));
  }

  private lifecycle({ ignore, createBeforeDestroy, replaceTriggeredBy: trigger }: Resource): string[] {
    const settings: [string, string][] = [];
    if (createBeforeDestroy) settings.push(["create_before_destroy", "true"]);
    if (ignore) settings.push(["ignore_changes", ignore === "all" ? "all" : writeList(ignore.map(writeTraversal))]);
    if (trigger) {
      const source = this.named(trigger.resource);
      const watched = trigger.attribute ? `${this.first(source)}.${trigger.attribute}` : this.address(source);
      settings.push(["replace_triggered_by", writeList([watched])]);
    }
    return settings.length === 0 ? [] : writeBlock("lifecycle", writeArguments(settings));
  }

  private reference(reference: Reference, from: Resource): string {
    const source = this.named(reference.resource);
    const all = this.splat(source, reference.attribute);
    const position = typeof from.repeat === "number" ? "count.index" : "0";
    switch (reference.via) {
      case "first":
        if (source.repeat === undefined) return `${this.address(source)}.${reference.attribute}`;
        return `(length(${this.address(source)}) > 0 ? (${all})[0] : ${quote(NO_INSTANCE)})`;
      case "join":
        return `join(",", ${all})`;
      case "element":
        return `element(${instanceKeys(source).length > 0 ? all : `concat(${all}, [${quote(NO_INSTANCE)}])`}, ${position})`;
      case "module":
        return `element(module.${this.prefix}${relayName(reference)}.parts, ${position})`;
    }
  }

  private moved(resource: Resource): string[] {
    if (!resource.renamed) return [];
    const settings = writeArguments([
      ["from", this.address({ ...resource, renamed: undefined })],
      ["to", this.address(resource)],
    ]);
    return writeBlock("moved", settings);
  }

  private imports(): string[][] {
    return (this.step.events ?? []).flatMap((event) => {
      const resource = this.named(event.resource);
      if (event.kind !== "plant" || event.as !== "imported" || instanceKeys(resource).length === 0) return [];
      return [writeBlock("import", [`to = ${this.first(resource)}`, `id = ${quote(plantedId(this.index, event))}`])];
    });
  }

  private relays(): string[][] {
    return relayedReferences(this.scenario, this.step).map((reference) =>
      writeBlock(`module "${this.prefix}${relayName(reference)}"`, [
        'source = "./relay"',
        `joined = join(",", ${this.splat(this.named(reference.resource), reference.attribute)})`,
      ]),
    );
  }

  private outputs(): string[][] {
    return (this.step.outputs ?? []).map(({ resource, field }) => {
      const source = this.named(resource);
      const value = source.repeat === undefined ? `${this.address(source)}.${field}` : this.splat(source, field);
      const settings: [string, string][] = [["value", value]];
      if (maybeSensitive(this.scenario, source, field)) settings.push(["sensitive", "true"]);
      return writeBlock(`output "${this.prefix}${resource}_${field}"`, writeArguments(settings));
    });
  }

  private splat(resource: Resource, attribute: string): string {
    const address = this.address(resource);
    return `${typeof resource.repeat === "object" ? `values(${address})` : address}[*].${attribute}`;
  }

  private address(resource: Resource): string {
    return addressOf(this.scenario, resource, this.prefix);
  }

  private first(resource: Resource): string {
    return firstInstance(this.scenario, resource, this.prefix);
  }

  private named(name: string): Resource {
    const resource = findResource(this.step, name);
    if (!resource) throw new Error(`step ${this.index + 1} has no resource "${name}"`);
    return resource;
  }
}
