import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { afterAll } from "vitest";
import { readDefects } from "../../corpus/store.js";
import { isOffline } from "../../engine/install/providers.js";
import { providerOf } from "../../model/findings/finding.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { testCorpus } from "../../vitest.js";
import { TERRAFORM, TOFU } from "../engines.js";

const corpus = mkdtempSync(join(tmpdir(), "planfuzz-shipped-"));
afterAll(() => rmSync(corpus, { recursive: true }));

// postgresql.test.ts and long/servers.test.ts have the servers for the others.
for (const { defect, file } of await readDefects(join(PACKAGE_ROOT, "corpus", "cases"))) {
  const provider = providerOf(defect);
  if (!provider || isOffline(provider)) copyFileSync(file, join(corpus, basename(file)));
}

await testCorpus({ corpus, engines: [TOFU, TERRAFORM], whenFixed: "fail" });
