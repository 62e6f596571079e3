/** One way in which a wrapped engine misbehaves. */
export interface PlantedFault {
  /** What the engine reads in place of each file of the configuration. */
  config?(text: string): string;
  /** Whether it takes notice of an argument. */
  heeds?(argument: string): boolean;
  /** What becomes of each object in the state, once an apply has written it. */
  object?(object: StoredInstance): StoredInstance | undefined;
}

export type StoredInstance = Readonly<Record<string, unknown>>;

/** Edits each top-level block of one type. */
const inBlocks =
  (type: string, edit: (block: string) => string) =>
  (text: string): string =>
    text.replace(new RegExp(`^${type} [^\\n]*\\{\\n.*?^\\}\\n|^${type} \\{\\n.*?^\\}\\n`, "gms"), edit);

const without =
  (setting: string) =>
  (text: string): string =>
    text.replace(new RegExp(`^ *${setting} *=.*\\n`, "gm"), "");
const lacking =
  (key: string) =>
  ({ [key]: _, ...object }: StoredInstance): StoredInstance =>
    object;

export const FAULTS: Readonly<Record<string, PlantedFault>> = {
  "ignores depends_on on resources": { config: inBlocks("resource", without("depends_on")) },
  "ignores depends_on on modules": { config: inBlocks("module", without("depends_on")) },
  "ignores depends_on on data sources": { config: inBlocks("data", without("depends_on")) },
  "heeds only the first of depends_on": { config: (text) => text.replace(/(depends_on *= \[[^,\n]*),.*/g, "$1]") },
  "ignores create_before_destroy": { config: without("create_before_destroy") },
  "always creates before it destroys": {
    config: inBlocks("resource", (block) =>
      block.includes("lifecycle") ? block : block.replace(/\}\n$/, "lifecycle {\ncreate_before_destroy = true\n}\n}\n"),
    ),
  },
  "forgets dependencies": { object: lacking("dependencies") },
  "forgets create_before_destroy": { object: lacking("create_before_destroy") },

  "ignores prevent_destroy": { config: without("prevent_destroy") },
  "ignores -target": { heeds: (argument) => !argument.startsWith("-target") },
  "ignores -exclude": { heeds: (argument) => !argument.startsWith("-exclude") },
  "ignores -replace": { heeds: (argument) => !argument.startsWith("-replace") },
  "ignores replace_triggered_by": { config: without("replace_triggered_by") },
  "destroys what is to be forgotten": { config: inBlocks("removed", () => "") },
  "ignores conditions": { config: (text) => text.replace(/^ *(pre|post)condition \{.*?\}\n/gms, "") },

  "loses private data": { object: lacking("private") },
  "never taints": { object: lacking("status") },
  "loses deposed objects": { object: (object) => (object.deposed ? undefined : object) },

  "ignores moved": { config: inBlocks("moved", () => "") },
  "ignores moves between modules": { config: inBlocks("moved", (block) => (block.includes("module.") ? "" : block)) },
  "ignores imports into modules": { config: inBlocks("import", (block) => (block.includes("module.") ? "" : block)) },
};
