resource "terraform_data" "a" {}

output "settings" {
  type  = object({ name = string })
  value = { name = terraform_data.a.id }
}
