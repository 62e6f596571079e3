resource "planfuzz_data" "a" {
  triggers_replace = 2

  lifecycle {
    create_before_destroy = true

    postcondition {
      condition     = self.id != ""
      error_message = "This does not hold."
    }
  }
}

resource "planfuzz_data" "b" {
  input = planfuzz_data.a.id
}
