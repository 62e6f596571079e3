import { describe, expect, it } from "vitest";
import { readDefects } from "../../corpus/store.js";
import { nullOf, stringOf } from "../../model/values/value.js";
import { ruleFor } from "../../reports/draft/rule.js";
import { renderIssueDraft } from "../../reports/issue-draft.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { findingOf } from "./sample.js";

const draftOf = (more) => renderIssueDraft(findingOf(more), { version: "0.1.0" });

const shipped = (await readDefects(`${PACKAGE_ROOT}/corpus/cases`)).flatMap(({ defect }) =>
  defect.witness ? { ...defect, ...defect.witness } : [],
);
const shippedAs = (hash) => shipped.find(({ id }) => id.endsWith(hash));

describe("an issue draft", () => {
  const common = ["Debug Output", "Expected Behavior", "Actual Behavior", "Steps to Reproduce", "Additional Context"];

  it.each([
    ["tofu@1.11.5", "OpenTofu", []],
    ["terraform@1.15.5", "Terraform", ["Generative AI / LLM assisted development?"]],
  ])("has the fields of the bug template for %s, the rule, and who found it", (engine, name, last) => {
    const draft = draftOf({ property: "idempotent", engine });
    const own = [`${name} Version`, `${name} Configuration Files`];
    expect(draft.match(/(?<=^### ).*/gm)).toEqual([...own, ...common, "References", ...last]);
    expect(draft).toContain(`${name} v1.1`);
    expect(draft).toContain("documentation of the `plan` command");
    expect(draft).toMatch(/A fuzzer found this.*an LLM/);
    expect(draft).not.toContain("privately");
  });

  it("says the expectation in words", () => {
    const place = {
      property: "idempotent",
      code: "not-empty",
      symptom: "the second plan is not empty",
      step: 0,
      resource: "a_b.c",
    };
    const draft = draftOf({ violation: { ...place, expected: nullOf("string"), observed: stringOf("`x") } });
    expect(draft).toContain("`a_b.c`: no change is planned once the configuration is applied.");
    expect(draft).toContain('The plan after the apply changes it from `null` to `` "`x" ``.');
  });

  it("gives only the part of the rule that is about the finding", () => {
    const { violation } = findingOf();
    const about = (code) =>
      draftOf({ property: "equivalents-agree", violation: { ...violation, property: "equivalents-agree", code } });
    expect(about("values-differ")).toMatch(/^By the pages on types, on variables/m);
    expect(about("actions-differ")).not.toContain("an expression has");
  });

  it.each([
    ["4e7bc6d6", "Under `all`", "m.k"],
    ["7623a211", "other spellings", "Under `all`"],
    ["87947a68", "ordinary error", "crash banner"],
    ["6f742588", "crash banner", "ordinary error"],
    ["2eebd0bd", "fault in the provider", "panics"],
    ["8888b7d2", "destroyed only after the objects", "create_before_destroy"],
    ["7e40271e", "generated configuration", "deposed"],
    ["d4b9f4ad", "`-exclude`", "`-target`"],
    ["4ee98862", "JSON output format", "printed"],
  ])("cites for %s the clause with %s, and not the one with %s", (hash, cited, other) => {
    expect(ruleFor(shippedAs(hash))).toContain(cited);
    expect(ruleFor(shippedAs(hash))).not.toContain(other);
  });

  it("has a rule to cite for every shipped finding", () => {
    expect(shipped.filter((finding) => !ruleFor(finding)).map(({ id }) => id)).toEqual([]);
  });

  it("names both operations of a wrong order", () => {
    expect(draftOf(shippedAs("c00070c3"))).toMatch(
      /The create of \S+eta begins before the create of \S+epsilon is complete/,
    );
  });

  it("warns in its opening comment that a limit is no defect", () => {
    expect(draftOf({ severity: "limit" })).toMatch(/<!--.*a limit, not a defect.*-->/);
    expect(draftOf({ severity: "blocks" })).not.toContain("a limit");
  });

  it("names the place of a generated summary in plain words", () => {
    expect(draftOf({ summary: "an input fails (needs: at a_b.c, var.d, var.e)" })).toContain(
      "# An input fails, at a_b.c, with var.d and var.e\n",
    );
  });

  it("links the makers' issues, and says not to file one of them again", () => {
    const upstream = ["hashicorp/terraform#35083", "@someone"];
    expect(draftOf({ upstream })).toContain("- hashicorp/terraform#35083\n- @&#8203;someone\n");
    expect(draftOf({ upstream })).not.toContain("add to that one");
    expect(draftOf({ upstream, engine: "terraform@1.15.5" })).toContain("add to that one");
  });

  it("gives the range of releases", () => {
    const statuses = [
      { product: "terraform", from: "1.10.3", status: "fixed" },
      { product: "terraform", from: "1.5.7", status: "known" },
      { product: "tofu", from: "1.9.1", status: "known" },
    ];
    const exported = { script: "s", log: "l", needs: "", commands: [], versionOutput: "v", statuses };
    expect(renderIssueDraft(findingOf(), { version: "0.1.0", exported })).toContain(
      "- OpenTofu: shows from 1.9.1 to 1.11.5, with no fix on record\n- Terraform: shows on 1.5.7; does not show on 1.10.3\n",
    );
  });

  it("names the function that panicked, and not those that handle or raise the panic for it", () => {
    const frames = ["x/y/logging.PanicHandler", "", "zclconf/go-cty/cty.MapVal", "x/y/plans.(*Node).fill", "x/y.main"];
    const stack = frames.map((frame) => `${frame ? `github.com/${frame}` : "panic"}({0x1})\n\tfile.go:1`);
    const output = ["goroutine 1 [running]:", ...stack].join("\n");
    expect(draftOf({ output })).toContain("The panic is in `github.com/x/y/plans.(*Node).fill`.");
  });

  it("is addressed to a provider that is to blame", () => {
    expect(draftOf({ blame: "provider", provider: "random@3.9.0" })).toContain(
      "maintainers of the provider `random@3.9.0`",
    );
  });

  it.each([
    [{ engine: "tofu@1.11.5" }, "opentofu/security/advisories/new"],
    [{ engine: "terraform@1.15.5" }, "security@hashicorp.com"],
    [{ blame: "provider", provider: "random@3.9.0" }, "SECURITY.md"],
  ])("says where to send a printed secret privately: %j", (more, channel) => {
    expect(draftOf({ property: "sensitive-hidden", ...more })).toMatch(new RegExp(`privately.*${channel}`));
  });

  it("keeps generated strings as text", () => {
    const draft = draftOf({ summary: "<b>\n# [x](y)", hcl: [["```", "\u001b[2J"]] });
    expect(draft).toContain("# \\<b\\> \\# \\[x\\](y)\n");
    expect(draft).toContain("````hcl\n```\n\\u001b[2J\n````\n");
  });
});
