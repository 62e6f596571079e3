variable "size" {
  default     = 2
  description = "The size."
}

locals {
  name = "b"
}

resource "terraform_data" "a" {
  count            = 1
  triggers_replace = var.size

  lifecycle {
    create_before_destroy = true
  }
}

module "child" {
  for_each = { a = 1 }
  size     = var.size
}

output "size" {
  value     = module.child["a"].size
  sensitive = true
}
