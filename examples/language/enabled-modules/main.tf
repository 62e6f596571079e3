variable "on" {
  default = true
}

module "child" {
  source = "./child"
  name   = "a"

  lifecycle {
    enabled = var.on
  }
}

data "planfuzz_data" "a" {
  lifecycle {
    enabled = !var.on
  }
}

output "child" {
  value = module.child
}
