resource "planfuzz_data" "a" {
  input = "a"
}
