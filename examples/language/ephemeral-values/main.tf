variable "token" {
  type      = string
  default   = "Eph3meral-t0ken"
  ephemeral = true

  validation {
    condition     = var.token != ""
    error_message = "This does not hold."
  }
}

module "child" {
  source = "./child"
  token  = var.token
}

resource "terraform_data" "a" {
  input = ephemeralasnull(module.child.lease)

  provisioner "local-exec" {
    command     = "true"
    environment = { VALUE = "${module.child.lease}${terraform.applying}" }
  }
}
