import { dirname, join } from "node:path";
import { type ExampleEdit, type ExampleStep, isOneOf, type Rewrite, SPOILINGS } from "../../model/scenario/example.js";
import { OVERRIDE_FILE } from "../read/module.js";
import { type Block, blocksIn, labelIn, sets, settingOf } from "../tree/block.js";
import { stringIn } from "../tree/expr.js";
import { unquoted } from "../tree/parse.js";
import { isAllowedAt } from "./rewrites.js";
import { type Validity, validityWith } from "./settings.js";
import { type BlockSite, blocksOfStep, type ExprSite } from "./sites.js";

// What the language's pages say of a valid example after one edit.

const UNKNOWN: readonly Rewrite[] = [
  "unknown",
  "typed-unknown",
  "sensitive-unknown",
  "ephemeral-unknown",
  "unknown-null",
];
const EPHEMERAL: readonly Rewrite[] = ["ephemeral", "ephemeral-unknown"];
const NULL: readonly Rewrite[] = ["null", "typed-null", "sensitive-null"];
const SCALAR: readonly Rewrite[] = ["text", "number", "bool"];
const COLLECTION: readonly Rewrite[] = ["empty-list", "empty-map", "in-list", "in-map"];

/** What each place's page says that it does not take, as its whole value. */
const REFUSED: readonly (readonly [place: RegExp, readonly Rewrite[]])[] = [
  [/^(resource|data|module)\.count$/, [...UNKNOWN, ...EPHEMERAL, ...NULL, ...SCALAR, ...COLLECTION]],
  [/^(resource|data|module)\.for_each$/, [...UNKNOWN, ...EPHEMERAL, ...NULL, ...SCALAR, "sensitive"]],
  [
    /^(resource|data|module)\.lifecycle\.enabled$/,
    [...UNKNOWN, ...EPHEMERAL, ...NULL, ...COLLECTION, "sensitive", "text"],
  ],
  [/^import\.id$/, [...UNKNOWN, ...NULL, ...COLLECTION]],
  [/^import\.for_each$/, [...UNKNOWN, ...SCALAR]],
  [/^(resource|data|output)\..*condition\.condition$/, [...NULL, ...COLLECTION, "text"]],
  [
    /^(output\.value|(import|moved|removed)\.(from|to|id|identity)|.*\.(\w+condition|assert|validation)\.\w+)$/,
    ["omitted"],
  ],
];

/** Terraform does not read it, and OpenTofu reads it in place of the `.tf` file with its name. */
const TOFU_FILE = /\.tofu(\.json)?$/;

/** These may name what is declared nowhere, or are evaluated only during an apply. */
const MAY_DANGLE = /^(moved|removed|action)\.|provisioner\./;

/** Blocks of these types have no name that another could clash with. */
const MAY_REPEAT = ["import", "moved", "removed", "terraform"];

/** A refusal of a value that is unknown, sensitive or ephemeral may follow from a `valid` edit too. */
export function validityOf({ edit, site }: { edit: ExampleEdit; site: BlockSite | ExprSite }): Validity {
  // An override may not have every setting, and may replace what an edit has added or spoilt.
  if (site.isMerged && (edit.kind === "set" || edit.kind === "repeat")) return "doubtful";
  if (edit.kind === "set") return validityWith(site.block, edit.setting);
  if (edit.kind === "repeat") return MAY_REPEAT.includes(site.block.type) ? "doubtful" : "invalid";
  if (edit.kind !== "rewrite" || !("place" in site)) return edit.kind === "drop" ? "doubtful" : "valid";
  if (isRefusedAt(site, edit.as)) return "invalid";
  return isOneOf(SPOILINGS, edit.as) || !isAllowedAt(site, edit.as) ? "doubtful" : "valid";
}

function isRefusedAt(site: ExprSite, as: Rewrite): boolean {
  return as.startsWith("no-")
    ? !MAY_DANGLE.test(site.place) && (as !== "no-attribute" || namesAttribute(site))
    : site.at.part === 0 && REFUSED.some(([place, rewrites]) => place.test(site.place) && rewrites.includes(as));
}

/** Whether the engine is sure to evaluate a site: nothing overrides it, its block is in use, and each call on the way has an instance. */
export function isEvaluated(step: ExampleStep, site: BlockSite | ExprSite): boolean {
  const hasInstance = (block: Block): boolean => {
    const [count, each] = [settingOf(block, "count"), settingOf(block, "for_each")];
    return (
      (!count || (count.kind === "number" && count.value !== "0")) &&
      (!each || (each.kind === "object" && each.entries.length > 0)) &&
      !blocksIn(block, "lifecycle").some((one) => sets(one, "enabled"))
    );
  };
  const isCalled = (folder: string, callees: readonly string[] = []): boolean =>
    folder === "." ||
    blocksOfStep(step).some(({ at, block }) => {
      const [caller, source = ""] = [dirname(at.file), stringIn(settingOf(block, "source"))];
      const calls = block.type === "module" && join(caller, source) === folder && !callees.includes(folder);
      return calls && hasInstance(block) && isCalled(caller, [...callees, folder]);
    });
  const isOfInstance = "place" in site && !/^(count|for_each|lifecycle\.enabled)$/.test(site.at.argument);
  return (
    !Object.keys(step.files).some((path) => OVERRIDE_FILE.test(path) || TOFU_FILE.test(path)) &&
    (!isOfInstance || hasInstance(site.block)) &&
    (site.block.type !== "provider" ||
      blocksOfStep(step).some((one) => isServedBy(one, site) && hasInstance(one.block))) &&
    isCalled(dirname(site.at.file))
  );
}

/** A provider is configured only for the resources that use it. */
function isServedBy({ at, block }: BlockSite, provider: BlockSite | ExprSite): boolean {
  const alias = stringIn(settingOf(provider.block, "alias"));
  const named = unquoted(settingOf(block, "provider"))?.text ?? labelIn(block).replace(/_.*/, "");
  return (
    ["resource", "data"].includes(block.type) &&
    dirname(at.file) === dirname(provider.at.file) &&
    named.replace(/\[.*/s, "") === [labelIn(provider.block), alias ?? []].flat().join(".")
  );
}

/** A resource's attributes are checked against its schema wherever they are named. A module's outputs need an instance. */
function namesAttribute({ expr }: ExprSite): boolean {
  return expr.kind === "reference" && expr.root !== "module";
}
