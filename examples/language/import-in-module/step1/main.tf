import {
  to = module.child[0].planfuzz_data.a
  id = "planfuzz-data"
}

module "child" {
  source = "./child"
  count  = 1
}

output "id" {
  value = module.child[0].id
}
