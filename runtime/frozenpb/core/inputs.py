"""Getting the bytes out of whatever a parse method is given."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

from ..codec.streams.source import read_record, read_to_end
from ..codec.wire import DEFAULT_DEPTH, MAX_SIZE
from ..errors import too_large, wrong_type
from ..streams import files
from ..streams.coded_input import CodedInputStream
from ..streams.primitives import as_bytes, is_buffer

if TYPE_CHECKING:
    from typing_extensions import Buffer

Input: TypeAlias = "Buffer | files.Readable | CodedInputStream"


def read_all(data: Any) -> bytes:
    if type(data) is bytes:
        return data
    if type(data) is CodedInputStream:
        return data._source.message()
    # An mmap is both, and is meant whole.
    if is_buffer(data):
        if (size := memoryview(data).nbytes) > MAX_SIZE:
            raise too_large(size)
        return as_bytes(data, "data")
    if hasattr(data, "read"):
        return read_to_end(data)
    raise wrong_type("data", "bytes or a binary file object", data)


def depth_of(given: object) -> int:
    if type(given) is CodedInputStream:
        return given._source.depth_limit
    return DEFAULT_DEPTH


def read_delimited(stream: files.Readable) -> Input | None:
    """Read one record, which keeps the recursion limit of a CodedInputStream."""
    if type(stream) is not CodedInputStream:
        return read_record(stream)
    if (data := stream._source.record()) is None:
        return None
    record = CodedInputStream.newInstance(data)
    record.setRecursionLimit(depth_of(stream))
    return record
