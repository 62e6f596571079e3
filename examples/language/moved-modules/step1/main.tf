resource "terraform_data" "inward" {}

module "old" {
  source = "./child"
}

module "kept" {
  source = "./child"
  count  = 1
}
