# "top" is not in the plan, so "base" does not inherit its create_before_destroy.
resource "terraform_data" "base" {
  triggers_replace = 2
}

resource "terraform_data" "top" {
  input = terraform_data.base.id

  lifecycle {
    create_before_destroy = true
  }
}
