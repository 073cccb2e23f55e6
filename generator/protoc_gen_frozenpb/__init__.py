"""The protoc plugin and the `frozenpb` command."""
