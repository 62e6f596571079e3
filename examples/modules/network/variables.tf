variable "name" {
  type = string

  validation {
    condition     = can(regex("^[a-z][a-z0-9-]{0,30}$", var.name))
    error_message = "A name has lower-case letters, digits and hyphens."
  }
}

variable "cidr" {
  type    = string
  default = "10.0.0.0/16"

  validation {
    condition     = can(cidrhost(var.cidr, 0))
    error_message = "That is no CIDR block."
  }
}

variable "secondary_cidr_blocks" {
  type    = set(string)
  default = []
}

variable "zone_count" {
  type    = number
  default = 2

  validation {
    condition     = var.zone_count >= 1 && var.zone_count <= 3
    error_message = "A network spans one to three zones."
  }
}

variable "public_subnets" {
  type    = map(object({ cidr = string, zone = optional(number, 0) }))
  default = {}
}

variable "private_subnets" {
  type    = map(object({ cidr = string, zone = optional(number, 0) }))
  default = {}
}

variable "database_subnets" {
  type    = list(string)
  default = []
}

variable "instance_tenancy" {
  type    = string
  default = "default"

  validation {
    condition     = contains(["default", "dedicated"], var.instance_tenancy)
    error_message = "Choose default or dedicated."
  }
}

variable "enable_dns_hostnames" {
  type    = bool
  default = true
}

variable "enable_dns_support" {
  type    = bool
  default = true
}

variable "enable_ipv6" {
  type    = bool
  default = false
}

variable "map_public_ip_on_launch" {
  type    = bool
  default = false
}

variable "create_internet_gateway" {
  type    = bool
  default = true
}

variable "enable_nat_gateway" {
  type    = bool
  default = false
}

variable "single_nat_gateway" {
  type    = bool
  default = true
}

variable "create_database_subnet_group" {
  type    = bool
  default = true
}

variable "enable_dhcp_options" {
  type    = bool
  default = false
}

variable "dhcp_domain_name" {
  type    = string
  default = "internal"
}

variable "dhcp_name_servers" {
  type    = list(string)
  default = ["AmazonProvidedDNS"]
}

variable "enable_vpn_gateway" {
  type    = bool
  default = false
}

variable "propagate_vpn_routes" {
  type    = bool
  default = false
}

variable "customer_gateways" {
  type    = map(object({ bgp_asn = number, ip_address = string }))
  default = {}
}

variable "enable_flow_log" {
  type    = bool
  default = false
}

variable "flow_log_traffic" {
  type    = string
  default = "ALL"

  validation {
    condition     = contains(["ALL", "ACCEPT", "REJECT"], var.flow_log_traffic)
    error_message = "Choose ALL, ACCEPT or REJECT."
  }
}

variable "flow_log_retention" {
  type    = string
  default = "month"

  validation {
    condition     = contains(["week", "month", "year"], var.flow_log_retention)
    error_message = "Choose week, month or year."
  }
}

variable "flow_log_kms_key_arn" {
  type    = string
  default = null
}

variable "gateway_endpoints" {
  type    = set(string)
  default = []
}

variable "interface_endpoints" {
  type    = set(string)
  default = []
}

variable "ingress_rules" {
  type    = list(object({ port = number, protocol = optional(string, "tcp"), cidr_blocks = list(string) }))
  default = []
}

variable "dedicated_network_acl" {
  type    = bool
  default = false
}

variable "manage_default_security_group" {
  type    = bool
  default = true
}

variable "tags" {
  type    = map(string)
  default = {}
}

variable "subnet_tags" {
  type    = map(string)
  default = {}
}
