import { expect, it } from "vitest";
import { structureOf } from "../../hcl/read/structure.js";
import { surelyLeftOut } from "../../oracle/targeting.js";
import { tree } from "../hcl/tree.js";

const ROOT = `
resource "t" "region" {}
resource "t" "size" {}
resource "t" "other" {}
provider "t" { region = t.region.id }
module "m" { count = t.size.n }
`;
const structure = structureOf(tree({ "main.tf": ROOT }, { m: "" }), "tofu");

it.each([
  ["t.gone", "t.gone", ["t.size", "t.other"]],
  ["module.gone", "module.gone.t.a", ["t.size", "t.other"]],
  ["module.m", "module.m.t.gone", ["t.other"]],
  ["module.empty", undefined, ["t.region", "t.size", "t.other"]],
])("lets the target %s take in what the provider and the call of a leftover object need", (target, leftover, left) => {
  const isLeftOut = surelyLeftOut({ targets: [target], structure }, leftover ? [{ resource: leftover }] : []);
  expect(
    ["t.region", "t.size", "t.other"].filter((resource) => isLeftOut({ resource, printedAddress: resource })),
  ).toEqual(left);
});
