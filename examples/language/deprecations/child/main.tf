variable "old" {
  default    = null
  deprecated = "Use another."
}

output "old" {
  value      = var.old
  deprecated = "Use another."
}

output "older" {
  value      = [1, 2]
  deprecated = "Use another."
}
