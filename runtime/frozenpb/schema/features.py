"""Edition features, resolved from the file down to one declaration."""

from __future__ import annotations

from typing import Final, NamedTuple

from .declared import Declared, FileProto

_PROTO2: Final = 998
_PROTO3: Final = 999
_EDITION_2023: Final = 1000
# From proto2 to edition 2026, and the unstable one that protobuf's own tests use.
EDITIONS: Final = frozenset({*range(_PROTO2, 1003), 9999})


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

    def under(self, proto: Declared) -> Features:
        """Apply the features that a declaration sets itself."""
        own = proto.options.features
        if not own.data:
            return self
        changes = {
            name: getattr(holder, feature) == value
            for holder, meanings in ((own, _MEANINGS), (own.java, _JAVA_MEANINGS))
            for name, (feature, value) in meanings.items()
            if holder.has(feature)
        }
        return self._replace(**changes)


# For each of ours: the feature that decides it, and the number that makes it true.
_MEANINGS: Final = {
    "implicit_presence": ("field_presence", 2),
    "required": ("field_presence", 3),
    "closed_enum": ("enum_type", 2),
    "packed": ("repeated_field_encoding", 1),
    "verify_utf8": ("utf8_validation", 2),
    "delimited": ("message_encoding", 2),
}
_JAVA_MEANINGS: Final = {
    "java_closed_enum": ("legacy_closed_enum", 1),
    "java_verify_utf8": ("utf8_validation", 2),
    "java_old_outer_name": ("use_old_outer_classname_default", 1),
}


def edition_of(proto: FileProto) -> int:
    if proto.syntax == "editions":
        return proto.edition
    return _PROTO3 if proto.syntax == "proto3" else _PROTO2


def of_file(proto: FileProto) -> Features:
    edition = edition_of(proto)
    if edition >= _EDITION_2023:
        base = Features(java_old_outer_name=edition == _EDITION_2023)
    elif edition == _PROTO3:
        base = Features(implicit_presence=True)
    else:
        base = Features(
            closed_enum=True,
            packed=False,
            verify_utf8=False,
            java_closed_enum=True,
            java_verify_utf8=bool(proto.options.java_string_check_utf8),
        )
    return base.under(proto)
