"""Getting the bytes out of whatever a parse method is given."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

from ..errors import InvalidProtocolBufferException, wrong_type
from ..wire import encoding, scalars, streams, upb
from ..wire.coded_input import CodedInputStream

if TYPE_CHECKING:
    from typing_extensions import Buffer

Input: TypeAlias = "Buffer | streams.Readable | CodedInputStream"


def read_all(data: Any) -> bytes:
    if type(data) is bytes:
        return data
    if type(data) is CodedInputStream:
        return data.read_message()
    if hasattr(data, "read"):
        return streams.read_to_end(data)
    try:
        size = memoryview(data).nbytes
    except TypeError:
        raise wrong_type("data", "bytes or a binary file object", data) from None
    if size > encoding.MAX_SIZE:
        raise upb.too_large(size)
    return scalars.BYTES.check(data, "data")


def check_depth(source: upb.Source, given: object) -> None:
    """Apply a CodedInputStream's limit. upb has applied the highest one already."""
    if type(given) is not CodedInputStream or given.depth_limit == encoding.MAX_DEPTH:
        return
    level = [source]
    for _ in range(given.depth_limit + 1):
        level = [child for parent in level for child in _children(parent)]
    if level:
        raise InvalidProtocolBufferException(
            f"Protocol message had more than {given.depth_limit} levels of nesting"
        )


def _children(parent: Any) -> list[Any]:
    """List the messages and unknown groups directly inside a source or a group."""
    children: list[Any] = []
    if hasattr(parent, "DESCRIPTOR"):
        for field, value in upb.list_fields(parent):
            if field.message_type:
                children += value if field.is_repeated else [value]
        parent = upb.unknown_reader()(parent)
    group = encoding.WIRETYPE_START_GROUP
    return children + [field.data for field in parent if field.wire_type == group]


def read_delimited(stream: streams.Readable) -> Input | None:
    """Read one record, which keeps the recursion limit of a CodedInputStream."""
    data = streams.read_delimited(stream)
    if data is None or type(stream) is not CodedInputStream:
        return data
    record = CodedInputStream.newInstance(data)
    record.depth_limit = stream.depth_limit
    return record
