# The instance's volume_tags and the volume's tags both claim the tags of the attached volume, so no plan is ever empty.

resource "aws_instance" "server" {
  ami           = "ami-12c6146b"
  instance_type = "m5.large"
  volume_tags   = { Name = "server" }
}

resource "aws_ebs_volume" "data" {
  availability_zone = aws_instance.server.availability_zone
  size              = 1
  tags              = { Name = "data" }
}

resource "aws_volume_attachment" "data" {
  device_name = "/dev/sdf"
  instance_id = aws_instance.server.id
  volume_id   = aws_ebs_volume.data.id
}
