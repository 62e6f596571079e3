import { readFileSync } from "node:fs";

/** The resource types of the releases that the shipped hints were written for, as `readSchemas` gives them. */
const SCHEMAS = JSON.parse(readFileSync(new URL("schemas.json", import.meta.url), "utf8"));

export const providerTarget = (name) => ({ provider: `hashicorp/${name}`, schemas: SCHEMAS[name] });
