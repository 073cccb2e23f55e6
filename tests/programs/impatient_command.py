"""The `frozenpb` command, showing its progress from the start."""

from protoc_gen_frozenpb import cli

cli._QUIET_SECONDS = 0
cli.main()
