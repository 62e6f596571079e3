# planfuzz_gamma.b: object({ x = string }), optional, sensitive

resource "planfuzz_gamma" "gamma" {
  b = { x = null }

  lifecycle {
    ignore_changes = [b.x]
  }
}
