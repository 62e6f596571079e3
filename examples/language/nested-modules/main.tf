provider "planfuzz" {
  alias  = "east"
  region = "east"
}

module "outer" {
  source    = "./outer"
  for_each  = { a = 1, b = 0 }
  providers = { planfuzz = planfuzz.east }
  size      = each.value
}

output "all" {
  value = module.outer
}
