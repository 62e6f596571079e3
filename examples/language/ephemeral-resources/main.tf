resource "terraform_data" "a" {
  input = "a"
}

ephemeral "planfuzz_lease" "one" {
  about = terraform_data.a.input

  lifecycle {
    precondition {
      condition     = terraform_data.a.input != ""
      error_message = "This does not hold."
    }

    postcondition {
      condition     = self.id != ""
      error_message = "This does not hold."
    }
  }
}

ephemeral "planfuzz_lease" "counted" {
  count      = 1
  depends_on = [ephemeral.planfuzz_lease.one]
}

ephemeral "planfuzz_lease" "keyed" {
  for_each = { a = "b" }
  about    = ephemeral.planfuzz_lease.counted[0].id
}

provider "planfuzz" {
  alias  = "leased"
  region = ephemeral.planfuzz_lease.keyed["a"].id
}

resource "planfuzz_data" "b" {
  provider = planfuzz.leased
}
