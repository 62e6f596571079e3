module "new" {
  source = "./child"
  count  = 2
}

moved {
  from = module.old
  to   = module.new[0]
}

moved {
  from = terraform_data.inward
  to   = module.new[1].terraform_data.a
}

removed {
  from = module.kept

  lifecycle {
    destroy = false
  }
}
