ephemeral "planfuzz_lease" "a" {}

resource "planfuzz_account" "a" {
  name     = "a"
  version  = 1
  password = ephemeral.planfuzz_lease.a.id
  pin      = "b"

  login {
    user = "c"
    key  = ephemeral.planfuzz_lease.a.id
  }
}

output "name" {
  value = planfuzz_account.a.name
}
