variable "token" {}

resource "terraform_data" "a" {
  triggers_replace = [var.token]
}

output "key" {
  value     = "K3y-0f-the-output"
  sensitive = true
}
