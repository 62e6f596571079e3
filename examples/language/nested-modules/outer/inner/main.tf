terraform {
  required_providers {
    planfuzz = { source = "hashicorp/planfuzz" }
  }
}

resource "planfuzz_data" "a" {
  input = "a"
}

output "id" {
  value = planfuzz_data.a.id
}
