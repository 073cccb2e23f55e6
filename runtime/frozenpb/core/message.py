"""The base of every message."""

from __future__ import annotations

import sys
from collections.abc import AsyncIterator, Iterator
from typing import (
    TYPE_CHECKING,
    Any,
    Final,
    Protocol,
    Self,
    TypeVar,
    cast,
)

from ..codec.bases import Frozen
from ..codec.flatten import deterministic_bytes
from ..codec.parse import parse_partial
from ..codec.spans import NO_EXTENSIONS
from ..codec.state import default_of
from ..codec.wire import MAX_DEPTH
from ..schema.descriptors import Descriptor, FieldDescriptor
from ..streams import files
from . import builder, copying, inputs, parsing, replacing, representation
from .readable import MessageOrBuilder
from .registry import ExtensionRegistry
from .serializable import Serializable
from .tables import scope_for

if TYPE_CHECKING:
    from ..bridges.async_streams import AsyncReadable

M = TypeVar("M", bound="Message")
B = TypeVar("B")
B_co = TypeVar("B_co", covariant=True)


class _Edits(Protocol[B_co]):
    def toBuilder(self) -> B_co: ...


class _BodyMark:
    """Makes FastAPI take a message from the body of a request, not from its query.

    It does that only for models, collections and dataclasses, and has no hook. No other
    caller may see a dataclass: `dataclasses.asdict` would turn a message into `{}`.
    """

    def __get__(self, instance: object, owner: object) -> dict[str, object]:
        asker = sys._getframe(1).f_back  # the caller of `is_dataclass`
        if asker and asker.f_globals.get("__name__", "").startswith("fastapi._compat"):
            return {}
        raise AttributeError("__dataclass_fields__")


class Message(MessageOrBuilder, Frozen, Serializable):
    """An immutable message, generated or dynamic."""

    __slots__ = ()

    # A class, not an alias, so that every checker lets a subclass have its own.
    class Builder(builder.BuilderBase):
        """A call that raises leaves the builder as it was."""

        __slots__ = ()

    if TYPE_CHECKING:

        def toBuilder(self) -> Message.Builder:
            """Return a builder that starts as this message, and shares its children."""

        # No checker but pyright can borrow the keywords of the class for a method.
        def __replace__(self, /, **changes: Any) -> Self:
            """Return a copy with these fields replaced, as `copy.replace` does."""

    else:
        __replace__ = replacing.replace
        __dataclass_fields__ = _BodyMark()

    @classmethod
    def _default_instance(cls) -> Self:
        return cast(Self, default_of(cls._TABLE))

    @classmethod
    def _parse_input(cls, data: object, registry: object) -> Self:
        return parsing.parse(cls, data, registry, partial=False)

    def getDefaultInstanceForType(self) -> Self:
        return self._default_instance()

    def getParserForType(self) -> parsing.Parser[Self]:
        return parsing.parser_for(type(self))

    def newBuilderForType(self: _Edits[B]) -> B:
        message: Any = self
        fresh: B = message.Builder()
        return fresh

    def _deterministic_bytes(self) -> bytes:
        return deterministic_bytes(self)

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
        scope = scope_for(extensions) if extensions else NO_EXTENSIONS
        message: Any = parse_partial(cls._TABLE, data, scope, MAX_DEPTH)
        unpickled: Self = message
        return unpickled

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: object) -> Any:
        from ..bridges.validation import message_schema

        return message_schema(cls)


class _ParserOfClass:
    def __get__(self, instance: object, owner: type[M]) -> parsing.Parser[M]:
        return parsing.parser_for(owner)


class GeneratedBuilder(Message.Builder):
    __slots__ = ()

    @classmethod
    def getDescriptor(cls) -> Descriptor:
        descriptor: Descriptor = cls._TABLE.prepared().descriptor
        return descriptor


class GeneratedMessage(Message):
    __slots__ = ()

    PARSER: Final = _ParserOfClass()
    """Deprecated in Java: use `parser()`."""

    # Each class gets these from its `Entrance`.
    if TYPE_CHECKING:

        @classmethod
        def parseFrom(
            cls, data: inputs.Input, registry: ExtensionRegistry | None = None
        ) -> Self:
            """Parse bytes or a whole stream. Whatever is wrong is raised here."""

        @classmethod
        def newBuilder(cls, prototype: Any = ...) -> Message.Builder: ...

        @classmethod
        def _of(cls, given: tuple[object, ...]) -> Self: ...

    else:
        parseFrom = newBuilder = _of = None

    @classmethod
    def parseDelimitedFrom(
        cls, stream: files.Readable, registry: ExtensionRegistry | None = None
    ) -> Self | None:
        """Parse the next length-prefixed message. Return None at a clean end."""
        record = inputs.read_delimited(stream)
        return None if record is None else cls.parseFrom(record, registry)

    @classmethod
    def iterDelimitedFrom(
        cls, stream: files.Readable, registry: ExtensionRegistry | None = None
    ) -> Iterator[Self]:
        """Yield each length-prefixed message of a stream, holding one at a time."""
        while (record := inputs.read_delimited(stream)) is not None:
            yield cls.parseFrom(record, registry)

    @classmethod
    def aiterDelimitedFrom(
        cls, reader: AsyncReadable, registry: ExtensionRegistry | None = None
    ) -> AsyncIterator[Self]:
        """The same for `async for`, from an `asyncio.StreamReader`."""
        return cls.parser().aiterDelimitedFrom(reader, registry)

    @classmethod
    def getDefaultInstance(cls) -> Self:
        return cls._default_instance()

    @classmethod
    def getDescriptor(cls) -> Descriptor:
        descriptor: Descriptor = cls._TABLE.prepared().descriptor
        return descriptor

    @classmethod
    def parser(cls) -> parsing.Parser[Self]:
        return parsing.parser_for(cls)
