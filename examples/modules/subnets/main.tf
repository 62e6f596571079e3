# Cuts named networks out of one block, and reserves each.

variable "base_cidr_block" {
  type = string

  validation {
    condition     = can(cidrhost(var.base_cidr_block, 0)) && can(regex("/([89]|1[0-9]|20)$", var.base_cidr_block))
    error_message = "The block must be from /8 to /20."
  }
}

variable "networks" {
  type = list(object({
    name    = string
    slot    = number
    purpose = optional(string, "general")
  }))

  validation {
    condition     = length(distinct(var.networks[*].name)) == length(var.networks)
    error_message = "No two networks may have the same name."
  }

  validation {
    condition     = alltrue([for network in var.networks : network.slot >= 0 && network.slot < 16 && floor(network.slot) == network.slot])
    error_message = "There are 16 slots."
  }
}

variable "reserved_hosts" {
  type    = number
  default = 2

  validation {
    condition     = var.reserved_hosts >= 0 && var.reserved_hosts <= 8
    error_message = "From 0 to 8 hosts can be reserved."
  }
}

locals {
  networks = {
    for network in var.networks : network.name => {
      cidr_block = cidrsubnet(var.base_cidr_block, 4, network.slot)
      label      = "${network.name}/${network.purpose}"
    }
  }

  reserved = { for name, network in local.networks : name => [for host in range(var.reserved_hosts) : cidrhost(network.cidr_block, host + 1)] }
}

resource "terraform_data" "reservation" {
  for_each = local.networks

  input            = each.value.label
  triggers_replace = each.value.cidr_block
}

output "cidr_blocks" {
  value = { for name, network in local.networks : name => network.cidr_block }
}

output "gateways" {
  value = { for name, hosts in local.reserved : name => try(hosts[0], null) }
}
