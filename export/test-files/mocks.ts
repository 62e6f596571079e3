import type { Provider } from "../../engine/install/providers.js";
import { providerFor } from "../../engine/install/providers.js";
import { filesOfTree, treesIn } from "../../hcl/read/module.js";
import { referencesOf } from "../../hcl/read/references.js";
import type { Requirement } from "../../hcl/read/requirements.js";
import { paragraphs, quote, writeBlock, writeObject } from "../../hcl/syntax.js";
import { itemsIn, sets, settingOf, stringsIn } from "../../hcl/tree/block.js";
import { writeValue } from "../../hcl/write/value.js";
import type { Folder } from "../../loader/prepare.js";
import type { FolderStep } from "../../loader/step.js";
import { isComputed } from "../../model/values/type.js";
import { plausibleValue } from "../../provider/simulated/plausible.js";
import type { SimulatedProviders } from "../../provider/simulated/providers.js";
import { lookup, uniqueBy } from "../../support/records.js";

/** A test can mock only the providers of the root module. */
export function escapeFromMocks({ first, providers }: Folder): string | undefined {
  const [own] = treesIn(first.tree)
    .slice(1)
    .flatMap(({ module }) => module.steering)
    .filter((block) => block.type === "provider" && itemsIn(block).length > 0);
  if (own) return `${own.file.path} configures one of its own`;
  const unnamed = providers.find((one) => !one.product.startsWith("hashicorp/") && namesOf(one, first).length === 0);
  return unnamed && `add ${unnamed.product} to its required_providers, so that the test can mock it`;
}

function namesOf(provider: Provider, { requirements }: FolderStep): Requirement[] {
  return requirements.filter(({ source }) => providerFor(source, [provider]));
}

/** The engine's mocks make up random strings and empty lists, so they get the values that the module reads. */
export function mocks({ first, providers }: Folder, { schemas, given }: SimulatedProviders): string[][] {
  const read = referencesOf(filesOfTree(first.tree));
  const defaultsOf = (key: string): [string, string][] =>
    Object.entries(lookup(schemas, key)?.type.fields ?? {}).flatMap(([name, field]): [string, string][] => {
      const isSet = first.resources.some(({ type, block }) => type === key && sets(block, name));
      const isRead = read.some(
        ({ names, expr }) =>
          names.join(".").startsWith(`${key}.`) && expr.steps.some((step) => "name" in step && step.name === name),
      );
      if (!isComputed(field) || isSet || !isRead || (name === "id" && !key.startsWith("data."))) return [];
      const owner = { type: key.replace(/^data\./, ""), serial: 1 };
      return [[name, writeValue(lookup(lookup(given, key) ?? {}, name) ?? plausibleValue(owner, name, field.type))]];
    });
  return providers.flatMap((provider) => {
    const blocks = Object.keys(schemas).flatMap((key) => {
      const [type, defaults] = [key.replace(/^data\./, ""), defaultsOf(key)];
      if (!type.startsWith(`${provider.name}_`) || defaults.length === 0) return [];
      return [
        writeBlock(`mock_${type === key ? "resource" : "data"} ${quote(type)}`, [
          `defaults = ${writeObject(defaults)}`,
        ]),
      ];
    });
    const named = namesOf(provider, first);
    return (named.length > 0 ? named : [{ name: provider.name, aliases: [] }]).flatMap(({ name, aliases }) => {
      const configured = first.tree.module.steering.filter(({ labels }) => labels[0] === name);
      const all = [
        ...aliases.map((one) => one.split(".")[1] ?? ""),
        ...stringsIn(configured.map((block) => settingOf(block, "alias"))),
      ];
      const settings = [[], ...uniqueBy(all).map((alias) => [`alias = ${quote(alias)}`])];
      return settings.map((own) => writeBlock(`mock_provider ${quote(name)}`, paragraphs([own, ...blocks])));
    });
  });
}
