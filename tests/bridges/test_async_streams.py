"""Delimited messages from an asyncio.StreamReader."""

import asyncio
import io
import socket
from functools import partial

import pytest
from sample.classic_fpb import Classic, Host, Part
from sample.modern_fpb import Leaf

from frozenpb import DynamicMessage, ExtensionRegistry, InvalidProtocolBufferException

LEAVES = [Leaf(name="a"), Leaf(), Leaf(name="b" * 200), Leaf(name="c" * 600_000)]


def delimited(*messages):
    stream = io.BytesIO()
    for message in messages:
        message.writeDelimitedTo(stream)
    return stream.getvalue()


def read(iterate, data, step=1, ends=True):
    """Let the bytes arrive a few at a time."""

    async def feed(reader):
        for at in range(0, len(data), step):
            reader.feed_data(data[at : at + step])
            await asyncio.sleep(0)
        if ends:
            reader.feed_eof()

    async def main():
        reader = asyncio.StreamReader()
        feeding = asyncio.create_task(feed(reader))
        async with asyncio.timeout(60):
            found = [each async for each in iterate(reader)]
        await feeding
        return found

    return asyncio.run(main())


def test_reads_however_the_bytes_arrive():
    assert read(Leaf.aiterDelimitedFrom, delimited(*LEAVES[:3])) == LEAVES[:3]
    assert read(Leaf.aiterDelimitedFrom, delimited(*LEAVES), 70_001) == LEAVES
    assert read(Leaf.aiterDelimitedFrom, b"") == []


def test_dynamic_messages_and_extensions():
    host = Host.newBuilder().setExtension(Classic.weight, 3).build()
    registry = ExtensionRegistry.of(Classic.weight)
    dynamic = partial(DynamicMessage.aiterDelimitedFrom, Host.getDescriptor())
    for iterate in Host.aiterDelimitedFrom, dynamic:
        assert read(partial(iterate, registry=registry), delimited(host)) == [host]


def test_yields_at_once_and_reads_no_further():
    async def main():
        near, far = socket.socketpair()
        with far:
            reader, writer = await asyncio.open_connection(sock=near)
            far.sendall(delimited(LEAVES[0]) + b"rest")
            assert await anext(Leaf.aiterDelimitedFrom(reader)) == LEAVES[0]
            assert await reader.readexactly(4) == b"rest"
            writer.close()
            await writer.wait_closed()

    asyncio.run(asyncio.wait_for(main(), 60))


@pytest.mark.parametrize(
    "data, ends",
    [
        (b"\x05ab", True),
        (b"\x80", True),
        (b"\xff\xff\xff\xff\x07abc", True),
        (b"\xff" * 10, False),
        (b"\x80\x80\x80\x80\x08", False),
        (b"\x01\x07", False),
        (b"\x00", False),
    ],
)
def test_errors_are_those_of_the_blocking_form(data, ends):
    with pytest.raises(InvalidProtocolBufferException) as blocking:
        list(Part.iterDelimitedFrom(io.BytesIO(data)))
    with pytest.raises(blocking.type) as raised:
        read(Part.aiterDelimitedFrom, data, ends=ends)
    assert str(raised.value) == str(blocking.value)


def test_refuses_a_blocking_stream():
    with pytest.raises(TypeError, match="expected an asyncio.StreamReader"):
        read(lambda _: Leaf.aiterDelimitedFrom(io.BytesIO()), b"")
