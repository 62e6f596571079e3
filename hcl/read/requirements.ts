import { lookup } from "../../support/records.js";
import { type Block, blocksIn, callsTo, labelIn, settingOf } from "../tree/block.js";
import type { Expr } from "../tree/expr.js";
import { entriesOf, itemsOf, stringIn } from "../tree/expr.js";
import { unquoted } from "../tree/parse.js";
import type { Module } from "./module.js";
import { addressIn } from "./module.js";
import { referencesOf } from "./references.js";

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
export function requirementsOf({ files, resources, transients, calls, requiredProviders }: Module): Requirement[] {
  const rootOf = (provider: Expr | undefined): string | undefined => referencesOf(unquoted(provider))[0]?.names[0];
  const use = (name: string | undefined, { file }: Block, user: string): [string, string] => [
    name ?? "",
    `${file.path}: ${user}`,
  ];
  const uses = [
    ...[...resources.map(({ block }) => block), ...transients.filter(({ type }) => type !== "check")].map((block) =>
      use(rootOf(settingOf(block, "provider")) ?? labelIn(block).split("_")[0], block, addressIn(block)),
    ),
    ...blocksIn(files, "provider").map((block) => use(labelIn(block), block, `provider "${labelIn(block)}"`)),
    ...calls.flatMap((call) => {
      const passed = settingOf(call, "providers");
      return (passed?.kind === "object" ? passed.entries : []).map(([, provider]) =>
        use(rootOf(provider), call, `module "${labelIn(call)}"`),
      );
    }),
    ...files.flatMap((file) =>
      callsTo(/^provider::/, file).map(({ name }) => use(name.split("::")[1], file, "a function")),
    ),
  ];
  return [...new Set([...uses.map(([name]) => name), ...Object.keys(requiredProviders)])].map((name) => {
    const { source, configuration_aliases: aliases } = entriesOf(lookup(requiredProviders, name));
    const address = stringIn(source) ?? (name === "terraform" ? BUILT_IN : name);
    return {
      name,
      source: ["hashicorp", ...address.toLowerCase().split("/")].slice(-2).join("/"),
      isDeclared: source !== undefined,
      aliases: itemsOf(aliases).map((alias) => stringIn(alias) ?? alias.text),
      user: uses.find(([used]) => used === name)?.[1],
    };
  });
}

/** An empty `provider` block, in JSON, for each configuration that a module expects from its caller. */
export function providerBlocksFor(requirements: readonly Requirement[]): object[] {
  const aliases = new Set(requirements.flatMap(({ aliases, user }) => (user ? aliases : [])));
  return [...aliases].map((address) => address.split(".")).map(([name = "", alias]) => ({ [name]: { alias } }));
}
