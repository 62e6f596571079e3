# A module with a planted bug: for some inputs its plan never comes out empty.
#
#   planfuzz run --module examples/module --provider local@2.9.0 --cases 40

variable "service" {
  type = string
}

variable "replicas" {
  type    = number
  default = 2

  validation {
    condition     = var.replicas >= 0
    error_message = "There can't be fewer than no replicas."
  }
}

variable "labels" {
  type    = map(string)
  default = {}
}

variable "debug" {
  type    = bool
  default = false
}

resource "terraform_data" "deployment" {
  input = { service = var.service, replicas = var.replicas, labels = var.labels }

  lifecycle {
    ignore_changes = [input.replicas]
  }
}

resource "local_file" "settings" {
  filename = "${path.module}/settings.json"
  content  = jsonencode({ service = var.service, labels = var.labels })
}

# The bug: this was meant to be a second file. Each of the two overwrites the other.
resource "local_file" "debug_settings" {
  count    = var.debug ? 1 : 0
  filename = "${path.module}/settings.json"
  content  = jsonencode({ log_level = "debug" })

  depends_on = [local_file.settings]
}
