"""No edit is lost, and nothing that is read changes what is written."""

import warnings

import pytest
from sample.classic_fpb import (
    Bag,
    Classic,
    Coin,
    Floor,
    Host,
    Legacy,
    Part,
    Size,
    Sized,
)
from sample.modern_fpb import Leaf, Lists, Maps, Plain, Tree
from support import rebuilt

from frozenpb import DynamicMessage, ExtensionRegistry, detach

REGISTRY = ExtensionRegistry.newInstance()
Classic.registerAllExtensions(REGISTRY)
STRANGER = b"\xf8\x07\x01"


def unregistered(builder):
    message = builder.build()
    return type(message).parseFrom(message.toByteArray() + STRANGER).toBuilder()


def reread(builder):
    message = builder.build()
    again = type(message).parseFrom(message.toByteArray(), REGISTRY)
    assert again.getUnknownFields().toByteArray() == STRANGER
    return again


@pytest.fixture
def old():
    builder = Host.newBuilder().setExtension(Classic.weight, 3)
    builder.setExtension(Classic.tags, ["a", "b"])
    return unregistered(builder.setExtension(Classic.part, Part(id=1, note="old")))


def test_setting_an_extension_replaces_what_was_unknown(old):
    old.setExtension(Classic.weight, 9).setExtension(Classic.tags, ["c"])
    host = reread(old.setExtension(Classic.part, Part(id=2)))
    assert host.getExtension(Classic.weight) == 9
    assert host.getExtension(Classic.tags) == ("c",)
    assert host.getExtension(Classic.part) == Part(id=2)


def test_clearing_an_extension_drops_what_was_unknown(old):
    old.clearExtension(Classic.weight).clearField(Classic.tags.getDescriptor())
    assert list(reread(old).getAllFields()) == [Classic.part.getDescriptor()]


def test_adding_to_an_extension_keeps_what_was_unknown_first(old):
    old.addExtension(Classic.tags, "c")
    old.getFieldBuilder(Classic.part.getDescriptor()).setId(2)
    assert reread(old).getExtension(Classic.tags) == ("a", "b", "c")
    assert reread(old).getExtension(Classic.part) == Part(id=2, note="old")


def test_merging_an_extension_is_such_an_edit(old):
    new = Host.newBuilder().setExtension(Classic.weight, 9)
    new.addExtension(Classic.tags, "c").setExtension(Classic.part, Part(id=2))
    for source in [new.build()], [new.build().toByteArray(), REGISTRY]:
        host = reread(old.clone().mergeFrom(*source))
        assert host.getExtension(Classic.weight) == 9
        assert host.getExtension(Classic.tags) == ("a", "b", "c")
        assert host.getExtension(Classic.part) == Part(id=2, note="old")


def test_adding_keeps_unknown_data_that_the_extension_cannot_read():
    builder = Host.parseFrom(b"\x72\x01\xff").toBuilder()
    builder.addExtension(Classic.leaves, Leaf())
    assert builder.build().toByteArray() == b"\x72\x00\x72\x01\xff"


def test_setting_an_item_of_a_message_set():
    bag = Bag.newBuilder().setExtension(Coin.coin, Coin(worth=1))
    edited = unregistered(bag).setExtension(Coin.coin, Coin())
    assert reread(edited).getExtension(Coin.coin) == Coin()


@pytest.mark.parametrize(
    "start, before, edit, after",
    [
        (Legacy, "1807", lambda b: b.setSize(Size.SMALL), "1800"),
        (Legacy, "1807", lambda b: b.clearSize(), ""),
        (Legacy, "1807", lambda b: b.mergeFrom(Legacy(size=Size.SMALL)), "1800"),
        (Legacy, "1807", lambda b: b.setText(""), "0a00 1807"),
        (Legacy, "2007", lambda b: b.clearSizes(), ""),
        (Legacy, "2007", lambda b: b.addSizes(Size.SMALL), "220100 2007"),
        (Legacy, "2a0408011007", lambda b: b.putFloors(1, Floor.ATTIC), "2a0408011009"),
        (
            Legacy,
            "2a0408011007",
            lambda b: b.putAllFloors({1: Floor.ATTIC}),
            "2a0408011009",
        ),
        (Legacy, "2a0408011007", lambda b: b.removeFloors(1), ""),
        (Legacy, "2a0408011007", lambda b: b.removeFloors(2), "2a0408011007"),
        (Sized, "0807", lambda b: b.setInches(2), "1002"),
        (Sized, "0807", lambda b: b.getPartBuilder().setId(1) and b, "1a020801"),
        (Sized, "0807", lambda b: b.clearMeasure(), ""),
        (Sized, "0807", lambda b: b.clearSize(), ""),
        (Sized, "0807", lambda b: b.clearInches(), "0807"),
    ],
)
def test_no_stray_of_a_closed_enum_undoes_an_edit(start, before, edit, after):
    builder = edit(start.parseFrom(bytes.fromhex(before) + STRANGER).toBuilder())
    assert builder.build().toByteArray() == bytes.fromhex(after) + STRANGER


