import type { Product } from "../model/release.js";
import type { Pass } from "../model/scenario/edit.js";
import type { Marks, Site, Spelling } from "../model/scenario/expression.js";
import type { Event, Resource, ResourceScenario, Step } from "../model/scenario/scenario.js";
import type { Traversal } from "../model/values/path.js";
import type { Schema } from "../model/values/schema.js";
import type { Field, Type } from "../model/values/type.js";
import type { Chance } from "../support/chance.js";

/** A part of the language or of the provider protocol: how it is drawn, detected and shrunk away. */
export interface FeatureDefinition {
  /** Always available, whatever `--features` says. */
  readonly core?: true;
  /** Breaks the provider contract, so `all` leaves it out. */
  readonly faulty?: true;
  /** The first version that has it: of both engines, or of each that has it at all. */
  readonly since?: string | Readonly<Partial<Record<Product, string>>>;
  /** The share of scenarios that switch it on. A random subset each time brings up rare combinations. */
  readonly share?: number;
  /** The same among the scenarios that are graphs. One without a share never has it. */
  readonly graphShare?: number;
  /** It is one of the scenarios that are an expression. */
  readonly inExpressions?: true;

  /** Its settings on a managed resource in one step. A feature of schemas or values is drawn with those. */
  draw?(chance: Chance, context: DrawContext): Partial<Resource>;
  /** What would make an engine rightly refuse its use on a resource. */
  flaw?(resource: Resource, step: Step, scenario: ResourceScenario): string | false | undefined;
  stepFlaw?(step: Step, index: number, scenario: ResourceScenario): string | false | undefined;
  readonly traits?: Detectors;

  // Where a scenario keeps it. Shrinking takes each of these away.
  readonly option?: keyof Resource;
  readonly schemaFlag?: keyof Schema;
  readonly fieldFlags?: readonly (keyof Field)[];
  readonly mark?: keyof Marks | keyof Spelling;
  /** Any other edit that takes it, or a part of it, from a resource. */
  lessen?(resource: Resource): Resource;
  /** And those that take it from a step or a scenario. */
  readonly shrink?: Pass;
}

export interface DrawContext {
  /** The resource in the step before. */
  readonly last?: Resource;
  /** Whether its lasting settings stay as they were there. */
  readonly stays: boolean;
  /** The resources that it may depend on, each in this step and the later ones. */
  readonly earlier: readonly {
    readonly name: string;
    readonly schema: Schema;
    readonly versions: readonly Resource[];
  }[];
}

/**
 * A trait is something that a scenario uses beyond the plainest case: one resource with an optional string, applied
 * twice. Traits name findings, so one that has been released keeps its name and its meaning.
 */
export type Traits = string | false | undefined | readonly (string | false | undefined)[];

/** The parts of a scenario in which a trait can be seen. Those in `field`, `site` and `history` are a top-level field's. */
export interface Parts {
  readonly scenario: ResourceScenario;
  readonly schema: Schema;
  readonly step: Step;
  readonly event: Event;
  readonly resource: Resource;
  readonly field: Field;
  readonly site: Site;
  readonly history: FieldHistory;
}

export type Detectors = { readonly [Part in keyof Parts]?: (part: Parts[Part]) => Traits };

/** A top-level field of one resource, through all steps. */
export interface FieldHistory {
  /** The resource's. */
  readonly type: Type;
  /** All that is written in it: in configurations, and as remote values. */
  readonly sites: readonly Site[];
  /** By step, the ignored paths that lead into it. */
  readonly ignores: readonly (readonly Traversal[])[];
}

export type Definitions = Readonly<Record<string, FeatureDefinition>>;
