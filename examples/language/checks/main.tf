resource "terraform_data" "a" {
  input = "a"
}

check "scoped" {
  data "planfuzz_data" "probe" {
    input = terraform_data.a.id
  }

  assert {
    condition     = data.planfuzz_data.probe.input != ""
    error_message = "This does not hold."
  }
}
