resource "terraform_data" "version" {
  count = 1
  input = 2
}

resource "terraform_data" "a" {
  input      = { size = 2 }
  depends_on = [terraform_data.version]

  lifecycle {
    create_before_destroy = true
    prevent_destroy       = false
    ignore_changes        = [input["size"]]
    replace_triggered_by  = [terraform_data.version[0].input]
  }
}
