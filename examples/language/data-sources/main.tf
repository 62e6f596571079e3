resource "terraform_data" "a" {
  input = "a"
}

data "planfuzz_data" "early" {
  count = 1
  input = "b"

  lifecycle {
    postcondition {
      condition     = self.input != ""
      error_message = "This does not hold."
    }
  }
}

data "planfuzz_data" "late" {
  for_each   = { a = terraform_data.a.id }
  input      = each.value
  depends_on = [data.planfuzz_data.early]

  lifecycle {
    precondition {
      condition     = terraform_data.a.input != ""
      error_message = "This does not hold."
    }
  }
}

resource "terraform_data" "b" {
  triggers_replace = data.planfuzz_data.early[0].input
  input            = data.planfuzz_data.late["a"].input
}
