import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratch } from "./scratch.js";

/** A folder with these files that lasts as long as the test. */
export function folderOf(files: Record<string, string | Uint8Array>): string {
  const dir = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return dir;
}
