"""The door to Google's runtime, whose messages are called sources here.

Its descriptor modules take longer to import than all of frozenpb, so they load when
the first schema does.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeAlias

from google.protobuf.internal import api_implementation
from google.protobuf.message import DecodeError as DecodeError
from google.protobuf.message import EncodeError as EncodeError

from ..errors import InvalidProtocolBufferException
from .encoding import MAX_DEPTH, MAX_SIZE

if TYPE_CHECKING:
    from google.protobuf.descriptor_pb2 import FileDescriptorProto

Source: TypeAlias = Any

# The pure-Python backend reports bad UTF-8 as Python does.
PARSE_ERRORS = (DecodeError, UnicodeDecodeError)


def _method(name: str) -> Any:
    """Return a message method unbound, as upb's attribute lookup is slow."""
    if api_implementation.Type() == "upb":
        return getattr(import_module("google._upb._message").Message, name)
    return lambda source, *arguments: getattr(source, name)(*arguments)


has_field: Callable[[Source, str], bool] = _method("HasField")
which_oneof: Callable[[Source, str], str | None] = _method("WhichOneof")
list_fields: Callable[[Source], list[tuple[Any, Any]]] = _method("ListFields")
serialize: Callable[[Source], bytes] = _method("SerializePartialToString")
serialize_complete: Callable[[Source], bytes] = _method("SerializeToString")
clear_field: Callable[[Source, str], None] = _method("ClearField")
_copy_from: Callable[[Source, Source], None] = _method("CopyFrom")
discard_unknown: Callable[[Source], None] = _method("DiscardUnknownFields")


def copy(source: Source) -> Source:
    twin = type(source)()
    _copy_from(twin, source)
    return twin


def serialize_sorted(source: Source) -> bytes:
    data: bytes = source.SerializePartialToString(deterministic=True)
    return data


@cache
def unknown_reader() -> Callable[[Source], Any]:
    """Return the function that lists a source's unknown fields."""
    from google.protobuf.unknown_fields import UnknownFieldSet

    return UnknownFieldSet


def new_file(name: str = "private") -> FileDescriptorProto:
    from google.protobuf import descriptor_pb2

    return descriptor_pb2.FileDescriptorProto(
        name=name, syntax="editions", edition=descriptor_pb2.EDITION_2023
    )


def load(file: FileDescriptorProto) -> list[Any]:
    """Return the classes of a file's messages, from a pool of their own."""
    from google.protobuf import descriptor_pool, message_factory

    pool: Any = descriptor_pool.DescriptorPool()
    types = pool.AddSerializedFile(file.SerializeToString()).message_types_by_name
    return [message_factory.GetMessageClass(types[m.name]) for m in file.message_type]


def parse(
    from_string: Callable[[bytes], Source], data: bytes, type_name: str
) -> Source:
    if len(data) > MAX_SIZE:
        raise too_large(len(data))
    try:
        return from_string(data)
    except PARSE_ERRORS as error:
        raise invalid(type_name, error) from None


def too_large(size: int) -> InvalidProtocolBufferException:
    return InvalidProtocolBufferException(
        f"Protocol message was too large: {size} bytes is over the limit of 2 GiB"
    )


def invalid(type_name: str, error: Exception) -> InvalidProtocolBufferException:
    """Restate upb's error, which names the private type and only lately a cause."""
    report = str(error).lower()
    bad_text = "a string is not valid UTF-8"
    too_deep = f"messages are nested more than {MAX_DEPTH} deep"
    corrupt = "the input is truncated or corrupt"
    if "utf" in report:
        cause = bad_text
    elif "depth" in report or "nest" in report:
        cause = too_deep
    elif "corrupt" in report or "truncated" in report:
        cause = corrupt
    else:
        cause = f"{corrupt}, {bad_text}, or {too_deep}"
    return InvalidProtocolBufferException(f"Cannot parse {type_name}: {cause}")


@lru_cache(maxsize=256)
def _list_class(number: int, type_name: str) -> Any:
    """Return a message class whose only field, `values`, is repeated."""
    file = new_file()
    field = file.message_type.add(name="List").field.add(name="values", number=number)
    field.label = field.LABEL_REPEATED
    field.type = field.Type.Value(f"TYPE_{type_name.upper()}")
    return load(file)[0]


@cache
def fieldless_class() -> Any:
    file = new_file()
    file.message_type.add(name="Fieldless")
    return load(file)[0]


def select(data: bytes, number: int) -> Source:
    """Return only the length-delimited records of one field, unparsed, as `values`."""
    selection = _list_class(number, "bytes").FromString(data)
    discard_unknown(selection)
    return selection


def pack_varints(type_name: str, values: Sequence[int]) -> bytes:
    record = serialize(_list_class(1, type_name)(values=values))
    start = 1
    while record[start] & 0x80:
        start += 1
    return record[start + 1 :]
