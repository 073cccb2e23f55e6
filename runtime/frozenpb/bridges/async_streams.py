"""Length-prefixed messages from an asyncio stream."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable
from inspect import iscoroutinefunction
from io import BytesIO
from typing import Final, Protocol, TypeVar

from ..codec.streams.source import CHUNK, Source, read_record
from ..codec.wire import MAX_SIZE
from ..core.registry import ExtensionRegistry
from ..errors import wrong_type

M = TypeVar("M")

_LONGEST_PREFIX: Final = 10


class AsyncReadable(Protocol):
    async def read(self, size: int, /) -> bytes: ...


async def messages_from(
    reader: AsyncReadable,
    parse: Callable[[bytes, ExtensionRegistry | None], M],
    registry: ExtensionRegistry | None,
) -> AsyncIterator[M]:
    if not iscoroutinefunction(getattr(reader, "read", None)):
        raise wrong_type("reader", "an asyncio.StreamReader", reader)
    while (record := read_record(await _next_record(reader))) is not None:
        yield parse(record, registry)


async def _next_record(reader: AsyncReadable) -> BytesIO:
    """Wait for all that the blocking form would read, and leave it to judge that."""
    prefix = byte = await reader.read(1)
    while byte >= b"\x80" and len(prefix) < _LONGEST_PREFIX:
        prefix += (byte := await reader.read(1))
    size = Source(prefix, None, False).varint() if prefix else 0
    chunks = [prefix]
    while 0 < size <= MAX_SIZE and (chunk := await reader.read(min(size, CHUNK))):
        chunks.append(chunk)
        size -= len(chunk)
    return BytesIO(b"".join(chunks))
