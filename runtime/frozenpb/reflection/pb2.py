"""Crossing to and from the classes that protoc's own Python generator writes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar

from ..core import parsing
from ..core.message import GeneratedMessage, Message
from ..errors import wrong_type

if TYPE_CHECKING:
    from google.protobuf.message import Message as Pb2Message

    from ..core.registry import ExtensionRegistry

P = TypeVar("P", bound="Pb2Message")
M = TypeVar("M", bound=GeneratedMessage)


def _check_same_type(ours: type[Message], theirs: type[Pb2Message]) -> None:
    our_name, their_name = (
        ours._TABLE.name,
        theirs.DESCRIPTOR.full_name,
    )
    if our_name != their_name:
        raise TypeError(f"{our_name} and {their_name} are different message types")


def to_pb2(message: Message, pb2_class: type[P]) -> P:
    """Copy a message into a `_pb2` class for the same type."""
    from google.protobuf.message import Message as Pb2Message

    if not isinstance(message, Message):
        raise wrong_type("to_pb2", "a frozenpb message", message)
    if not (isinstance(pb2_class, type) and issubclass(pb2_class, Pb2Message)):
        raise wrong_type("to_pb2", "a _pb2 message class", pb2_class)
    _check_same_type(type(message), pb2_class)
    return pb2_class.FromString(message.toByteArray())


def from_pb2(
    pb2_message: Pb2Message,
    message_class: type[M],
    registry: ExtensionRegistry | None = None,
) -> M:
    """Copy a `_pb2` message into our class for the same type."""
    from google.protobuf.message import Message as Pb2Message

    if not isinstance(pb2_message, Pb2Message):
        raise wrong_type("from_pb2", "a _pb2 message", pb2_message)
    if not (isinstance(message_class, type) and issubclass(message_class, Message)):
        raise wrong_type("from_pb2", "a frozenpb message class", message_class)
    # Through the class, since a field can hide a method on the instance.
    pb2_class: Any = type(pb2_message)
    _check_same_type(message_class, pb2_class)
    data = pb2_class.SerializePartialToString(pb2_message)
    return parsing.parse(message_class, data, registry, partial=True)
