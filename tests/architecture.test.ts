import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, it } from "vitest";
import { PACKAGE_ROOT } from "../support/package.js";
import { groupBy } from "../support/records.js";

/** A folder imports only from the rows above its own. docs/development.md shows the same. */
const LAYERS = [
  ["support"],
  ["model"],
  ["features", "hints", "hcl", "provider", "oracle"],
  ["generators", "engine", "properties"],
  ["corpus", "reports", "loader"],
  ["hints/learn"],
  ["targets"],
  ["triage"],
  ["campaign"],
  ["export"],
  ["cli", "bench", "examples", "scripts"],
];

const layerOf = (file) => LAYERS.findIndex((folders) => folders.includes(topOf(file)));
const topOf = (file) => (file.startsWith("hints/learn/") ? "hints/learn" : file.split("/")[0]);
const textOf = (file) => readFileSync(join(PACKAGE_ROOT, file), "utf8");
const sources = LAYERS.flat()
  .filter((folder) => !folder.includes("/"))
  .flatMap((folder) =>
    readdirSync(join(PACKAGE_ROOT, folder), { recursive: true })
      .filter((name) => name.endsWith(".ts"))
      .map((name) => join(folder, name)),
  );
const imports = sources.flatMap((from) =>
  [...textOf(from).matchAll(/(?:from |import\()"(\.[^"]*)"/g)].map(([, path]) => ({
    from,
    to: relative(".", join(dirname(from), path)),
  })),
);

it("has imports that point one way", () => {
  const upward = ({ from, to }) => topOf(from) !== topOf(to) && (layerOf(to) < 0 || layerOf(to) >= layerOf(from));
  // The benchmarks and the examples may use anything, the package's own entry points too.
  const strays = imports.filter(upward).filter(({ from }) => !["bench", "examples", "scripts"].includes(topOf(from)));
  expect(imports.length).toBeGreaterThan(sources.length);
  expect(strays).toEqual([]);
});

it("has no folder of more than 20 source files", () => {
  expect([...groupBy(sources, dirname)].filter(([, files]) => files.length > 20).map(([dir]) => dir)).toEqual([]);
});

it("leaves each kind of target to targets/", () => {
  const reachesIn = ({ from, to }) => topOf(from) !== "targets" && /^targets\/(synthetic|provider|module)\//.test(to);
  expect(imports.filter(reachesIn)).toEqual([]);
});
