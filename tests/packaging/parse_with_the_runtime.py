"""Tries an installed runtime: `python parse_with_the_runtime.py compiled|interpreted`."""

import sys

import frozenpb
from frozenpb.wkt import Duration

assert "site-packages" in frozenpb.__file__
assert sys.argv[1] == ("compiled" if frozenpb.COMPILED else "interpreted")

duration = Duration.parseFrom(b"\x08\x07").toBuilder().setNanos(5).build()
assert duration.toByteArray() == b"\x08\x07\x10\x05"
assert frozenpb.JsonFormat.printer().print(duration) == '"7.000000005s"'
assert duration.getDescriptorForType().toProto().getName() == "Duration"
assert not {"black", "google.protobuf", "grpc", "jinja2"} & set(sys.modules)
