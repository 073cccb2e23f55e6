"""Edition features, resolved from the file down to one declaration."""

from __future__ import annotations

from typing import Any, Final, NamedTuple

from ..wire import upb

_JAVA_EXTENSION: Final = 1001
_EDITION_2023: Final = 1000


class Features(NamedTuple):
    """What protobuf-java makes of the features. The defaults are edition 2023's."""

    implicit_presence: bool = False
    required: bool = False
    closed_enum: bool = False
    packed: bool = True
    verify_utf8: bool = True
    delimited: bool = False
    java_closed_enum: bool = False
    java_verify_utf8: bool = False
    java_old_outer_name: bool = True

    def under(self, proto: Any) -> Features:
        """Apply the features that a declaration sets itself."""
        if not (proto.HasField("options") and proto.options.HasField("features")):
            return self
        own = proto.options.features
        changes = {}
        if own.field_presence:
            changes["implicit_presence"] = own.field_presence == own.IMPLICIT
            changes["required"] = own.field_presence == own.LEGACY_REQUIRED
        if own.enum_type:
            changes["closed_enum"] = own.enum_type == own.CLOSED
        if own.repeated_field_encoding:
            changes["packed"] = own.repeated_field_encoding == own.PACKED
        if own.utf8_validation:
            changes["verify_utf8"] = own.utf8_validation == own.VERIFY
        if own.message_encoding:
            changes["delimited"] = own.message_encoding == own.DELIMITED
        return self._replace(**changes, **_java_features(own))


def _java_features(features: Any) -> dict[str, bool]:
    """Read `(pb.java)` by number, as Google's package ships no module for it."""
    data = b"".join(upb.select(features.SerializeToString(), _JAVA_EXTENSION).values)
    changes = {}
    for field in upb.unknown_reader()(upb.fieldless_class().FromString(data)):
        match field.field_number:
            case 1:
                changes["java_closed_enum"] = bool(field.data)
            case 2:
                changes["java_verify_utf8"] = field.data == 2
            case 4:
                changes["java_old_outer_name"] = bool(field.data)
    return changes


def of_file(proto: Any) -> Features:
    if proto.syntax == "editions":
        base = Features(java_old_outer_name=proto.edition == _EDITION_2023)
    elif proto.syntax == "proto3":
        base = Features(implicit_presence=True)
    else:
        base = Features(
            closed_enum=True,
            packed=False,
            verify_utf8=False,
            java_closed_enum=True,
            java_verify_utf8=proto.options.java_string_check_utf8,
        )
    return base.under(proto)
