"""The base of every message."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, ClassVar, Final, Protocol, Self, TypeAlias, TypeVar

from ..errors import wrong_type
from ..schema.descriptors import Descriptor, FieldDescriptor
from ..wire import streams, upb
from ..wire.encoding import ROOMY
from . import (
    builder,
    canonical,
    copying,
    equality,
    inputs,
    parsing,
    representation,
    writing,
)
from .readable import MessageOrBuilder, on_first_use
from .registry import ExtensionRegistry
from .sentinels import ABSENT, Absent
from .serializable import Serializable

M = TypeVar("M", bound="Message")
B = TypeVar("B")
B_co = TypeVar("B_co", covariant=True)


class _Edits(Protocol[B_co]):
    def toBuilder(self) -> B_co: ...


class Message(MessageOrBuilder, Serializable):
    """An immutable message, generated or dynamic."""

    __slots__ = ()

    Builder: TypeAlias = builder.Builder

    _default: ClassVar[Any] = None

    @staticmethod
    def _wrap(source: upb.Source, /) -> Any:
        """Return a message with every slot unread."""
        raise NotImplementedError

    def toBuilder(self) -> builder.Builder:
        """Return a builder that starts as this message, and shares its children."""
        raise NotImplementedError

    def _frozen(self) -> Self:
        return self

    @classmethod
    def _default_instance(cls) -> Self:
        if cls._default is None:
            cls._default = cls.Builder().buildPartial()
        default: Self = cls._default
        return default

    def getDefaultInstanceForType(self) -> Self:
        return self._default_instance()

    def getParserForType(self) -> parsing.Parser[Self]:
        return parsing.Parser(type(self))

    def newBuilderForType(self: _Edits[B]) -> B:
        message: Any = self
        fresh: B = message.Builder()
        return fresh

    def toByteArray(self) -> bytes:
        """Return the wire bytes, which are worked out once."""
        if (data := self._bytes) is None:
            data = self._bytes = writing.encode(self)
        return data

    def _deterministic_bytes(self) -> bytes:
        return canonical.deterministic_bytes(self)

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if type(other) is not type(self):
            if not isinstance(other, Message):
                return NotImplemented
            if other._layout.descriptor is not self._layout.descriptor:
                return False
        if (data := self._bytes) is not None and data == other._bytes:
            if not self._layout.descriptor.reaches_extensions:
                return True
        return equality.equal(self, other)

    def __hash__(self) -> int:
        # Leaving the slot unset spares every message a store. No bytes means no hash.
        if self._bytes is not None:
            try:
                return self._hash
            except AttributeError:
                pass
        self._hash = canonical.hash_of(self)
        return self._hash

    def __repr__(self) -> str:
        return representation.represent(self)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return copying.reduce(self, type(self)._unpickle)

    @classmethod
    def _unpickle(cls, data: bytes, *extensions: FieldDescriptor) -> Self:
        # Stored pickles name this method.
        return parsing.parse_partial(cls, data, frozenset(extensions))


class _ParserOfClass:
    def __get__(self, instance: object, owner: type[M]) -> parsing.Parser[M]:
        return parsing.Parser(owner)


class GeneratedMessage(Message):
    __slots__ = ()

    PARSER: Final = _ParserOfClass()
    """Deprecated in Java: use `parser()`."""

    _parse_directly: ClassVar[Callable[[bytes], upb.Source] | None] = on_first_use(
        parsing.direct_parser
    )

    @classmethod
    def parseFrom(
        cls, data: inputs.Input, registry: ExtensionRegistry | None = None
    ) -> Self:
        """Parse bytes or a whole stream. Whatever is wrong with them is raised here."""
        parse = cls._parse_directly
        if parse and registry is None and type(data) is bytes and len(data) < ROOMY:
            try:
                message: Self = cls._wrap(parse(data))
            except upb.PARSE_ERRORS as error:
                raise upb.invalid(cls._layout.descriptor.full_name, error) from None
            return message
        return parsing.parse(cls, data, registry, partial=False)

    @classmethod
    def parseDelimitedFrom(
        cls, stream: streams.Readable, registry: ExtensionRegistry | None = None
    ) -> Self | None:
        """Parse the next length-prefixed message. Return None at a clean end."""
        record = inputs.read_delimited(stream)
        return None if record is None else cls.parseFrom(record, registry)

    @classmethod
    def iterDelimitedFrom(
        cls, stream: streams.Readable, registry: ExtensionRegistry | None = None
    ) -> Iterator[Self]:
        """Yield each length-prefixed message of a stream, holding one at a time."""
        while (record := inputs.read_delimited(stream)) is not None:
            yield cls.parseFrom(record, registry)

    @classmethod
    def getDefaultInstance(cls) -> Self:
        return cls._default_instance()

    @classmethod
    def getDescriptor(cls) -> Descriptor:
        return cls._layout.descriptor

    @classmethod
    def parser(cls) -> parsing.Parser[Self]:
        return parsing.Parser(cls)

    @classmethod
    def _child(cls, source: upb.Source, name: str) -> Self | Absent:
        return (
            cls._wrap(getattr(source, name)) if upb.has_field(source, name) else ABSENT
        )

    @classmethod
    def _settle(cls, held: Any) -> Self:
        """Return the message for a slot that is absent or holds a builder."""
        settled: Self = cls._default_instance() if held is ABSENT else held._frozen()
        return settled

    @classmethod
    def _check_prototype(cls, prototype: object) -> None:
        if not isinstance(prototype, cls):
            raise wrong_type("prototype", cls.__qualname__, prototype)
