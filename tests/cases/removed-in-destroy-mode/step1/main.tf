resource "terraform_data" "subject" {}
