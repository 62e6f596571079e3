module "child" {
  source = "./child"
  region = "east"
}
