import { folderOf } from "./folder.js";

/** A module that refuses most values of its variable, by a rule that planfuzz can't read. */
export function pickyModule(): string {
  return folderOf({
    "main.tf": `variable "name" {
  type = string
  validation {
    condition     = parseint(substr(md5("\${path.root == "" ? "" : "x"}\${var.name}"), 0, 1), 16) < 8
    error_message = "That name is unlucky."
  }
}
resource "terraform_data" "a" { input = var.name }
`,
  });
}
