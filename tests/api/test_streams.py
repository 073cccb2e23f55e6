"""Delimited and coded streams, over files that do as little as they may."""

import io

import pytest
from populating import populated
from sample.modern_fpb import Leaf, Maps, Plain, Tree

from frozenpb import CodedInputStream, CodedOutputStream, InvalidProtocolBufferException

LEAVES = [Leaf(name="a" * 300), Leaf(), Leaf(size=1, marks=[2])]
TYPES = "Double Float Int32 Int64 UInt32 UInt64 SInt32 SInt64 Fixed32 Fixed64 SFixed32 SFixed64 Bool String Bytes".split()


class Trickle(io.BytesIO):
    def read(self, size=-1):
        return super().read(min(size, 2))

    def write(self, data):
        return super().write(data[:3])


def delimited(messages, stream):
    for message in messages:
        message.writeDelimitedTo(stream)
    return stream.getvalue()


def test_short_reads_and_writes_lose_nothing():
    data = delimited(LEAVES, Trickle())
    assert data == delimited(LEAVES, io.BytesIO())
    assert list(Leaf.iterDelimitedFrom(Trickle(data))) == LEAVES
    assert Leaf.parseFrom(Trickle(LEAVES[0].toByteArray())) == LEAVES[0]


def test_a_cut_stream_is_an_error_and_a_clean_end_is_none():
    data = delimited(LEAVES, io.BytesIO())
    ends = {len(delimited(LEAVES[:n], io.BytesIO())): n for n in range(4)}
    for size in range(len(data) + 1):
        stream = io.BytesIO(data[:size])
        if size in ends:
            assert list(Leaf.parser().iterDelimitedFrom(stream)) == LEAVES[: ends[size]]
            assert Leaf.parseDelimitedFrom(stream) is None
            assert Leaf.newBuilder().mergeDelimitedFrom(stream) is False
        else:
            with pytest.raises(InvalidProtocolBufferException):
                list(Leaf.iterDelimitedFrom(stream))


def test_nothing_is_read_ahead():
    stream = io.BytesIO(b"\x02\x10\x01rest")
    assert Leaf.parseDelimitedFrom(stream) == Leaf(size=1) and stream.read() == b"rest"


def test_a_stream_that_would_block_is_no_end():
    class Blocked(io.RawIOBase):
        read = write = lambda self, _: None

    with pytest.raises(BlockingIOError):
        Leaf.parseDelimitedFrom(Blocked())
    with pytest.raises(BlockingIOError):
        Leaf(size=1).writeTo(Blocked())


def test_coded_streams_agree_with_messages():
    plain = (
        populated(Plain)
        .toBuilder()
        .setAInt32(-5)
        .setASint64(-(2**63))
        .clearAColor()
        .build()
    )
    buffer = bytearray(plain.getSerializedSize())
    output, given = CodedOutputStream.newInstance(buffer), CodedInputStream.newInstance(
        Trickle(plain.toByteArray())
    )
    size = CodedOutputStream.computeMessageSize(17, plain.a_leaf)
    for number, name in enumerate(TYPES, 1):
        value = getattr(plain, f"a_{name.lower()}")
        getattr(output, f"write{name}")(number, value)
        size += getattr(CodedOutputStream, f"compute{name}Size")(number, value)
        assert (
            given.readTag() >> 3 == number and getattr(given, f"read{name}")() == value
        )
    output.writeMessage(17, plain.a_leaf)
    output.checkNoSpaceLeft()
    assert buffer == plain.toByteArray() and size == len(buffer)
    assert given.readTag() and given.readMessage(Leaf.parser()) == plain.a_leaf
    assert given.readTag() == 0 and given.getTotalBytesRead() == size
    with pytest.raises(CodedOutputStream.OutOfSpaceException):
        output.writeRawByte(1)


def test_limits_and_groups():
    given = CodedInputStream.newInstance(
        b"\x10\x01" b"\x10\x02\x84\x01" b"\x0b\x0b\x0c\x0c"
    )
    old = given.pushLimit(2)
    assert Leaf.parseFrom(given) == Leaf(size=1) and given.isAtEnd()
    given.popLimit(old)
    assert given.readGroup(16, Leaf.parser()) == Leaf(size=2)
    assert given.skipField(given.readTag()) and given.isAtEnd()
    given.pushLimit(1)
    with pytest.raises(InvalidProtocolBufferException):
        Leaf.parseFrom(given)


@pytest.mark.parametrize(
    "data", [Tree(left=Tree(children=[Tree()])).toByteArray(), b"\x7b\x7b\x7c\x7c"]
)
def test_set_limits_take_effect(data):
    def parse(method, limit):
        given = CodedInputStream.newInstance(data)
        getattr(given, method)(limit)
        return Tree.parseFrom(given)

    assert (
        parse("setRecursionLimit", 2)
        == parse("setSizeLimit", len(data))
        == Tree.parseFrom(data)
    )
    for method, limit in ("setRecursionLimit", 1), ("setSizeLimit", len(data) - 1):
        with pytest.raises(InvalidProtocolBufferException):
            parse(method, limit)
    with pytest.raises(ValueError, match="must be 0 to 250"):
        parse("setRecursionLimit", 251)


def test_deterministic_output():
    stream = io.BytesIO()
    output = CodedOutputStream.newInstance(stream)
    output.useDeterministicSerialization()
    Maps(leaves={1: Leaf(), 2**63: Leaf()}, texts={"b": "", "a": ""}).writeTo(output)
    written = Maps.parseFrom(stream.getvalue())
    assert (list(written.texts), list(written.leaves)) == (["a", "b"], [2**63, 1])


def test_a_merge_stops_at_the_end_of_its_group():
    given = CodedInputStream.newInstance(b"\x0b\x10\x01\x0c\x18\x05\x10\x02")
    assert given.readTag() == 0x0B and Leaf.newBuilder().mergeFrom(given).getSize() == 1
    given.checkLastTagWas(0x0C)
    assert (
        given.readTag()
        and given.readInt32() == 5
        and Leaf.parseFrom(given) == Leaf(size=2)
    )
    given.checkLastTagWas(0)


def test_raw_numbers_take_either_sign():
    stream = io.BytesIO()
    output = CodedOutputStream.newInstance(stream)
    output.writeRawVarint32(-1)
    output.writeRawLittleEndian32(2**32 - 2)
    assert stream.getvalue().hex() == "ffffffff0f" "feffffff"
    assert CodedOutputStream.computeRawVarint64Size(-1) == 10
