terraform {
  required_providers {
    planfuzz  = { source = "hashicorp/planfuzz" }
    planfuzz5 = { source = "hashicorp/planfuzz5" }
  }
}

resource "planfuzz5_data" "b" {
  input = "a"
}

moved {
  from = planfuzz_data.a
  to   = planfuzz5_data.b
}
