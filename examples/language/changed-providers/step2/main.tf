terraform {
  required_providers {
    planfuzz  = { source = "hashicorp/planfuzz" }
    planfuzz5 = { source = "hashicorp/planfuzz5" }
  }
}

provider "planfuzz" {
  alias  = "east"
  region = "north"
}

resource "planfuzz_data" "a" {}

resource "planfuzz_data" "b" {
  provider = planfuzz5
  count    = 1
}
