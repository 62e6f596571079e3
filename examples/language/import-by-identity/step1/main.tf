provider "planfuzz" {
  alias = "east"
}

import {
  to       = planfuzz_data.a[0]
  identity = { id = "planfuzz-data" }
}

resource "planfuzz_data" "a" {
  provider = planfuzz.east
  count    = 1
}
