resource "terraform_data" "base" {
  triggers_replace = 1
}

resource "terraform_data" "top" {
  input = terraform_data.base.id

  lifecycle {
    create_before_destroy = true
  }
}
