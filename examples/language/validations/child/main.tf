variable "limit" {}

resource "terraform_data" "floor" {
  input = 0
}

variable "size" {
  validation {
    condition     = var.size < var.limit
    error_message = "This does not hold."
  }

  validation {
    condition     = var.size > terraform_data.floor.input
    error_message = "This does not hold."
  }
}

resource "terraform_data" "a" {
  input = var.size
}
