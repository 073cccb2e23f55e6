"""Delimited and coded streams, over files that do as little as they may."""

import io

import pytest
from populating import populated
from sample.modern_fpb import Leaf, Maps, Plain, Tree

from frozenpb import (
    CodedInputStream,
    CodedOutputStream,
    InvalidProtocolBufferException,
    UnknownFieldSet,
)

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


@pytest.fixture(params=[bytes, Trickle], ids=["buffer", "stream"])
def coded(request):
    return lambda digits: CodedInputStream.newInstance(
        request.param(bytes.fromhex(digits))
    )


def test_a_coded_stream_reads_at_most_one_byte_ahead():
    stream = io.BytesIO(b"\x08\x96\x01\x02\x10\x01rest")
    given = CodedInputStream.newInstance(stream, CodedOutputStream.DEFAULT_BUFFER_SIZE)
    assert (given.readTag(), given.readInt32(), stream.tell()) == (8, 150, 3)
    assert (given.readMessage(Leaf.parser()), stream.tell()) == (Leaf(size=1), 6)
    assert not given.isAtEnd() and not given.isAtEnd() and stream.tell() == 7
    assert given.readRawBytes(4) == b"rest" and given.isAtEnd()


@pytest.mark.parametrize(
    "digits, method, value",
    [
        ("ffffffff0f", "readInt32", -1),
        ("ffffffff0f", "readRawVarint32", -1),
        ("ffffffffffffffffff01", "readUInt32", 2**32 - 1),
        ("ffffffffffffffffff7f", "readUInt64", 2**64 - 1),
        ("8380808010", "readSInt32", -2),
        ("8080808010", "readBool", True),
        ("feffffff", "readRawLittleEndian32", -2),
        ("ff", "readRawByte", -1),
        ("01ff", "readString", "\ufffd"),
        ("81808080800061", "readBytes", b"a"),
    ],
)
def test_a_value_is_narrowed_as_in_java(coded, digits, method, value):
    found = getattr(coded(digits), method)()
    assert found == value and type(found) is type(value)
    with pytest.raises(InvalidProtocolBufferException, match="ended in the middle"):
        getattr(coded(digits[:-2]), method)()


@pytest.mark.parametrize(
    "digits, problem",
    [
        ("08" + "80" * 10 + "00", "Malformed varint"),
        ("888080808000 00", "Invalid tag"),
        ("00", "Invalid tag"),
        ("0a ffffffffffffffffff01", "claims a size of -1"),
        ("0a ffffffffffffffff7f", "too large"),
        ("0a ffffff7f 00", "ended in the middle"),
        ("0b 14", "end-group tag"),
        ("0b", "end-group tag"),
        ("0b" * 101 + "0c" * 101, "levels of nesting"),
    ],
    ids=lambda text: text[:20],
)
def test_skipping_refuses_bad_input(coded, digits, problem):
    with pytest.raises(InvalidProtocolBufferException, match=problem):
        coded(digits).skipMessage()


def test_a_stray_end_of_a_group_is_refused(coded):
    given = coded("0c")
    given.checkValidEndTag()
    tag = given.readTag()
    for read in (
        given.checkValidEndTag,
        lambda: given.skipField(tag),
        lambda: given.skipField(tag, CodedOutputStream.newInstance(bytearray(9))),
        lambda: UnknownFieldSet.newBuilder().mergeFieldFrom(tag, given),
    ):
        with pytest.raises(InvalidProtocolBufferException, match="end-group tag"):
            read()


def test_skipping_can_copy(coded):
    fields = "089601 110100000000000000 1a0161 23 0b0c 0801 24 2d01000000"
    given, stream = coded(fields + "34 0802"), io.BytesIO()
    output = CodedOutputStream.newInstance(stream)
    assert given.skipField(given.readTag(), output) and stream.tell() == 3
    given.skipMessage(output)
    assert stream.getvalue() == bytes.fromhex(fields) and given.getLastTag() == 0x34
    builder = UnknownFieldSet.newBuilder()
    assert builder.mergeFieldFrom(given.readTag(), given)
    assert builder.build().toByteArray() == b"\x08\x02"


def test_a_message_is_read_into_a_builder_or_by_a_parser(coded):
    builder = Leaf(name="a").toBuilder()
    assert coded("021001").readMessage(builder) is None
    assert builder.build() == Leaf(name="a", size=1)
    with pytest.raises(TypeError, match="a Parser or a builder"):
        coded("00").readMessage(Leaf)


def test_the_rest_of_a_varint():
    stream = io.BytesIO(b"\x02rest")
    assert CodedInputStream.readRawVarint32(5, stream) == 5
    assert CodedInputStream.readRawVarint32(0xAC, stream) == 300
    assert stream.read() == b"rest"
    with pytest.raises(InvalidProtocolBufferException):
        CodedInputStream.readRawVarint32(0x80, stream)


def test_a_byte_or_part_of_a_buffer_is_written():
    output = CodedOutputStream.newInstance(stream := io.BytesIO())
    output.write(-1)
    output.write(b"abc", 1, 1)
    output.writeLazy(b"abc", 3, 0)
    output.writeRawBytes(bytearray(b"abc"), 2, 1)
    output.writeByteArray(1, b"abc", 0, 2)
    for write in output.write, output.writeRawBytes:
        with pytest.raises(IndexError):
            write(b"abc", 2, 2)
    assert stream.getvalue() == b"\xffbc\x0a\x02ab"
    assert output.getTotalBytesWritten() == 7
