variable "least" {
  type        = number
  default     = 1
  description = "The least size."
}

resource "terraform_data" "limit" {
  input = 9
}

variable "size" {
  default = 2

  validation {
    condition     = var.size > var.least
    error_message = "This does not hold."
  }
}

module "child" {
  source = "./child"
  size   = var.size
  limit  = terraform_data.limit.input
}
