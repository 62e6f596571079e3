/** One way in which a wrapped engine misbehaves. */
export interface PlantedFault {
  /** What the engine reads in place of each file of the configuration. */
  config?(text: string): string;
  /** Whether it takes notice of an argument. */
  heeds?(argument: string): boolean;
  /** What becomes of each object in the state, once an apply has written it. */
  object?(object: StoredInstance): StoredInstance | undefined;
  /** What becomes of the plan as it is printed, and as JSON. */
  text?(text: string): string;
  json?(text: string): string;
  /** What becomes of what an apply prints. */
  progress?(text: string): string;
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
  "ignores conditions": { config: (text) => text.replace(/^( *)(pre|post)condition \{\n.*?^\1\}\n/gms, "") },

  "loses private data": { object: lacking("private") },
  "never taints": { object: lacking("status") },
  "loses deposed objects": { object: (object) => (object.deposed ? undefined : object) },

  "ignores moved": { config: inBlocks("moved", () => "") },
  "ignores moves between modules": { config: inBlocks("moved", (block) => (block.includes("module.") ? "" : block)) },
  "ignores imports into modules": { config: inBlocks("import", (block) => (block.includes("module.") ? "" : block)) },
  "ignores moves of whole modules": {
    config: inBlocks("moved", (block) => (/from = module\.[^.]*\n/.test(block) ? "" : block)),
  },
  "ignores the providers that a module is given": { config: without("providers") },
  "ignores enabled": { config: without("enabled") },

  "does not print an updated number": { text: (text) => text.replace(/^ +~ \w+ += -?\d+ -> -?\d+\n/gm, "") },
  "prints a string's old and new side the wrong way round": {
    text: (text) => text.replace(/(~ \w+ += )("\w*") -> ("\w*")/g, "$1$3 -> $2"),
  },
  "does not say what forces a replacement": { text: (text) => text.replaceAll(" # forces replacement", "") },
  "calls a replacement an update": { text: (text) => text.replaceAll("must be replaced", "will be updated in-place") },
  "does not count imports": { text: (text) => text.replace(/^Plan: \d+ to import,/m, "Plan:") },
  "does not say that an object moves": { text: (text) => text.replace(/^ +# \(moved from .*\n/gm, "") },
  "does not print a removed output": { text: (text) => text.replace(/^ {2}- \w+ += .* -> null\n/gm, "") },
  "leaves child modules out of the planned values": {
    json: (text) => text.replace(/("planned_values":.*?)"child_modules"(?=.*"resource_changes")/, '$1"unheeded"'),
  },

  "drops marks in templates": { config: (text) => text.replaceAll("{sensitive(", "{(") },
  "drops marks in hash functions": { config: (text) => text.replace(/(md5|sha\d+)\(sensitive\(/g, "$1((") },
  "ignores sensitive on a module's outputs": {
    config: (text) => text.replace(/(value += var\.given\n) *sensitive.*\n/g, "$1"),
  },
  "takes an unknown for null in coalesce": {
    config: (text) => text.replace(/(coalesce\(\()\w+\.step1\.id == ""/g, "$1true"),
  },
  "ignores the defaults of optional attributes": {
    config: (text) => text.replace(/optional\((number|bool), [^()]*\)/g, "optional($1)"),
  },
  "ignores nullable": { config: without("nullable") },
  "ignores validations": { config: (text) => text.replace(/^( *)validation \{\n.*?^\1\}\n/gms, "") },
  "ignores -var": { heeds: (argument) => !argument.startsWith("-var=") },

  // Each of these has the symptom of a known defect, and a part of what that needs.
  "beside a known defect: does not say that a number forces a replacement": {
    text: (text) => text.replace(/(\d) # forces replacement/g, "$1"),
  },
  "beside a known defect: does not print a string that leaves a list": {
    text: (text) => text.replace(/^ +- "\w+",\n/gm, ""),
  },
  "beside a known defect: does not say that it has updated an object in a module": {
    progress: (text) => text.replace(/^module\..*: Modifications complete.*\n/gm, ""),
  },
  "beside a known defect: loses the private data of what is created first": {
    object: (object) => (object.create_before_destroy ? lacking("private")(object) : object),
  },
  "beside a known defect: forgets what is sensitive": { object: lacking("sensitive_attributes") },
};
