variable "token" {
  default   = "Tok3n-0f-the-variable"
  sensitive = true
}

module "child" {
  source = "./child"
  token  = var.token
}

resource "terraform_data" "a" {
  triggers_replace = { open = "a", key = module.child.key, all = [module.child] }
}

output "key" {
  value     = module.child.key
  sensitive = true
}
