"""All that generated code may use. FORMAT changes when this contract does.

An accessor's body is one call of a function in `codec/getters.py` or `codec/setters.py`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import (
    TYPE_CHECKING,
    Any,
    Final,
    Generic,
    Never,
    Protocol,
    TypeAlias,
    TypeVar,
)

from .codec.edit import OMITTED
from .codec.getters import (
    Getter,
    contains_key,
    get_at,
    get_buffer,
    get_bytes,
    get_bytes_at,
    get_case,
    get_count,
    get_field,
    get_held_at,
    get_or_builder,
    get_or_builders,
    get_or_default,
    get_or_throw,
    get_raw,
    has_field,
)
from .codec.setters import (
    add_all,
    add_builder,
    add_or_insert,
    add_value,
    clear_field,
    clear_oneof,
    get_builder,
    get_builder_at,
    merge_field,
    put_all,
    put_builder,
    put_entry,
    remove_at,
    remove_key,
    set_at,
    set_field,
    set_raw,
)
from .core import inputs
from .core.any_message import AnyMessage
from .core.enums import NumberedEnum, ProtocolMessageEnum
from .core.extensions import (
    ExtendableBuilder,
    ExtendableMessage,
    ExtendableMessageOrBuilder,
    Extension,
    ExtensionBase,
    RepeatedExtension,
)
from .core.generated_file import GeneratedFile, OuterClass
from .core.message import GeneratedBuilder, GeneratedMessage, Message
from .core.readable import MessageOrBuilder
from .core.registry import ExtensionRegistry
from .core.views import get_builders, get_mutable
from .core.wrapper_message import WrapperMessage
from .schema.descriptors import FieldDescriptor, OneofDescriptor
from .streams.files import Readable

__all__ = [
    "OMITTED",
    "AnyMessage",
    "Boolean",
    "Buffer",
    "ExtendableBuilder",
    "ExtendableMessage",
    "ExtendableMessageOrBuilder",
    "Extension",
    "ExtensionBase",
    "ExtensionRegistry",
    "Fallback",
    "FieldDescriptor",
    "GeneratedBuilder",
    "GeneratedFile",
    "GeneratedMessage",
    "Input",
    "Message",
    "MessageOrBuilder",
    "NumberedEnum",
    "OneofDescriptor",
    "OrBuilder",
    "OuterClass",
    "ProtocolMessageEnum",
    "Readable",
    "RepeatedExtension",
    "Strings",
    "WrapperMessage",
    "add_all",
    "add_builder",
    "add_or_insert",
    "add_value",
    "clear_field",
    "clear_oneof",
    "contains_key",
    "deprecated",
    "get_at",
    "get_buffer",
    "get_builder",
    "get_builder_at",
    "get_builders",
    "get_bytes",
    "get_bytes_at",
    "get_case",
    "get_count",
    "get_field",
    "get_held_at",
    "get_mutable",
    "get_or_builder",
    "get_or_builders",
    "get_or_default",
    "get_or_throw",
    "get_raw",
    "getter",
    "has_field",
    "is_reflective",
    "is_several",
    "merge_field",
    "put_all",
    "put_builder",
    "put_entry",
    "remove_at",
    "remove_key",
    "require_format",
    "set_at",
    "set_field",
    "set_raw",
]

FORMAT: Final = 3

T_co = TypeVar("T_co", covariant=True)
Fallback = TypeVar("Fallback")

Input: TypeAlias = inputs.Input


class _NotAString(Protocol[T_co]):
    """Any collection but `str`, whose `__contains__` takes only strings."""

    def __iter__(self) -> Iterator[T_co]: ...

    def __contains__(self, value: object, /) -> bool: ...


class _NumpyBool(Protocol):
    def item(self) -> bool: ...


class _BuilderOf(Protocol[T_co]):
    def buildPartial(self) -> T_co: ...


OrBuilder: TypeAlias = T_co | _BuilderOf[T_co]
"""A message, or its builder, which is built there and then."""

Strings: TypeAlias = _NotAString[str] | Iterator[str]
Boolean: TypeAlias = bool | _NumpyBool

if TYPE_CHECKING:
    from typing_extensions import Buffer, deprecated

    class getter(Generic[T_co]):
        """A property that reads what a getter does, and so has its type."""

        def __init__(
            self, getter: Callable[[Any], T_co], index: int, case: bool = False
        ) -> None: ...

        def __get__(self, instance: object, owner: object = None) -> T_co: ...

        def __set__(self, instance: object, value: Never) -> None: ...

else:
    Buffer = bytes | bytearray | memoryview
    getter = Getter

    def deprecated(message):
        """Only type checkers warn, as only javac does in Java."""
        return lambda marked: marked


def require_format(number: int, module: str) -> None:
    if number != FORMAT:
        cure = (
            "upgrade frozenpb"
            if number > FORMAT
            else "regenerate it with this version (frozenpb generate)"
        )
        raise ImportError(
            f"{module} was generated in format {number}, but this frozenpb runtime "
            f"serves format {FORMAT}: {cure}"
        )


def is_reflective(arguments: tuple[Any, ...]) -> bool:
    """Tell a call of an inherited method from one of a field's namesake."""
    kinds = FieldDescriptor, OneofDescriptor, ExtensionBase
    return bool(arguments) and isinstance(arguments[0], kinds)


def is_several(value: object) -> bool:
    """Tell the argument of `addAllFoo` from that of a field named `all_foo`."""
    lone = str, bytes, bytearray, memoryview
    return isinstance(value, Iterable) and not isinstance(value, lone)
