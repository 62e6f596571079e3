# Attaching the volume adds an ebs_block_device to the instance. The next plan, which is step 2's, shows that as a
# change made outside of the engine, although the block is ignored.

resource "aws_instance" "server" {
  ami           = "ami-12c6146b"
  instance_type = "m5.large"

  lifecycle {
    ignore_changes = [ebs_block_device]
  }
}

resource "aws_ebs_volume" "data" {
  availability_zone = aws_instance.server.availability_zone
  size              = 1
}

resource "aws_volume_attachment" "data" {
  device_name = "/dev/sdf"
  instance_id = aws_instance.server.id
  volume_id   = aws_ebs_volume.data.id
}

output "devices" {
  value = aws_instance.server.ebs_block_device[*].device_name
}
