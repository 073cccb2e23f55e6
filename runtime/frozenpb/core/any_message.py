"""The methods that Java adds to google.protobuf.Any."""

from __future__ import annotations

from typing import Any, Self, TypeVar

from ..codec.getters import get_field
from ..errors import InvalidProtocolBufferException, wrong_type
from .message import GeneratedMessage, Message
from .registry import ExtensionRegistry

M = TypeVar("M", bound=Message)

_TYPE_URL, _VALUE = 0, 1  # the fields' indices


def _full_name(message: Any) -> str:
    if not issubclass(message if isinstance(message, type) else type(message), Message):
        raise wrong_type("Any", "a message or its class", message)
    return str(message._TABLE.name)


class AnyMessage(GeneratedMessage):
    __slots__ = ()

    @classmethod
    def pack(cls, message: Message, typeUrlPrefix: str = "type.googleapis.com") -> Self:
        url = f"{typeUrlPrefix.removesuffix('/')}/{_full_name(message)}"
        return cls._of((url, message.toByteArray()))

    def _type_url(self) -> str:
        return get_field(self, _TYPE_URL)

    def is_(self, messageClass: type[Message]) -> bool:
        """Java's `is`: whether the packed message is of this type."""
        _, slash, name = self._type_url().rpartition("/")
        return _full_name(messageClass) == (name if slash else "")

    def isSameTypeAs(self, message: Message) -> bool:
        return self.is_(type(message))

    def unpack(
        self, messageClass: type[M], registry: ExtensionRegistry | None = None
    ) -> M:
        if not self.is_(messageClass):
            url = self._type_url()
            raise InvalidProtocolBufferException(
                f"The Any holds {url!r}, not {_full_name(messageClass)}"
            )
        parser = messageClass._default_instance().getParserForType()
        data: bytes = get_field(self, _VALUE)
        return parser.parseFrom(data, registry)

    def unpackSameTypeAs(self, message: M) -> M:
        return self.unpack(type(message))
