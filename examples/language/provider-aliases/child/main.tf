terraform {
  required_providers {
    planfuzz = { source = "hashicorp/planfuzz", configuration_aliases = [planfuzz.other] }
  }
}

resource "planfuzz_data" "a" {
  provider = planfuzz.other
  input    = "a"
}
