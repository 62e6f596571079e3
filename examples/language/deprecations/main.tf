module "child" {
  source = "./child"
  count  = 1
  old    = "a"
}

resource "terraform_data" "a" {
  input = { one = module.child[0].old, all = module.child[*].older }
}
