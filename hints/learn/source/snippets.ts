import type { Block } from "../../../hcl/tree/block.js";
import { parseFile } from "../../../hcl/tree/parse.js";
import { InputError } from "../../../support/errors.js";
import type { Repository } from "./repository.js";

/** Stands where a test fills something in. */
export const BLANK = "PLANFUZZ_BLANK";

const FENCE = /^ *```\w*\n(.*?)^ *```/gms;
/** A raw string, or several with something added between them. */
const RAW_STRING = /`([^`]*(?:`\s*\+[^`\n]*\+\s*`[^`]*)*)`/g;
const VERB = /%(?:\[\d+\])?[+#]?([sdqvtf])|\{\{[^}]*\}\}/g;
/** From its heading to the brace that ends that line, or stands under it. */
const RESOURCE = /^([ \t]*)resource\s+"?(\w+)"?\s.*\{(?:\s*\}|.*\}$|[^\n]*\n(?:.*\n)*?\1\})/gm;

/** The `resource` blocks of a repository, those together that may refer to each other. Those that don't parse are left out. */
export function snippetsIn({ pages, examples, tests }: Repository, isWanted: (type: string) => boolean): Block[][] {
  const texts = [
    ...tests.flatMap(({ text }) => [...text.matchAll(RAW_STRING)].map(([, raw = ""]) => withBlanks(raw))),
    ...examples.map(({ text }) => text),
    ...pages.flatMap(({ text }) => [...text.matchAll(FENCE)].map(([, code = ""]) => code)),
  ];
  return [...new Set(texts)].flatMap((text) => {
    // The first line of a raw string has lost its indentation.
    const found = [...text.matchAll(RESOURCE)];
    return found.some(([, , type = ""]) => isWanted(type)) ? [found.flatMap(([block]) => parsed(block))] : [];
  });
}

/** A verb on a line of its own stands for more arguments. */
function withBlanks(raw: string): string {
  return raw
    .replace(/`\s*\+[^`\n]*\+\s*`/g, "%s")
    .replace(/^[ \t]*%(\[\d+\])?[sv][ \t]*$/gm, "")
    .replaceAll("%%", "%")
    .replace(VERB, (_, verb) => (verb === "q" ? `"${BLANK}"` : BLANK));
}

function parsed(text: string): readonly Block[] {
  try {
    return parseFile({ path: "snippet.tf", text: `${text}\n` }).blocks;
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}
