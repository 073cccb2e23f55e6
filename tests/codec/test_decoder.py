"""Irregular and damaged bytes: what is read, what is refused, and what is written."""

import itertools
import mmap
import pickle
import random

import pytest
from fuzz import against_upb
from irregular import Writer, varint
from sample.classic_fpb import Bag, Classic, Coin, Host, Legacy, Machine
from sample.modern_fpb import Leaf, Lists, Maps, Plain, Tree
from support import ROUNDS, rebuilt

from frozenpb import CodedInputStream, ExtensionRegistry, InvalidProtocolBufferException

REGISTRY = ExtensionRegistry.newInstance()
Classic.registerAllExtensions(REGISTRY)
EXTENSIONS = Classic.getDescriptor().getExtensions()


def name_of(message_class):
    return message_class.__name__


@pytest.mark.parametrize("message_class", against_upb.TYPES, ids=name_of)
def test_upb_reads_and_refuses_the_same(message_class):
    writer = Writer(1)
    for _ in range(ROUNDS):
        data = writer.message(message_class.getDescriptor())
        against_upb.compare(message_class, data)
        against_upb.compare(message_class, writer.damaged(data))


@pytest.mark.parametrize(
    "message_class", [Plain, Lists, Maps, Tree, Legacy, Machine, Host], ids=name_of
)
@pytest.mark.parametrize("strays", [False, True])
def test_what_is_written_does_not_depend_on_how_it_is_held(message_class, strays):
    writer, parser = Writer(2, EXTENSIONS, strays), message_class.parser()

    def parse(data):
        return parser.parsePartialFrom(data, REGISTRY)

    for _ in range(ROUNDS // 4):
        first, second = (writer.message(message_class.getDescriptor()) for _ in "12")
        message = parse(first + second)
        data = message.toByteArray()
        assert parse(data).toByteArray() == data
        assert parse(data).isInitialized() == rebuilt(message).isInitialized()
        if strays:  # a merge drops those that it outdates, and joined bytes keep them
            first, second = b"", first + second
        merged = parse(first).toBuilder().mergeFrom(second, REGISTRY).buildPartial()
        for other in rebuilt(message), merged, pickle.loads(pickle.dumps(merged)):
            assert other == message and hash(other) == hash(message)
            assert other.getSerializedSize() == len(data)
        assert merged.toByteArray() == data


def test_utf8_is_judged_as_python_judges_it():
    rng = random.Random(3)
    edges = b"\x00a\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc2\xdf\xe0\xe1\xed\xef\xf0\xf1\xf4\xf5\xff"
    pieces = [*map(bytes, itertools.product(edges, repeat=2))]
    for lead, tail in itertools.product(pieces, [b"", b"\x80", b"\xbf\xbf", b"\x80a"]):
        for offset in range(10):
            before = rng.choice([b"x" * offset, "é".encode() + b"x" * offset])
            text = before + lead + tail + rng.choice([b"", b"y" * 9, "味".encode()])
            try:
                read = Leaf.parseFrom(b"\x0a" + varint(len(text)) + text).name
            except InvalidProtocolBufferException:
                read = None
            is_valid = text.decode(errors="ignore").encode() == text
            assert read == (text.decode() if is_valid else None)


@pytest.mark.parametrize(
    "data, problem",
    [
        (b"\x0a\x01a\x12\x03\x0a\x01\xff", r"UTF-8 \(in left.label, at byte 7\)"),
        (
            b"\x1a\x00\x1a\x02\x38\x80",
            r"truncated.*\(in children\[1\].seeds, at byte 5\)",
        ),
        (
            b"\x22\x05\x0a\x01a\x12\x00\x22\x06\x0a\x01b\x12\x01\x00",
            r"field number \(in named\[1\].value, at byte 14\)",
        ),
        (b"\x42\x0b" + b"\x80" * 11, r"ten bytes \(in rings, at byte 2\)"),
        (b"\xfa\x01\x05a", r"truncated.*\(in 31, at byte"),
        (
            b"\x12\x02\x0c\x00",
            r"ends group 1, which is not open \(in left, at byte 2\)",
        ),
        (b"\x0e", r"wire type 6 \(at byte 0\)"),
    ],
)
def test_an_error_names_the_path_and_the_offset(data, problem):
    with pytest.raises(InvalidProtocolBufferException, match=problem):
        Tree.parseFrom(data)


def test_an_error_carries_the_fields_before_it():
    with pytest.raises(InvalidProtocolBufferException) as error:
        Leaf.parseFrom(bytes.fromhex("10 01 0a 05 61"))
    assert error.value.getUnfinishedMessage() == Leaf(size=1)


@pytest.mark.parametrize("count", [2, 7, 40, 3000])
def test_a_repeated_key_is_found_in_a_map_of_any_size(count):
    texts = {f"a long shared prefix {n} and a long suffix": "old" for n in range(count)}
    last = Maps(texts={next(iter(texts)): "new"})
    parsed = Maps.parseFrom(Maps(texts=texts).toByteArray() + last.toByteArray())
    assert parsed.getTextsCount() == count
    assert parsed.toByteArray() == Maps(texts={**texts, **last.texts}).toByteArray()


def test_many_fields_out_of_order_keep_the_order_of_each_list():
    data = b"".join(
        Lists(a_string=[str(n)]).toByteArray() + b"\x18" + varint(n) for n in range(300)
    )
    expected = Lists(a_int32=range(300), a_string=map(str, range(300)))
    assert Lists.parseFrom(data).toByteArray() == expected.toByteArray()


def test_the_pieces_of_a_message_set_item_come_in_any_order():
    bag = Bag.newBuilder().setExtension(Coin.coin, Coin(worth=5)).build()
    data = bytes.fromhex("0b 1a020805 2001 10a01f 0c")
    assert Bag.parseFrom(data, REGISTRY).toByteArray() == bag.toByteArray()
    assert Bag.parseFrom(data).toByteArray() == bag.toByteArray()
    with pytest.raises(InvalidProtocolBufferException):
        Bag.parseFrom(bytes.fromhex("0b 10a01f 1a0108 0c"), REGISTRY)


def test_a_mapped_file_is_parsed_whole(tmp_path):
    (tmp_path / "leaf").write_bytes(Leaf(name="fig").toByteArray())
    with (tmp_path / "leaf").open("rb") as file:
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
            mapped.read()
            parsed = [
                Leaf.parseFrom(mapped),
                Leaf.parser().parseFrom(mapped),
                Leaf.newBuilder().mergeFrom(mapped).build(),
                Leaf.parseFrom(CodedInputStream.newInstance(mapped)),
            ]
    assert parsed == [Leaf(name="fig")] * 4


def test_a_buffer_is_copied():
    data = bytearray(Leaf(name="fig").toByteArray())
    leaf = Leaf.parseFrom(data)
    data[2:] = b"oak"
    assert leaf.name == "fig"


@pytest.mark.parametrize("number", [3, 15, 16, 31, 32, 2048, 2**28])
def test_a_group_that_is_cut_anywhere_is_refused(number):
    group = varint(number << 3 | 3) + b"\x08\x01" + varint(number << 3 | 4)
    assert Leaf.parseFrom(group).toByteArray() == group
    for size in range(1, len(group)):
        for before in b"", b"\x10\x00":
            with pytest.raises(InvalidProtocolBufferException):
                Leaf.parseFrom(before + group[:size])
