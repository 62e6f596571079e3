variable "password" {
  default   = "Passw0rd-0f-the-host"
  sensitive = true
}

resource "terraform_data" "a" {
  input = "localhost"

  # A local command never connects, but the block is evaluated for it.
  connection {
    type = "ssh"
    host = self.input
    port = 22
  }

  provisioner "local-exec" {
    command = "true"
  }
}

resource "terraform_data" "b" {
  provisioner "local-exec" {
    command     = "echo \"$VALUE\""
    environment = { VALUE = var.password }
  }
}
