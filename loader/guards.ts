import { isHarmless } from "../hcl/read/harmless.js";
import type { Module, Resource } from "../hcl/read/module.js";
import { staticPath } from "../hcl/read/static-path.js";
import { type Block, blocksIn, labelIn, sets, settingOf, settingsOf } from "../hcl/tree/block.js";
import type { Expr } from "../hcl/tree/expr.js";
import { unquoted } from "../hcl/tree/parse.js";
import { PING } from "../model/scenario/schemas.js";

// What in hand-written HCL could act on anything but the scratch folder, though its providers are offline.

export const WRITES_FILES: readonly string[] = ["local_file", "local_sensitive_file"];

/** A line for each thing that would really happen. An action is a side effect by its nature. */
export function realEffects({ files, resources, transients }: Module): string[] {
  const running = transients.filter(
    (block) => (block.type === "action" && labelIn(block) !== PING) || labelIn(block) === "local_command",
  );
  return [
    ...files.flatMap(({ blocks }) => blocks.flatMap(provisionersOf)),
    ...running.map(({ file, labels }) => `${file.path}: ${labels.join(".")} may run`),
    ...resources.flatMap(effectOf),
  ];
}

export function actsOutside(resource: Resource): boolean {
  return sets(resource.block, "provisioner") || effectOf(resource).length > 0;
}

/** Imports are of real objects only where a provider is not offline, so they are told apart. */
export function imports({ files }: Module): string[] {
  return blocksIn(files, "import").map(
    (block) =>
      `${block.file.path}: ${unquoted(settingOf(block, "to"))?.text} would import a real object, and may change it`,
  );
}

function provisionersOf(owner: Block): string[] {
  return blocksIn(owner, "provisioner")
    .filter((block) => !isHarmless(block))
    .map((block) => {
      const { command, inline, script, scripts, destination } = settingsOf(block);
      const address = owner.labels.join(".") || unquoted(settingOf(owner, "from"))?.text;
      const what = [labelIn(block), (command ?? inline ?? script ?? scripts ?? destination)?.text]
        .filter(Boolean)
        .join(" ");
      return `${block.file.path}: ${address}: ${what} would run`;
    });
}

function effectOf({ type, address, block }: Resource): string[] {
  const where = `${block.file.path}: ${address}`;
  const { url, command, filename } = settingsOf(block);
  if (type === "data.terraform_remote_state") return [`${where} would read a real state`];
  if (type === "data.tls_certificate" && url) return [`${where} would connect to ${url.text}`];
  if (type === "data.local_command") return [`${where} would run ${command?.text}`];
  if (!WRITES_FILES.includes(type) || isInside(filename)) return [];
  return [`${where} would overwrite and then delete ${filename?.text}, which may be outside the copy`];
}

/** A literal path below the module, with no `..` in it. */
function isInside(filename: Expr | undefined): boolean {
  const { base, path, isWhole } = staticPath(filename, {});
  return isWhole && (base ? /^\/(?!.*\.\.)[\w. /-]+$/ : /^(?!.*\.\.)[\w.][\w. /-]*$/).test(path);
}
