import { describe, expect, it } from "vitest";
import { renderIssueDraft } from "../../reports/issue-draft.js";
import { findingOf } from "./sample.js";

const draftOf = (more) => renderIssueDraft(findingOf(more), { version: "0.1.0" });

describe("an issue draft", () => {
  it("has the fields of the bug templates, the rule, and who found it", () => {
    const draft = draftOf({ property: "idempotent" });
    expect(draft.match(/(?<=^## ).*/gm)).toEqual([
      "Version",
      "Configuration Files",
      "Debug Output",
      "Expected Behavior",
      "Actual Behavior",
      "Steps to Reproduce",
      "Additional Context",
    ]);
    expect(draft).toContain("OpenTofu v1.11.5");
    expect(draft).toContain("documentation of the `plan` command");
    expect(draft).toContain("A fuzzer found this");
    expect(draft).not.toContain("privately");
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
