removed {
  from = terraform_data.a

  lifecycle {
    destroy = true
  }

  provisioner "local-exec" {
    when        = destroy
    command     = "true"
    environment = { VALUE = self.id }
  }
}

removed {
  from = module.child.terraform_data.b

  lifecycle {
    destroy = true
  }

  provisioner "local-exec" {
    when        = destroy
    command     = "true"
    environment = { VALUE = self.id }
  }
}
