# Makes one id and one set of tags from the parts of a name.

locals {
  region_codes = {
    us-east-1  = "use1"
    us-west-2  = "usw2"
    eu-west-1  = "euw1"
    ap-south-1 = "aps1"
  }

  given = {
    organisation = var.organisation == null ? var.context.organisation : var.organisation
    stage        = var.stage == null ? var.context.stage : var.stage
    name         = var.name
    region       = var.region == null ? null : local.region_codes[var.region]
  }

  cleaned    = { for part, text in local.given : part => text == null ? "" : replace(text, "/[^a-zA-Z0-9]/", "") }
  qualifiers = distinct(compact([for text in concat(var.context.qualifiers, var.qualifiers) : replace(text, "/[^a-zA-Z0-9]/", "")]))
  parts      = merge(local.cleaned, { qualifiers = join(var.delimiter, local.qualifiers) })

  cased = {
    for part, text in local.parts : part => (
      var.letter_case == "lower" ? lower(text) : var.letter_case == "upper" ? upper(text) : var.letter_case == "title" ? title(text) : text
    )
  }

  full_id     = join(var.delimiter, compact([for part in var.order : local.cased[part]]))
  is_too_long = var.max_length > 0 && length(local.full_id) > var.max_length
  hash        = substr(md5(local.full_id), 0, 5)
  room        = var.max_length - length(local.hash) - length(var.delimiter)
  id          = local.is_too_long ? "${substr(local.full_id, 0, local.room)}${var.delimiter}${local.hash}" : local.full_id

  own_tags = { for part in distinct(var.order) : title(part) => local.cased[part] if local.cased[part] != "" }
  tags     = merge(var.context.tags, local.own_tags, var.tags)
}

output "id" {
  value = var.enabled ? local.id : ""
}

output "tags" {
  value = var.enabled ? local.tags : {}
}

output "context" {
  value = merge(local.given, { qualifiers = local.qualifiers, tags = local.tags })
}
