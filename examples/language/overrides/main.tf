variable "size" {
  type    = number
  default = 1
}

locals {
  name = "a"
}

resource "terraform_data" "a" {
  input = local.name

  lifecycle {
    create_before_destroy = false
  }
}

module "child" {
  source = "./child"
  size   = 1
}

output "size" {
  value = var.size
}
