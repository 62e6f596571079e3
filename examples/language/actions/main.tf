resource "terraform_data" "first" {}

action "planfuzz_ping" "one" {
  config {
    about = terraform_data.first.id
  }
}

action "planfuzz_ping" "counted" {
  count = 2

  config {
    about = count.index
  }
}

action "planfuzz_ping" "keyed" {
  for_each = { a = "b" }
}

resource "terraform_data" "a" {
  count = 1
  input = "a"

  lifecycle {
    action_trigger {
      events    = [before_create, after_update]
      actions   = [action.planfuzz_ping.one, action.planfuzz_ping.keyed["a"]]
      condition = terraform_data.first.input == null
    }

    action_trigger {
      events  = [after_create, before_update]
      actions = [action.planfuzz_ping.counted[count.index]]
    }
  }
}

resource "terraform_data" "last" {
  depends_on = [terraform_data.a]
}
