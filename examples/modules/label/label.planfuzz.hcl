check "id_fits" {
  assert {
    condition     = var.max_length == 0 || length(output.id) <= var.max_length
    error_message = "The id is longer than max_length."
  }
}
