"""Which fields debug output and errors must hide."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Final

from ..codec import wire

if TYPE_CHECKING:
    from .fields import FieldDescriptor
    from .messages import Descriptor

_OPTIONS: Final = "google.protobuf.FieldOptions"
_FIRST_CUSTOM_OPTION: Final = 1000


def is_secret(field: FieldDescriptor) -> bool:
    if field.owner.is_map_entry:
        return any(map(is_secret, field.owner.maps))
    if field.proto.options.debug_redact or field.full_name in field.file.marked:
        return True
    return bool(field.proto.options.data) and has_marked_option(field)


def has_marked_option(field: FieldDescriptor) -> bool:
    """Look, at any depth of the options, for an enum value that says `debug_redact`.

    The bytes are read as they are, since this runs while tables are being made.
    """
    data, file = field.proto.options.data, field.file
    if all(number < _FIRST_CUSTOM_OPTION for number, _, _ in wire.records(data)):
        return False
    try:
        return _holds_marked_value(data, file.option_fields)
    except IndexError:  # corrupt bytes, which `getOptions` will refuse
        return False


def _holds_marked_value(
    data: bytes, extensions: dict[tuple[str, int], FieldDescriptor]
) -> bool:
    pending: list[tuple[Descriptor | None, bytes]] = [(None, data)]
    for owner, data in pending:
        for number, _, value in wire.records(data):
            key = owner.full_name if owner else _OPTIONS, number
            option = (owner and owner.by_number.get(number)) or extensions.get(key)
            if option and option.message and isinstance(value, bytes):
                pending.append((option.message, value))
            elif option and option.enum:
                named = map(option.enum.by_number.get, _numbers(value))
                if any(each and each.proto.options.debug_redact for each in named):
                    return True
    return False


def _numbers(value: Any) -> Iterator[int]:
    """Yield an enum's number, or those of a packed list."""
    if isinstance(value, int):
        yield wire.signed(value)
        return
    at = 0
    while at < len(value):
        bits, at = wire.varint(value, at)
        yield wire.signed(bits)
