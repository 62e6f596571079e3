import { z } from "zod";
import type { Provider } from "../../engine/install/providers.js";
import { classify, isProviderGone } from "../../engine/parse/messages.js";
import type { Workspace } from "../../engine/process/workspace.js";
import { writeBlock } from "../../hcl/syntax.js";
import { writeBody } from "../../hcl/write/config.js";
import { textOfLines } from "../../hcl/write/step.js";
import { type Expression, rootSite } from "../../model/scenario/expression.js";
import { says } from "../../model/trace/message.js";
import type { Type } from "../../model/values/type.js";

/** A configuration to ask about. */
export interface Sample {
  readonly name: string;
  readonly type: Type;
  readonly config: Expression;
}

export interface Refusal {
  readonly message: string;
  /** The names of the blocks and the attribute that the engine points at. */
  readonly route: readonly string[];
}

/** Stands for the suffix of a `unique` string. */
const SUFFIX = "pf0a1b2c3d";
const UNKNOWN = "terraform_data.unknown.id";

const answer = z.object({
  diagnostics: z.array(
    z.object({
      severity: z.string(),
      summary: z.string(),
      detail: z.string().default(""),
      range: z.object({ filename: z.string(), start: z.object({ line: z.int() }) }).optional(),
    }),
  ),
});

/**
 * What the provider's validators say of each sample. `validate` neither configures a provider nor creates anything.
 * Gives nothing if the provider died on the way, since its silence would pass for consent.
 */
export async function refusalsOf(
  samples: readonly Sample[],
  provider: Provider,
  workspace: Workspace,
  signal?: AbortSignal,
): Promise<Refusal[][] | undefined> {
  const around = { never: "false", instanceKey: "null", suffix: SUFFIX, reference: (): string => UNKNOWN };
  const texts = samples.map(({ name, type, config }, at) =>
    writeBlock(`resource "${name}" "sample${at}"`, writeBody(rootSite(type, config), around)),
  );
  const required = samples.map(({ name }) => [name.split("_")[0], { source: provider.product }]);
  const settings = {
    terraform: { required_providers: Object.fromEntries(required) },
    resource: { terraform_data: { unknown: {} } },
  };
  const files = new Map(texts.map((lines, at) => [`sample${at}.tf`, textOfLines(lines)]));
  workspace.provider.serve([]);
  workspace.folder.load({ files: files.set("main.tf.json", JSON.stringify(settings)), providers: [provider] });
  const { stdout } = await workspace.run(["validate", "-no-color", "-json"], { signal });
  const diagnostics = answer.safeParse(parsed(stdout)).data?.diagnostics;
  if (!diagnostics || diagnostics.some(({ summary }) => isProviderGone(`Error: ${summary}`))) return undefined;

  const refusals = samples.map((): Refusal[] => []);
  for (const { severity, summary, detail, range } of diagnostics) {
    const at = Number(/^sample(\d+)\.tf$/.exec(range?.filename ?? "")?.[1]);
    // What the SDK calls a bug is for a run to find, and must not be learnt away.
    if (severity !== "error" || !range || says(classify(`${summary}\n${detail}`), "provider-bug")) continue;
    refusals[at]?.push({ message: `${summary}\n${detail}`, route: routeTo(texts[at] ?? [], range.start.line) });
  }
  return refusals;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Each level of blocks is indented by two more spaces. */
function routeTo(lines: readonly string[], line: number): string[] {
  const route: string[] = [];
  for (const text of lines.slice(1, line)) {
    const [, indent = "", name] = /^( +)(\w+)/.exec(text) ?? [];
    if (name) route.splice(indent.length / 2 - 1, route.length, name);
  }
  return route;
}
