import { cpSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { PACKAGE_ROOT } from "../../support/package.js";

// Builds the example provider, for the slow suite and the benchmark. It needs Go.

const SOURCE = join(PACKAGE_ROOT, "examples", "provider");
/** The package with the switches and the acceptance tests. */
export const TESTS = join("internal", "provider");

export interface Switches {
  readonly bugs?: readonly string[];
  readonly release?: "old";
}

/** Each planted bug, with a pattern for the property and the place of the finding that it should give. A crash has no place. */
export const PLANTED: Readonly<Record<string, readonly [property: string, place?: string]>> = {
  "update-forgets-field": ["idempotent|plan-equals-apply", "shelf_book.pages"],
  "update-cannot-clear": ["idempotent|plan-equals-apply", "shelf_book.subtitle"],
  "missing-requires-replace": ["updates-apply", "shelf_bookcase"],
  "nil-block-panic": ["no-crash"],
  "read-misses-drift": ["drift-is-repaired", "shelf_bookcase.name"],
  "read-fails-when-gone": ["drift-is-repaired", "shelf_bookcase"],
  "read-keeps-when-gone": ["drift-is-repaired", "shelf_book"],
  "read-sorts-list": ["idempotent", "shelf_bookcase.sections"],
  "delete-leaves-object": ["objects-tracked", "shelf_book"],
  "import-omits-field": ["import-round-trips", "shelf_book.authors"],
  "data-source-disagrees": ["data-source-agrees", "shelf_bookcase.description"],
  "normalisation-diff": ["idempotent|plan-equals-apply", "shelf_book.shelfmark"],
  "empty-becomes-null": ["plan-equals-apply", "shelf_bookcase.tags"],
  "stale-computed-value": ["plan-equals-apply", "shelf_bookcase.revision"],
  "changed-default": ["upgrade-is-quiet", "shelf_book.loan_days"],
  "upgrader-loses-id": ["upgrade-is-quiet", "shelf_book"],
};

/** Builds the provider into `folder`, and gives what to pass to `--provider`. */
export async function buildShelf(folder: string, switches: Switches = {}): Promise<string> {
  const path = join(folder, "terraform-provider-shelf");
  await execa("go", ["build", "-ldflags", linkerFlags(switches), "-o", path, "."], { cwd: SOURCE });
  return `planfuzz/shelf=${path}`;
}

/** Copies the source, so that tests can be added to it. */
export function copyShelf(folder: string): void {
  cpSync(SOURCE, folder, { recursive: true });
}

/** Compiles the acceptance tests of `source` into the program `path`. */
export async function buildTests(path: string, switches: Switches = {}, source: string = SOURCE): Promise<void> {
  await execa("go", ["test", "-c", "-ldflags", linkerFlags(switches), "-o", path, `./${TESTS}`], { cwd: source });
}

/** What a program of acceptance tests needs to run on the engine at `path`. */
export function acceptanceEnvironment(path: string): Record<string, string> {
  return { TF_ACC: "1", TF_ACC_TERRAFORM_PATH: path };
}

function linkerFlags({ bugs = [], release }: Switches): string {
  const set = (name: string, value: string): string => `-X terraform-provider-shelf/${TESTS}.${name}=${value}`;
  return `${set("bugs", bugs.join(","))} ${set("release", release ?? "")}`;
}
