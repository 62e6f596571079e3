provider "planfuzz" {
  alias  = "east"
  region = "east"
}

resource "planfuzz_data" "a" {
  provider = planfuzz.east
}

resource "planfuzz_data" "b" {}
