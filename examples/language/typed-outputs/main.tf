module "child" {
  source = "./child"
  count  = 1
}

output "settings" {
  type  = list(object({ name = string, size = optional(number, 1) }))
  value = module.child[*].settings
}
