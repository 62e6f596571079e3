resource "planfuzz_cluster" "a" {
  name    = "a"
  network = { cidr = "10.0.0.0/8" }
  tags    = { owner = "b" }
}

resource "planfuzz_cluster" "b" {
  name = try(planfuzz_cluster.a.tags.team, planfuzz_cluster.a.tags["owner"])
  tags = { gateway = planfuzz_cluster.a.network.gateway, token = planfuzz_cluster.a.token }
}

output "nodes" {
  value = planfuzz_cluster.a.nodes[*].address
}
