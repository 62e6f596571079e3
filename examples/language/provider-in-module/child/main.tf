variable "region" {}

provider "planfuzz" {
  region = var.region
}

resource "planfuzz_data" "a" {}
