variable "regions" {
  default = { a = "east", b = "west" }
}

provider "planfuzz" {
  alias    = "each"
  for_each = var.regions
  region   = each.value
}

resource "planfuzz_data" "a" {
  for_each = { a = 1 }
  provider = planfuzz.each[each.key]
}

module "child" {
  source    = "./child"
  providers = { planfuzz = planfuzz.each["b"] }
}
