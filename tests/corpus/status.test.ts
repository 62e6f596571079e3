import { expect, it } from "vitest";
import { statusOn, withStatus } from "../../corpus/status.js";
import { defectOf, tofuFrom } from "./sample.js";

const defect = defectOf({ statuses: [tofuFrom("1.12.0", "fixed"), tofuFrom("1.9.0", "known")] });

it.each([
  ["1.8.9", "known"],
  ["1.9.0", "known"],
  ["1.11.5", "known"],
  ["1.12.0-dev", "fixed"],
  ["2.0.0", "fixed"],
])("tofu %s takes the nearest earlier status, or the first: %s", (version, status) => {
  expect(statusOn(defect, { product: "tofu", version })).toBe(status);
});

it("says nothing of another product", () => {
  expect(statusOn(defect, { product: "terraform", version: "1.12.0" })).toBeUndefined();
});

it("replaces the range that starts at a release, and keeps the ranges in order", () => {
  const changed = withStatus(defect, { product: "tofu", version: "1.12.0-dev" }, "new");
  expect(changed.statuses).toEqual([tofuFrom("1.9.0", "known"), tofuFrom("1.12.0", "new")]);
});

it("lets a provider's build with no version be accepted, but neither make nor undo the record of a fix", () => {
  const [product, build] = ["acme/cloud", { product: "acme/cloud", version: "dev" }];
  const having = (status) => defectOf({ statuses: [{ product, from: "1.0.0", status }] });
  expect(withStatus(having("new"), build, "known")).toEqual(having("known"));
  expect(() => withStatus(having("known"), build, "fixed")).toThrow("name the release of acme/cloud");
  expect(() => withStatus(having("fixed"), build, "known")).toThrow("name the release of acme/cloud");
});
