variable "name" {
  validation {
    condition     = var.name != ""
    error_message = "This does not hold."
  }
}

resource "terraform_data" "a" {
  input = var.name
}

output "name" {
  value = terraform_data.a.input
}
