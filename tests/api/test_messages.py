"""Messages and enums: reading, equality, and the ways in and out."""

import array
import io
import math
import struct

import pytest
from populating import check_round_trips
from sample import classic_fpb, modern_fpb
from sample.modern_fpb import Choice, Color, Leaf, Lists, Maps, Plain, Present, Tree
from support import classes, rebuilt, run_program

from frozenpb import CodedInputStream, InvalidProtocolBufferException, Message

DECLARED = classes({"modern": modern_fpb, "classic": classic_fpb})


def test_the_designs_example():
    from generated.tensorflow.core.util.event_fpb import Event, SessionLog

    start = SessionLog.SessionStatus.START
    log = SessionLog.newBuilder().setStatus(start).setMsg("up").build()
    event = Event.newBuilder().setStep(7).setSessionLog(log).build()
    assert event.getSessionLog() is log
    assert event.toByteArray() == bytes.fromhex("1007 3a06 0801 1a02 7570")
    assert {event: "seen"}[Event.parseFrom(event.toByteArray())] == "seen"
    assert str(event) == 'step: 7\nsession_log {\n  status: START\n  msg: "up"\n}\n'


@pytest.mark.parametrize(
    "name", [n for n, c in DECLARED.items() if issubclass(c, Message)]
)
def test_every_field_kind_round_trips(name):
    check_round_trips(DECLARED[name])


def test_immutable_all_the_way_down():
    given = [1, 2]
    tree = Tree(rings=given, named={"a": Tree()}, payload=bytearray(b"x"))
    given.append(3)
    for each in tree, Tree.parseFrom(tree.toByteArray()):
        assert each.getRingsList() == (1, 2) and type(each.getPayload()) is bytes
        assert not hasattr(each, "__dict__") and not hasattr(
            each.toBuilder(), "__dict__"
        )
        with pytest.raises(AttributeError):
            each.label = "x"
        with pytest.raises(TypeError):
            each.getNamedMap()["b"] = Tree()


def test_presence_and_defaults():
    for present in Present(a_int32=0, a_leaf=Leaf()), Present.parseFrom(
        b"\x18\0\x8a\x01\0"
    ):
        assert present.hasAInt32() and present.hasALeaf() and not present.hasAString()
        assert present != Present()
    assert Plain(a_int32=0, a_string="").toByteArray() == b""
    assert Tree.parseFrom(b"").getLeft() is Tree.getDefaultInstance()
    assert Choice(a_int32=0).getPickCase() is Choice.PickCase.A_INT32
    assert Choice.parseFrom(b"").getPickCase() is Choice.PickCase.PICK_NOT_SET


def test_floats_compare_as_in_java():
    odd_nan = Plain.parseFrom(b"\x09" + struct.pack("<Q", 0xFFF8000000000123))
    assert odd_nan == Plain(a_double=math.nan) and hash(odd_nan) == hash(
        Plain(a_double=math.nan)
    )
    assert rebuilt(odd_nan).toByteArray() == odd_nan.toByteArray()
    assert Plain(a_double=-0.0) != Plain() and Lists(a_float=[-0.0]) != Lists(
        a_float=[0.0]
    )
    assert Plain(a_float=0.1).getAFloat() == 0.10000000149011612
    assert (
        Plain(a_float=1e39).getAFloat() == math.inf and Plain(a_float=1e-50) == Plain()
    )


def test_maps_keep_their_order_and_ignore_it_in_equality():
    first, second = Maps(texts={"b": "1", "a": "2"}), Maps(texts={"a": "2", "b": "1"})
    parsed = Maps.parseFrom(first.toByteArray())
    assert list(parsed.getTextsMap()) == ["b", "a"]
    assert parsed == second and hash(parsed) == hash(second)
    assert parsed.getTextsOrDefault("c", None) is None and parsed.containsTexts("a")
    with pytest.raises(KeyError, match="sample.Maps.texts: no key 'c'"):
        parsed.getTextsOrThrow("c")


