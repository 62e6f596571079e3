resource "terraform_data" "region" {
  input = "east"
}

provider "planfuzz" {
  alias  = "east"
  region = terraform_data.region.input
}

data "planfuzz_data" "a" {
  provider = planfuzz.east
}

module "child" {
  source    = "./child"
  providers = { planfuzz.other = planfuzz.east }
}
