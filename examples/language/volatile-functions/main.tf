locals {
  template = "$${name}-$${uuid()}"
}

resource "terraform_data" "a" {
  input = [timestamp(), plantimestamp(), templatestring(local.template, { name = uuid() })]

  lifecycle {
    ignore_changes = [input]
  }
}
