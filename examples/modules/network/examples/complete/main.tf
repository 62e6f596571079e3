module "network" {
  source = "../.."

  name               = "shop"
  enable_nat_gateway = true

  public_subnets = {
    front = { cidr = "10.0.0.0/24" }
    back  = { cidr = "10.0.1.0/24", zone = 1 }
  }

  private_subnets = {
    left  = { cidr = "10.0.10.0/24" }
    right = { cidr = "10.0.11.0/24", zone = 1 }
  }
}
