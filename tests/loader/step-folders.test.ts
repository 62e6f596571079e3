import { basename } from "node:path";
import { expect, it } from "vitest";
import { stepDirectories, strayFolders } from "../../loader/step-folders.js";
import { folderOf } from "../folder.js";

const stepsOf = (files) => stepDirectories(folderOf(files)).map((path) => basename(path));

it.each([
  "Step2",
  "STEP2",
  "step-2",
  "step_2",
  "step 2",
  "step2 ",
  "step2-rename",
  "setp2",
  "stp2",
  "step_two",
  "2",
  "02-step",
])("refuses %j by name, beside a step or a module", (name) => {
  expect(() => stepsOf({ "step1/main.tf": "", [`${name}/main.tf`]: "" })).toThrow(`has ${name}/, which looks like`);
  // Beside a plain module, only the word itself tells.
  const inModule = () => stepsOf({ "main.tf": "", [`${name}/main.tf`]: "" });
  if (/step/i.test(name)) expect(inModule).toThrow(`has ${name}/, which looks like`);
  else expect(inModule()).toHaveLength(1);
});

it("reads a number with a leading zero, and refuses a gap or a repeat", () => {
  expect(stepsOf({ "step1/main.tf": "", "step02/main.tf": "" })).toEqual(["step1", "step02"]);
  expect(() => stepsOf({ "step1/main.tf": "", "step3/main.tf": "" })).toThrow("step3/ where step2/ should come");
  expect(() => stepsOf({ "step1/main.tf": "", "step01/main.tf": "" })).toThrow("where step2/ should come");
});

it("leaves alone modules, and folders with no configuration", () => {
  const files = {
    "step1/main.tf": 'module "m" { source = "../step-2" }',
    "step-2/main.tf": "",
    "step-functions/main.tf": "",
    "s3/main.tf": "",
    "step1-logs/plan.txt": "",
  };
  expect(stepsOf(files)).toEqual(["step1"]);
});

it("names a folder beside the steps that would not run", () => {
  const files = { "step1/main.tf": 'module "a" { source = "../shared" }', "shared/main.tf": "", "final/main.tf": "" };
  expect(strayFolders(folderOf(files))).toEqual(["final"]);
});
