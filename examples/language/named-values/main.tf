locals {
  stage = terraform.applying ? "apply" : "plan"
}

provider "planfuzz" {
  alias  = "staged"
  region = terraform.applying ? "east" : "west"
}

resource "planfuzz_data" "a" {
  provider = planfuzz.staged
  input    = terraform.workspace

  provisioner "local-exec" {
    command     = "true"
    environment = { VALUE = local.stage }
  }
}
