resource "terraform_data" "names" {
  input = ["a", "b"]
}

resource "terraform_data" "named" {
  for_each = toset(terraform_data.names.output)
}

resource "terraform_data" "other" {}
