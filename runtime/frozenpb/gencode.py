"""All that generated code may call. FORMAT changes when this contract does."""

from __future__ import annotations

from collections.abc import (
    Callable,
    Iterable,
    Iterator,
    Mapping,
    Sequence,
)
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

from .core import inputs
from .core.any_message import AnyMessage
from .core.builder import Builder, GeneratedBuilder
from .core.enums import ByNumber, NumberedEnum, ProtocolMessageEnum
from .core.extension_field import freeze_extensions
from .core.extensions import (
    ExtendableBuilder,
    ExtendableMessage,
    ExtendableMessageOrBuilder,
    Extension,
    ExtensionBase,
    RepeatedExtension,
)
from .core.generated_file import GeneratedFile, OuterClass
from .core.lists import WithBuilders, freeze_list
from .core.map_field import EMPTY_MAP, freeze_map
from .core.message import GeneratedMessage, Message
from .core.parsing import Parser
from .core.readable import MessageOrBuilder
from .core.registry import ExtensionRegistry
from .core.required import complete, holds_complete
from .core.sentinels import ABSENT, OMITTED, Absent
from .errors import too_deep
from .schema.descriptors import FieldDescriptor, OneofDescriptor
from .wire import upb
from .wire.encoding import (
    ROOMY,
    VARINT,
    check_size,
    join,
    pack_double,
    pack_fixed32,
    pack_fixed64,
    pack_float,
    pack_sfixed32,
    pack_sfixed64,
    zigzag,
)
from .wire.scalars import DOUBLE, narrow
from .wire.streams import Readable
from .wire.text import decode, from_upb, utf8
from .wire.upb import Source

__all__ = [
    "ABSENT",
    "EMPTY_MAP",
    "OMITTED",
    "ROOMY",
    "VARINT",
    "ZERO",
    "ZERO_DOUBLE",
    "ZERO_FLOAT",
    "AnyMessage",
    "Boolean",
    "Buffer",
    "Builder",
    "ByNumber",
    "Child",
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
    "Map",
    "Message",
    "MessageOrBuilder",
    "NumberedEnum",
    "OneofDescriptor",
    "Optional",
    "OuterClass",
    "Parser",
    "ProtocolMessageEnum",
    "Readable",
    "Repeated",
    "RepeatedExtension",
    "Source",
    "Strings",
    "WithBuilders",
    "at_most_one",
    "check_size",
    "complete",
    "decode",
    "deprecated",
    "freeze_extensions",
    "freeze_list",
    "freeze_map",
    "from_upb",
    "getter",
    "holds_complete",
    "is_reflective",
    "is_several",
    "join",
    "narrow",
    "new",
    "optional",
    "optional_text",
    "pack_double",
    "pack_fixed32",
    "pack_fixed64",
    "pack_float",
    "pack_sfixed32",
    "pack_sfixed64",
    "read_all",
    "require_format",
    "set_if_given",
    "too_deep",
    "utf8",
    "zigzag",
]

FORMAT: Final = 2
_OLDEST_SERVED: Final = 1

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
Fallback = TypeVar("Fallback")

# What the slots of each kind of field hold. None means "not yet read from the source".
Optional: TypeAlias = T | Absent | None
Child: TypeAlias = T | Builder | Absent | None
Repeated: TypeAlias = Sequence[T] | None
Map: TypeAlias = Mapping[T, Fallback] | None

Input: TypeAlias = inputs.Input

new = object.__new__
ZERO: Final = DOUBLE.zero  # one object, by which the runtime knows a blank slot
ZERO_DOUBLE: Final = pack_double(0.0)
ZERO_FLOAT: Final = pack_float(0.0)


class _NotAString(Protocol[T_co]):
    """Any collection but `str`, whose `__contains__` takes only strings."""

    def __iter__(self) -> Iterator[T_co]: ...

    def __contains__(self, value: object, /) -> bool: ...


class _NumpyBool(Protocol):
    def item(self) -> bool: ...


Strings: TypeAlias = _NotAString[str] | Iterator[str]
Boolean: TypeAlias = bool | _NumpyBool

if TYPE_CHECKING:
    from typing_extensions import Buffer, deprecated

    class getter(Generic[T_co]):
        """`property`, in a form that keeps the type of the method it is given."""

        def __init__(self, method: Callable[[Any], T_co]) -> None: ...

        def __get__(self, instance: object, owner: object = None) -> T_co: ...

        def __set__(self, instance: object, value: Never) -> None: ...

else:
    Buffer = bytes | bytearray | memoryview
    getter = property

    def deprecated(message):
        """Only type checkers warn, as only javac does in Java."""
        return lambda marked: marked


def require_format(number: int, module: str) -> None:
    if not _OLDEST_SERVED <= number <= FORMAT:
        cure = (
            "upgrade frozenpb (pip install --upgrade frozenpb)"
            if number > FORMAT
            else "regenerate it with this version (frozenpb generate)"
        )
        raise ImportError(
            f"{module} was generated in format {number}, but this frozenpb runtime "
            f"serves formats {_OLDEST_SERVED} to {FORMAT}: {cure}"
        )


def optional(source: Source, name: str) -> Any:
    return getattr(source, name) if upb.has_field(source, name) else ABSENT


def optional_text(source: Source, name: str) -> Any:
    if not upb.has_field(source, name):
        return ABSENT
    value = getattr(source, name)
    return value if type(value) is str else decode(value)


def read_all(convert: Callable[[Any], T], listed: Any) -> tuple[T, ...]:
    return tuple(map(convert, listed[:])) if listed else ()


def set_if_given(setter: Callable[[T], object], value: T) -> None:
    if value is not OMITTED:
        setter(value)


def at_most_one(oneof: str, /, **members: object) -> None:
    """Refuse keywords that would silently overwrite each other."""
    given = [name for name, value in members.items() if value is not OMITTED]
    if len(given) > 1:
        raise ValueError(f"{oneof} is a oneof, but got {' and '.join(given)}")


def is_reflective(arguments: tuple[Any, ...]) -> bool:
    """Tell a call of an inherited method from one of a field's namesake."""
    kinds = FieldDescriptor, OneofDescriptor, ExtensionBase
    return bool(arguments) and isinstance(arguments[0], kinds)


def is_several(value: object) -> bool:
    """Tell the argument of `addAllFoo` from that of a field named `all_foo`."""
    lone = str, bytes, bytearray, memoryview
    return isinstance(value, Iterable) and not isinstance(value, lone)
