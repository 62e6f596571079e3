import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { run } from "../../index.js";
import { planfuzz } from "../cli/planfuzz.js";
import { TOFU } from "../engines.js";
import { folderOf } from "../folder.js";
import { variable } from "../modules/fuzzing.js";

const WEB = `${variable("zones", "list(string)", '["a"]')}${variable("name", "string", '"shop"')}
resource "terraform_data" "web" {
  input = "\${var.name}-\${var.zones[0]}"
}`;
const DB = `${variable("replicas", "list(string)", '["a"]')}resource "terraform_data" "web" { input = var.replicas[0] }`;

function repository() {
  const top = folderOf({ ".git/HEAD": "", "web/main.tf": WEB, "twin/main.tf": WEB, "db/main.tf": DB });
  const corpus = join(top, "corpus");
  const statuses = async (name) => {
    const { findings } = await run({ engines: [TOFU], seed: "a", cases: 20, jobs: 1, corpus, module: join(top, name) });
    return findings.filter(({ property }) => property === "accepts-valid").map(({ status, id }) => [status, id]);
  };
  const breakDefaults = () => writeFileSync(join(top, "web/main.tf"), WEB.replace("zones[0]", "zones[99]"));
  return { top, corpus, statuses, breakDefaults };
}

it("knows an accepted finding only in its module, and only for the input that it needs", async () => {
  const { top, corpus, statuses, breakDefaults } = repository();
  const [[, id]] = await statuses("web");
  await planfuzz(top, "corpus", "accept", "--all", "--corpus", corpus);
  expect(JSON.parse(readFileSync(join(corpus, `${id}.json`)))).toMatchObject({ module: "web", cure: { zones: null } });
  expect(await statuses("web")).toEqual([["known", id]]);
  expect(await statuses("twin")).toEqual([["new", expect.not.stringContaining(id)]]);
  breakDefaults();
  expect(await statuses("web")).toContainEqual(["new", expect.not.stringContaining(id)]);
});

it("keeps a finding accepted that a release stored without its module or cure", async () => {
  const { corpus, statuses, breakDefaults } = repository();
  const id = "accepts-valid-86f6edf7";
  mkdirSync(corpus);
  cpSync(join(import.meta.dirname, `../released/8eaa6bc/module/corpus/${id}.json`), join(corpus, `${id}.json`));
  expect(await statuses("web")).toEqual([["known", id]]);
  expect(await statuses("db")).toEqual([["new", expect.not.stringContaining(id)]]);
  breakDefaults();
  expect(await statuses("web")).toContainEqual(["new", expect.not.stringContaining(id)]);
});
