variable "context" {
  description = "What an outer label has decided. A variable that is set goes before it."
  type        = any
  default = {
    organisation = null
    stage        = null
    qualifiers   = []
    tags         = {}
  }
}

variable "enabled" {
  type    = bool
  default = true
}

variable "organisation" {
  type    = string
  default = null
}

variable "stage" {
  type    = string
  default = null
}

variable "name" {
  type    = string
  default = null
}

variable "region" {
  type    = string
  default = null

  validation {
    condition     = var.region == null ? true : contains(["us-east-1", "us-west-2", "eu-west-1", "ap-south-1"], var.region)
    error_message = "There is no short code for that region."
  }
}

variable "qualifiers" {
  type    = list(string)
  default = []
}

variable "delimiter" {
  type    = string
  default = "-"

  validation {
    condition     = length(var.delimiter) <= 2
    error_message = "A delimiter has at most two characters."
  }
}

variable "order" {
  type    = list(string)
  default = ["organisation", "region", "stage", "name", "qualifiers"]

  validation {
    condition     = length(setsubtract(var.order, ["organisation", "region", "stage", "name", "qualifiers"])) == 0
    error_message = "The order may hold only the parts of a label."
  }
}

variable "letter_case" {
  type    = string
  default = "lower"

  validation {
    condition     = contains(["lower", "upper", "title", "none"], var.letter_case)
    error_message = "Choose lower, upper, title or none."
  }
}

variable "max_length" {
  description = "0 for no limit."
  type        = number
  default     = 0

  validation {
    condition     = var.max_length == 0 || var.max_length >= 8
    error_message = "A shortened id needs room for its hash."
  }
}

variable "tags" {
  type    = map(string)
  default = {}
}