def test_a_parsed_map_is_written_as_java_writes_it_whether_or_not_it_was_read():
    data = b"".join(b"\x1a\x02\x08%c" % (2 * key) for key in range(1, 8))
    whole = b"".join(b"\x1a\x04\x08%c\x10\x00" % (2 * key) for key in range(1, 8))
    for reads in False, True:
        maps = Maps.parseFrom(data)
        assert not reads or len(maps.colors) == 7
        edited = maps.toBuilder().putTexts("", "").build()
        assert edited.toByteArray() == b"\x0a\x04\x0a\x00\x12\x00" + whole


@pytest.mark.parametrize(
    "start, data",
    [
        (Plain, "09 010000000000f07f 15 0100807f"),
        (Lists, "0a08 010000000000f0ff 1208 0100807f 0100c0ff"),
        (Maps, "220b 0801 11 010000000000f07f"),
    ],
)
def test_a_signalling_nan_keeps_its_bits(start, data):
    message = start.parseFrom(bytes.fromhex(data))
    assert rebuilt(message).toByteArray() == bytes.fromhex(data)
    edited = message.toBuilder().mergeFrom(STRANGER).build()
    assert edited.toByteArray() == bytes.fromhex(data) + STRANGER


def test_the_hash_covers_unknown_fields_and_nested_extensions():
    def weighing(weight):
        return Host.newBuilder().setExtension(Classic.weight, weight).build()

    for make in [
        lambda n: Leaf.parseFrom(b"\xf8\x07%c" % n),
        lambda n: Tree(named={"k": Tree.parseFrom(b"\xf8\x07%c" % n)}),
        lambda n: Legacy(host=Host(inner=weighing(n))),
        lambda n: Maps(texts={"a": str(n), "b": str(99 - n)}),
    ]:
        assert len({hash(make(n)) for n in range(100)}) == 100


def test_parts_from_different_registries_stay_what_they_were():
    known = Host.newBuilder().addExtension(Classic.leaves, Leaf(size=1)).build()
    unknown = Host.parseFrom(known.toByteArray())
    mixed = known.toBuilder().setInner(unknown).build()
    dynamic = DynamicMessage.newBuilder(mixed).build()
    for each in detach(mixed), Host.newBuilder().mergeFrom(dynamic).build():
        nested = detach(Legacy(text="shifts it", host=each)).host
        assert each == nested == mixed != known.toBuilder().setInner(known).build()
        assert hash(nested) == hash(mixed) and nested.inner == unknown


def test_a_long_list_is_edited_in_place_in_any_order():
    labels = [str(n) for n in range(40)]
    tree = Tree.parseFrom(Tree(children=[Tree(label=n) for n in labels]).toByteArray())
    builder = tree.toBuilder().mergeFrom(tree)
    labels *= 2
    for index in 39, 40, 0, 79, 20, 21, 60, 5, 6, 7:
        labels[index] = builder.getChildrenBuilder(index).setLabel(f"e{index}").label
        builder.removeChildren(10).addChildren(10, Tree(label=labels[10]))
        written = Tree.parseFrom(builder.build().toByteArray())
        assert [child.label for child in written.children] == labels


@pytest.mark.parametrize("size", [0, 126, 127, 128, 4095, 4096, 16383, 16384, 2**21])
def test_lengths_of_every_width_are_written_at_every_level(size):
    inner = Tree(payload=bytes(size), rings=range(size % 300))
    tree = Tree(children=[Tree(left=inner), inner], named={"k": inner}, graft=inner)
    parsed = Tree.parseFrom(tree.toByteArray())
    assert parsed == tree and parsed.graft.payload == bytes(size)
    assert tree.getSerializedSize() == len(tree.toByteArray())


def test_an_edit_keeps_unknown_data_of_a_sibling_that_could_not_undo_it():
    edited = Sized.parseFrom(b"\x0a\x02hi").toBuilder().setInches(1).build()
    assert edited.toByteArray() == b"\x10\x01\x0a\x02hi"


@pytest.mark.parametrize(
    "data, expected",
    [(b"", ("k", "v")), (b"\x12\x01x", ("k", "x")), (b"\x0a\x00", ("", "v"))],
)
def test_bytes_merged_into_a_map_entry_change_only_what_they_hold(data, expected):
    field = Maps.getDescriptor().findFieldByName("texts")
    (entry,) = Maps(texts={"k": "v"}).getField(field)
    merged = entry.toBuilder().mergeFrom(data).build()
    assert (merged.getKey(), merged.getValue()) == expected


def test_a_mutable_map_outlives_a_merge_into_a_blank_builder():
    builder = Maps.newBuilder()
    with warnings.catch_warnings(action="ignore"):
        texts = builder.getMutableTexts()
    builder.mergeFrom(Maps(texts={"a": "b"}))
    texts["c"] = "d"
    assert builder.build().texts == {"a": "b", "c": "d"}


def test_a_live_child_that_merged_bytes_displace_keeps_its_fields():
    builder = Tree.newBuilder()
    child = builder.getGraftBuilder().setLabel("kept")
    pieces = Tree(graft=Tree(label="new")), Tree(seeds=1)
    builder.mergeFrom(b"".join(each.toByteArray() for each in pieces))
    assert (builder.build(), child.build()) == (Tree(seeds=1), Tree(label="kept"))
