import { stringsIn } from "./blocks.js";
import type { ModuleTree } from "./module.js";
import { type Link, sourcesOf } from "./references.js";
import { traversalsIn } from "./traversals.js";

// All that each thing in a module might wait for. `PREFIX*` stands for what its call and its providers wait for, and
// `PREFIXoutput.*` for everything in it.

export function possibleLinks({ module, prefix, children }: ModuleTree): Link[] {
  const mentioned = (json: unknown): string[] => {
    const spelled = traversalsIn(json).map(({ names }) => names.join("."));
    return sourcesOf([json, spelled], prefix);
  };
  const link = (address: string, json: unknown): Link => [address, [...mentioned(json), `${prefix}*`]];
  const awaitedModules = (bodies: readonly { readonly depends_on?: unknown }[]): string[] =>
    stringsIn(bodies.map(({ depends_on }) => depends_on)).flatMap((text) => /module\.[^.[}]+/.exec(text) ?? []);
  const own = [
    ...module.resources.map(({ address, versions }) => link(prefix + address, [versions, awaitedModules(versions)])),
    ...module.transients.map(({ address, body }) => link(prefix + address, [body, awaitedModules([body])])),
    ...Object.entries(module.locals).map(([name, json]) => link(`${prefix}local.${name}`, json)),
    ...module.variables.map(({ labels, body }) => link(`${prefix}var.${labels[0]}`, body.validation)),
    ...module.outputs.map(({ labels, body }) => link(`${prefix}output.${labels[0]}`, [body, awaitedModules([body])])),
  ];
  const steering = module.steering.map(({ body }) => body);
  return [
    ...own,
    [`${prefix}*`, mentioned(steering)],
    [
      `${prefix}output.*`,
      [`${prefix}*`, ...own.map(([address]) => address), ...children.map(({ tree }) => `${tree.prefix}output.*`)],
    ],
    ...children.flatMap(({ call: { body }, tree }) => {
      const { count, for_each, depends_on, lifecycle } = body;
      const isRepeated = count !== undefined || for_each !== undefined || lifecycle !== undefined;
      return [
        ...Object.entries(body).map(([name, json]) => link(`${tree.prefix}var.${name}`, json)),
        link(`${tree.prefix}*`, [count, for_each, depends_on, lifecycle, awaitedModules([body])]),
        // To pick an output of one instance is to refer to the module as a whole.
        ...(isRepeated ? tree.module.outputs : []).map(({ labels }): Link => {
          return [`${tree.prefix}output.${labels[0]}`, [`${tree.prefix}output.*`]];
        }),
      ];
    }),
  ];
}
