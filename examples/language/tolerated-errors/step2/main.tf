resource "planfuzz_data" "a" {
  input = { names = ["a"], tags = { b = "c" } }
}

resource "planfuzz_data" "b" {
  input = {
    names = try(planfuzz_data.a.input.names["first"], planfuzz_data.a.input.names[1], "none")
    tags  = try(planfuzz_data.a.input.tags[0], planfuzz_data.a.input.tags.b.c, "none")
    found = can(planfuzz_data.a.input[0])
    step  = 2
  }
}
