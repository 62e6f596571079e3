terraform {
  required_providers {
    planfuzz = { source = "hashicorp/planfuzz" }
  }
}

resource "planfuzz_data" "a" {}
