resource "terraform_data" "a" {
  count = 2
  input = "a"

  provisioner "local-exec" {
    command     = "echo \"$VALUE\""
    environment = { VALUE = self.input }
    quiet       = false
  }

  provisioner "local-exec" {
    when        = destroy
    command     = "true"
    environment = { VALUE = count.index }
  }
}

resource "terraform_data" "b" {
  input = terraform_data.a[0].id

  provisioner "local-exec" {
    command    = "false"
    on_failure = continue
  }
}
