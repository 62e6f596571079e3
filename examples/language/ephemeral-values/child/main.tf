variable "token" {
  ephemeral = true
}

ephemeral "planfuzz_lease" "a" {
  about = var.token
}

output "lease" {
  value     = ephemeral.planfuzz_lease.a.id
  ephemeral = true
}
