import { createRequire } from "node:module";
import { dirname } from "node:path";

const require = createRequire(import.meta.url);

/** Found by the package's own name, since this file is at another depth once it is compiled. */
export const PACKAGE_ROOT: string = dirname(require.resolve("planfuzz/package.json"));

export const VERSION: string = require("planfuzz/package.json").version;