def test_hashes_tell_messages_apart():
    trees = {
        Tree(children=[Tree(height=i if j == 50 else 0) for j in range(99)])
        for i in range(40)
    }
    assert len({hash(tree) for tree in trees}) == 40


def test_unknown_fields_count_and_keep_their_order():
    data = b"\xd2\x29\x01a\xd0\x29\x07\xd2\x29\x01b"
    leaf = Leaf.parseFrom(data)
    assert leaf != Leaf() and leaf == Leaf.parseFrom(data[4:7] + data[:4] + data[7:])
    assert leaf.toBuilder().setSize(1).build().toByteArray() == b"\x10\x01" + data


def test_enums():
    assert Color.CRIMSON is Color.RED and Color.RED_VALUE == 4 and Color.RED != 4
    assert Color.values() == (
        Color.COLORLESS,
        Color.RED,
        Color.GREEN,
        Color.INFRARED,
        Color.UNRECOGNIZED,
    )
    assert Color.GREEN.name == Color.GREEN.name() == str(Color.GREEN) == "GREEN"
    assert Color.RED < Color.GREEN and Color.GREEN.compareTo(Color.COLORLESS) == 2
    assert (
        Color.forNumber(-3) is Color.valueOf("INFRARED") and Color.forNumber(9) is None
    )
    assert Color.valueOf(Color.RED.getValueDescriptor()) is Color.RED
    for mistake in lambda: Color.valueOf("CRIMSON"), Color.UNRECOGNIZED.getNumber:
        with pytest.raises(ValueError):
            mistake()


def test_unknown_numbers_of_open_enums_survive():
    builder = Maps.newBuilder().putColorsValue(1, 77)
    maps = Maps.parseFrom(builder.build().toByteArray())
    assert maps.getColorsMap() == {
        1: Color.UNRECOGNIZED
    } and maps.getColorsValueMap() == {1: 77}
    lists = Lists.newBuilder().addAColorValue(77).addAColor(Color.RED).build()
    assert lists.getAColorList() == (Color.UNRECOGNIZED, Color.RED)
    assert (lists.getAColor(0), lists.getAColorValue(0)) == (Color.UNRECOGNIZED, 77)


@pytest.mark.parametrize(
    "wrap",
    [
        bytes,
        bytearray,
        memoryview,
        io.BytesIO,
        CodedInputStream.newInstance,
        lambda data: array.array("B", data),
    ],
)
def test_parses_any_buffer_or_stream(wrap):
    assert Leaf.parseFrom(wrap(b"\x10\x05")) == Leaf(size=5)
    assert Leaf.newBuilder().mergeFrom(wrap(b"\x10\x05")).getSize() == 5


def test_parses_part_of_a_buffer():
    assert Leaf.parser().parseFrom(b"..\x10\x05..", 2, 2) == Leaf(size=5)
    with pytest.raises(IndexError):
        Leaf.newBuilder().mergeFrom(b"\x10\x05", 1, 2)


@pytest.mark.parametrize(
    "data", [b"\x0a\x05a", b"\x0a\x01\xff", b"\x00", b"\x12\x03\x0a\x01\xff", b"\x0f"]
)
def test_bad_bytes_fail_in_the_parse_call(data):
    with pytest.raises(
        InvalidProtocolBufferException, match="Cannot parse sample.Tree"
    ):
        Tree.parseFrom(data)


@pytest.mark.parametrize("wrong", [None, "text", 5, io.StringIO("text")])
def test_parse_refuses_what_is_not_bytes(wrong):
    with pytest.raises(TypeError):
        Leaf.parseFrom(wrong)


def test_comments_become_docstrings():
    assert Leaf.__doc__ == "The smallest useful message."
    assert Leaf.getName.__doc__ == Leaf.name.__doc__ == "What the leaf is called."


def test_import_and_building_load_nothing_heavy():
    run_program("light_imports")


def test_an_edit_drops_the_overwritten_entries_of_a_short_map():
    old, new = (Maps(texts={"k": value}).toByteArray() for value in ("old", "new"))
    assert Maps.parseFrom(old + new).toBuilder().build().toByteArray() == new
