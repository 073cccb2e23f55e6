"""Getting the bytes out of whatever a parse method is given."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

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
        return data.read_message()
    # An mmap is both, and is meant whole.
    if is_buffer(data):
        if (size := memoryview(data).nbytes) > MAX_SIZE:
            raise too_large(size)
        return as_bytes(data, "data")
    if hasattr(data, "read"):
        return files.read_to_end(data)
    raise wrong_type("data", "bytes or a binary file object", data)


def depth_of(given: object) -> int:
    return given.depth_limit if type(given) is CodedInputStream else DEFAULT_DEPTH


def read_delimited(stream: files.Readable) -> Input | None:
    """Read one record, which keeps the recursion limit of a CodedInputStream."""
    data = files.read_delimited(stream)
    if data is None or type(stream) is not CodedInputStream:
        return data
    record = CodedInputStream.newInstance(data)
    record.depth_limit = stream.depth_limit
    return record
