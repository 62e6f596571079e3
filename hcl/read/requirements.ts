import { type Dictionary, lookup } from "../../support/records.js";
import { type Block, blocksIn, isBody, stringsIn, unwrapped } from "./blocks.js";
import type { Module } from "./module.js";

/** A provider as one module names it. */
export interface Requirement {
  /** Its local name. */
  readonly name: string;
  /** Without a host, as `hashicorp/random`. */
  readonly source: string;
  readonly aliases: readonly string[];
  /** Whether `required_providers` gives its source. */
  readonly isDeclared: boolean;
  /** The first thing that needs it, for messages. Absent where it is only declared. */
  readonly user?: string;
}

export const BUILT_IN = "builtin/terraform";

/** The providers that a module declares or uses. */
export function requirementsOf(module: Module, files: readonly Block[]): Requirement[] {
  const blocks = (type: string, labelCount: number): Block[] =>
    files.flatMap((file) => blocksIn(file, type, labelCount));
  const providerOf = (type: string, body: Dictionary<unknown>): string =>
    (typeof body.provider === "string" ? unwrapped(body.provider).split(".") : type.split("_"))[0] ?? "";
  const called = (text: string): string[] => [...text.matchAll(/\bprovider::([\w-]+)::/g)].map(([, name = ""]) => name);
  const uses = [
    ...module.resources.map(({ path, type, address, body }) => ({
      name: providerOf(type.replace(/^data\./, ""), body),
      user: `${path}: ${address}`,
    })),
    ...[...blocks("ephemeral", 2), ...blocks("action", 2)].map(({ path, labels, body }) => ({
      name: providerOf(labels[0] ?? "", body),
      user: `${path}: ${labels.join(".")}`,
    })),
    ...blocks("provider", 1).map(({ path, labels: [name = ""] }) => ({ name, user: `${path}: provider "${name}"` })),
    ...module.calls.flatMap(({ path, labels, body }) =>
      Object.values(isBody(body.providers) ? body.providers : {}).map((provider) => ({
        name: providerOf("", { provider }),
        user: `${path}: module "${labels[0]}"`,
      })),
    ),
    ...files.flatMap(({ path, body }) =>
      stringsIn(body)
        .flatMap(called)
        .map((name) => ({ name, user: `${path}: a function` })),
    ),
  ];
  const names = new Set([...uses.map(({ name }) => name), ...Object.keys(module.requiredProviders)]);
  return [...names].map((name) => {
    const entry = lookup(module.requiredProviders, name);
    const { source = name === "terraform" ? BUILT_IN : name, configuration_aliases } = isBody(entry) ? entry : {};
    return {
      name,
      source: ["hashicorp", ...String(source).toLowerCase().split("/")].slice(-2).join("/"),
      isDeclared: isBody(entry) && entry.source !== undefined,
      aliases: stringsIn(configuration_aliases).map(unwrapped),
      user: uses.find((use) => use.name === name)?.user,
    };
  });
}

/** An empty `provider` block, in JSON, for each configuration that a module expects from its caller. */
export function providerBlocksFor(requirements: readonly Requirement[]): object[] {
  const aliases = new Set(requirements.flatMap(({ aliases, user }) => (user ? aliases : [])));
  return [...aliases].map((address) => address.split(".")).map(([name = "", alias]) => ({ [name]: { alias } }));
}
