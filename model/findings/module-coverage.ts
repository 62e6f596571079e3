import { Counter } from "../../support/counter.js";

/** What the cases of a run reached in a module. */
export interface ModuleCoverage {
  /** Its resources and data sources, and those of the modules that it calls. One is reached once it has had an instance. */
  readonly blocks: readonly Reach[];
  /** One is reached once an input that sets it has been planned. */
  readonly variables: readonly Reach[];
}

export interface Reach {
  readonly address: string;
  readonly file: string;
  readonly line: number;
  readonly reached: boolean;
  readonly cases: number;
  /** Why it was not reached. */
  readonly why?: string;
}

/** With more cases for each address. */
export function withCases({ blocks, variables }: ModuleCoverage, casesOf: (address: string) => number): ModuleCoverage {
  const counted = (one: Reach): Reach => {
    const cases = one.cases + casesOf(one.address);
    return { ...one, cases, reached: cases > 0, why: cases > 0 ? undefined : one.why };
  };
  return { blocks: blocks.map(counted), variables: variables.map(counted) };
}

/** What several runs on one module reached together. */
export function uniteCoverage([first, ...others]: readonly ModuleCoverage[]): ModuleCoverage | undefined {
  const counter = new Counter();
  for (const { address, cases } of others.flatMap(({ blocks, variables }) => [...blocks, ...variables]))
    counter.add([address], cases);
  return first && withCases(first, (address) => counter.of(address));
}
