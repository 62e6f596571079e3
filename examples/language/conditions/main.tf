variable "size" {
  type     = number
  default  = 2
  nullable = false

  validation {
    condition     = var.size > 0
    error_message = "The size is too small."
  }
}

resource "terraform_data" "a" {
  input = var.size

  lifecycle {
    precondition {
      condition     = var.size < 9
      error_message = "The size is too large."
    }

    postcondition {
      condition     = self.input >= var.size
      error_message = "The size is lost."
    }
  }
}

check "size" {
  assert {
    condition     = terraform_data.a.input == 3
    error_message = "This only warns."
  }
}

output "size" {
  value       = terraform_data.a.input
  description = "The size."
  sensitive   = false

  precondition {
    condition     = var.size != 5
    error_message = "Not five."
  }
}
