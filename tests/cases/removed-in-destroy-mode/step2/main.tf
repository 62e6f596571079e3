# Both engines destroy the object all the same.
removed {
  from = terraform_data.subject

  lifecycle {
    destroy = false
  }
}
