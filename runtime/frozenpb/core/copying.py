"""Copying a message through its bytes, as `pickle` and `detach` do."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Any, TypeVar, cast

from ..codec import edit, kinds, read
from ..codec.flatten import copied, extensions_within
from ..codec.parse import parse_partial
from ..codec.slots import set_fields
from ..codec.state import EXACT
from ..codec.table import MAP, Field
from ..codec.wire import DEFAULT_DEPTH, MAX_DEPTH
from ..errors import InvalidProtocolBufferException
from ..schema.descriptors import FieldDescriptor
from .tables import field_in, scope_for
from .unknown import UnknownFieldSet

if TYPE_CHECKING:
    from .message import Message

M = TypeVar("M", bound="Message")


def extensions_of(message: Message) -> list[FieldDescriptor]:
    return _by_name(extensions_within(message))


def _by_name(fields: Collection[Field]) -> list[FieldDescriptor]:
    if not fields:
        return []
    extensions = [field.descriptor for field in dict.fromkeys(fields)]
    return sorted(extensions, key=FieldDescriptor.getFullName)


def parses_back(message: Message, extensions: list[FieldDescriptor]) -> bool:
    """It does not if one number is an extension here, and something else there."""
    if message._flags & EXACT and message._scope.placed is None:
        return True  # one registry has read all of it
    data, scope = message.toByteArray(), scope_for(extensions)
    try:
        return parse_partial(message._table, data, scope, MAX_DEPTH) == message
    except InvalidProtocolBufferException:
        return False


def reduce(message: Message, unpickle: Any, *arguments: Any) -> tuple[Any, ...]:
    """Pickle as `unpickle(*arguments, data, *extensions)`, or failing that in parts."""
    if message._flags & EXACT:
        extensions = extensions_of(message)
    else:
        flat = copied(message, message._table, DEFAULT_DEPTH)  # refuses a deeper one
        extensions = _by_name((flat._scope.placed or {}).values())
    if extensions and not parses_back(message, extensions):
        default = message.getDefaultInstanceForType()
        return _assemble, (default, _parts(message), message.getUnknownFields())
    return unpickle, (*arguments, message.toByteArray(), *extensions)


def _parts(message: Message) -> dict[FieldDescriptor, Any]:
    parts = {}
    for field in set_fields(message):
        value: Any = read.get(message, field, True)
        parts[field.descriptor] = dict(value) if field.shape == MAP else value
    return parts


def _assemble(
    default: M, parts: dict[FieldDescriptor, Any], unknown: UnknownFieldSet
) -> M:
    # Stored pickles name this function and its module.
    builder: Any = default.toBuilder()
    for declared, value in parts.items():
        field = field_in(builder._table, declared)
        edit.set_whole(builder, field, value, field.element.kind == kinds.ENUM)
    message: M = builder.setUnknownFields(unknown).buildPartial()
    return message


def detach(message: M) -> M:
    """Return an equal message that keeps no larger parsed message alive."""
    return cast(M, copied(message, message._table, MAX_DEPTH))
