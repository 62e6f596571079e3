terraform {
  required_providers {
    cloud = { source = "hashicorp/planfuzz" }
  }
}

provider "cloud" {
  region = "east"
}

import {
  to = planfuzz_data.a
  id = "planfuzz-data"
}

resource "planfuzz_data" "a" {
  provider = cloud
}

data "planfuzz_data" "a" {
  provider = cloud
}
