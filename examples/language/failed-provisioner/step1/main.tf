resource "terraform_data" "a" {
  provisioner "local-exec" {
    command = "false"
  }
}

resource "terraform_data" "b" {
  input = terraform_data.a.id
}
