import { type Block, blocksIn, unwrapped } from "../../hcl/read/blocks.js";
import type { Module, Resource } from "../../hcl/read/module.js";

// What in hand-written HCL could act on anything but the scratch folder, though its providers are offline.

export const WRITES_FILES: readonly string[] = ["local_file", "local_sensitive_file"];
/** A literal path below the module, with no `..` in it. */
const INSIDE = /^(\$\{path\.(module|root|cwd)\}\/)?(?!.*\.\.)[\w.][\w. /-]*$/;

/** A line for each thing that would really happen. */
export function realEffects(module: Module, files: readonly Block[]): string[] {
  return [...provisioners(files), ...actions(files), ...module.resources.flatMap(effectOf)];
}

export function actsOutside(resource: Resource): boolean {
  return "provisioner" in resource.body || effectOf(resource).length > 0;
}

/** Imports are of real objects only where a provider is not offline, so they are told apart. */
export function imports(files: readonly Block[]): string[] {
  return files
    .flatMap((file) => blocksIn(file, "import", 0))
    .map(({ path, body }) => `${path}: ${unwrapped(String(body.to))} would import a real object, and may change it`);
}

function provisioners(files: readonly Block[]): string[] {
  return files
    .flatMap((file) => [...blocksIn(file, "resource", 2), ...blocksIn(file, "removed", 0)])
    .flatMap((owner) =>
      blocksIn(owner, "provisioner", 1).map(({ path, labels, body }) => {
        const address = owner.labels.join(".") || unwrapped(String(owner.body.from));
        const what = body.command ?? body.inline ?? body.script ?? body.scripts ?? body.destination ?? body;
        return `${path}: ${address}: ${labels[0]} ${JSON.stringify(what)} would run`;
      }),
    );
}

function effectOf({ path, type, address, body }: Resource): string[] {
  const where = `${path}: ${address}`;
  if (type === "data.terraform_remote_state") return [`${where} would read a real state`];
  if (type === "data.tls_certificate" && "url" in body)
    return [`${where} would connect to ${JSON.stringify(body.url)}`];
  if (type === "data.local_command") return [`${where} would run ${JSON.stringify(body.command)}`];
  if (!WRITES_FILES.includes(type) || INSIDE.test(String(body.filename))) return [];
  return [`${where} would overwrite and then delete ${JSON.stringify(body.filename)}, which may be outside the copy`];
}

/** An action is a side effect by its nature. */
function actions(files: readonly Block[]): string[] {
  const runsCommands = ({ labels }: Block): boolean => labels[0] === "local_command";
  return files
    .flatMap((file) => [...blocksIn(file, "action", 2), ...blocksIn(file, "ephemeral", 2).filter(runsCommands)])
    .map(({ path, labels }) => `${path}: ${labels.join(".")} may run`);
}
