resource "terraform_data" "a" {
  count = 1
}

module "child" {
  source = "./child"
}
