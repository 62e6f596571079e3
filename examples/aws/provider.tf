# Every step links to this file.

variable "moto" {
  description = "Where moto listens. The example's command sets it."
  type        = string
}

provider "aws" {
  region      = "us-east-1"
  access_key  = "moto"
  secret_key  = "moto"
  max_retries = 1

  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true

  endpoints {
    ec2 = var.moto
    iam = var.moto
    sts = var.moto
  }
}
