terraform {
  required_providers {
    planfuzz = { source = "hashicorp/planfuzz" }
  }
}

variable "size" {}

module "inner" {
  source = "./inner"
  count  = var.size
}

data "planfuzz_data" "a" {
  depends_on = [module.inner]
}

output "ids" {
  value      = module.inner[*].id
  depends_on = [data.planfuzz_data.a]
}
