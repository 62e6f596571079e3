// The pages that several rules cite, as phrases of Markdown.

export const LIFECYCLE = "the documentation of the `lifecycle` meta-argument";
export const CONTRACT = "`docs/resource-instance-change-lifecycle.md` in the engine's repository";
