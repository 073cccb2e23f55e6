"""Required fields, closed enums, malformed text, groups and extensions."""

import copy
import pickle

import pytest
from sample.classic_fpb import (
    Bag,
    Classic,
    Coin,
    Floor,
    Host,
    Legacy,
    Machine,
    Part,
    Size,
)
from sample.modern_fpb import Leaf

from frozenpb import (
    ExtensionRegistry,
    InvalidProtocolBufferException,
    JsonFormat,
    TextFormat,
    UninitializedMessageException,
    detach,
)

REGISTRY = ExtensionRegistry.newInstance()
Classic.registerAllExtensions(REGISTRY)
NO_ID = Part.newBuilder().buildPartial()


def test_missing_fields_are_named_by_path():
    builder = (
        Machine.newBuilder()
        .addSpares(Part(id=1))
        .addSpares(NO_ID)
        .putDrawers("k", NO_ID)
    )
    builder.getTrailerBuilder().getEngineBuilder()
    paths = "engine", "spares[1].id", "drawers[0].value.id", "trailer.engine.id"
    assert builder.findInitializationErrors() == paths
    with pytest.raises(UninitializedMessageException) as building:
        builder.build()
    assert building.value.getMissingFields() == paths
    partial = builder.buildPartial()
    with pytest.raises(InvalidProtocolBufferException) as parsing:
        Machine.parseFrom(partial.toByteArray())
    assert str(parsing.value) == str(building.value)
    assert (
        parsing.value.getUnfinishedMessage()
        == partial
        == pickle.loads(pickle.dumps(partial))
    )


def test_an_edit_is_checked_whatever_it_started_from():
    machine = Machine.parseFrom(
        Machine(engine=Part(id=1), spares=[Part(id=2)] * 50).toByteArray()
    )
    builder = machine.toBuilder()
    builder.getSparesBuilder(30).clearId()
    assert builder.findInitializationErrors() == ("spares[30].id",)
    merged = Machine.newBuilder().mergeFrom(builder.buildPartial().toByteArray())
    assert not merged.isInitialized()
    assert merged.setSpares(30, Part(id=2)).build() == machine
    with pytest.raises(UninitializedMessageException):
        builder.setEngine(Part.newBuilder())


def test_defaults():
    for legacy in Legacy(), Legacy.parseFrom(b""):
        assert (legacy.text, legacy.size, legacy.limit) == (
            'café "q"',
            Size.MEDIUM,
            2**64 - 1,
        )
        assert legacy.ratio == 0.10000000149011612 and not legacy.hasText()
    assert Legacy(size=Size.MEDIUM).toByteArray() == b"\x18\x05"
    assert Legacy.parseFrom(b"\x0a\x00\x18\x00").getText() == ""


def test_closed_enums_send_strangers_to_the_unknown_fields():
    legacy = Legacy.parseFrom(bytes.fromhex("1807 3007 2a0408011007 2a0408021009"))
    assert (
        not legacy.hasSize()
        and not legacy.hasColor()
        and legacy.floors == {2: Floor.ATTIC}
    )
    assert list(legacy.getUnknownFields().asMap()) == [3, 5, 6]
    assert Legacy.parseFrom(legacy.toBuilder().build().toByteArray()) == legacy
    assert not hasattr(legacy, "getColorValue") and not hasattr(Size, "UNRECOGNIZED")


def test_malformed_text_keeps_its_bytes():
    legacy = Legacy.parseFrom(b"\x0a\x03\xed\xa0\x80\x12\x02a\xff")
    assert (legacy.getText(), legacy.getTextsList()) == ("\ufffd", ("a\ufffd",))
    assert (legacy.getTextBytes(), legacy.getTextsBytes(0)) == (
        b"\xed\xa0\x80",
        b"a\xff",
    )
    assert legacy.toBuilder().build().toByteArray() == legacy.toByteArray()
    other = Legacy.newBuilder().setTextBytes(b"\xfe").addTexts("a\ufffd").build()
    assert other == legacy and hash(other) == hash(legacy)


def test_groups():
    legacy = Legacy(box=Legacy.Box(depth=1), row=[Legacy.Row()])
    assert legacy.toByteArray() == b"\x4b\x08\x01\x4c\x53\x54"
    assert str(legacy) == "Box {\n  depth: 1\n}\nRow {\n}\n"


def extended_host():
    builder = Host.newBuilder().setLast(2).setFirst(1).setExtension(Classic.weight, 3)
    builder.setExtension(Classic.tags, ["a", "b"]).setExtension(Classic.tags, 1, "c")
    return (
        builder.addExtension(Classic.leaves, Leaf())
        .setExtension(Classic.grade, Size.SMALL)
        .build()
    )


def test_extensions_are_written_among_the_fields():
    host = extended_host()
    assert host.toByteArray() == bytes.fromhex(
        "0801 5003 5a0161 5a0163 6800 7200 a00602"
    )
    assert (
        host.getExtension(Classic.tags) == ("a", "c")
        and host.getExtension(Classic.tags, 0) == "a"
    )
    cleared = (
        host.toBuilder()
        .clearExtension(Classic.weight)
        .addExtension(Classic.tags, "d")
        .build()
    )
    assert cleared.getExtension(Classic.weight) == 7 and not cleared.hasExtension(
        Classic.weight
    )
    assert (
        host.getExtensionCount(Classic.tags),
        cleared.getExtensionCount(Classic.tags),
    ) == (2, 3)


def test_only_the_registry_decides_what_is_an_extension():
    legacy = Legacy(host=Host(inner=extended_host()))
    known, unknown = (
        Legacy.parseFrom(legacy.toByteArray(), r) for r in (REGISTRY, None)
    )
    assert known == legacy != unknown and hash(known) == hash(legacy)
    assert known.host.inner.getExtension(Classic.grade) is Size.SMALL
    assert not unknown.host.inner.hasExtension(Classic.weight)
    assert (
        known.host.inner.toBuilder().build().toByteArray()
        == extended_host().toByteArray()
    )
    for each in legacy, known, unknown:
        assert pickle.loads(pickle.dumps(each)) == each
    assert str(known) == str(legacy) and "[sample.weight]: 3" in str(legacy)


def test_extensions_are_checked():
    with pytest.raises(InvalidProtocolBufferException, match=r"\(sample.part\).id"):
        Host.parseFrom(b"\x62\x00", REGISTRY)
    with pytest.raises(InvalidProtocolBufferException):
        Host.parseFrom(b"\x62\x01\x08", REGISTRY)
    with pytest.raises(UninitializedMessageException):
        Host.newBuilder().setExtension(Classic.part, NO_ID).build()
    with pytest.raises(ValueError, match="sample.weight does not belong"):
        Bag().getExtension(Classic.weight)
    with pytest.raises(TypeError, match="sample.weight"):
        Host.newBuilder().setExtension(Classic.weight, "3")


def test_message_set():
    bag = Bag.newBuilder().setExtension(Coin.coin, Coin(worth=5)).build()
    data = bytes.fromhex("0b 10a01f 1a020805 0c")
    assert bag.toByteArray() == data and str(bag) == "[sample.Coin] {\n  worth: 5\n}\n"
    assert (
        Bag.parseFrom(data, REGISTRY)
        == bag
        == TextFormat.parse(str(bag), REGISTRY, Bag)
    )
    assert Bag.parseFrom(data).toBuilder().build().toByteArray() == data
    parser = JsonFormat.parser().usingExtensionRegistry(REGISTRY)
    assert parser.parse(JsonFormat.printer().print(bag), Bag) == bag


def test_a_live_builder_of_an_extension_stays_out_of_the_message():
    builder = Bag.newBuilder()
    coin = builder.getFieldBuilder(Coin.coin.getDescriptor()).setWorth(1)
    bag = builder.build()
    coin.setWorth(2)
    assert Bag.parseFrom(bag.toByteArray(), REGISTRY).getExtension(Coin.coin) == Coin(
        worth=1
    )


def test_an_unknown_field_is_never_mistaken_for_an_extension():
    inner = Host.parseFrom(b"\x62\x01\xff")
    builder = Host.newBuilder().setExtension(Classic.weight, 5).mergeFrom(b"\x50\x03")
    for host in (
        builder.build(),
        builder.setInner(inner).setExtension(Classic.part, Part(id=1)).build(),
    ):
        assert str(host).startswith("[sample.weight]: 5\n") and str(host).endswith(
            "10: 3\n"
        )
        assert JsonFormat.printer().toDict(host)["[sample.weight]"] == 5
        assert pickle.loads(pickle.dumps(host)) == host == detach(host)


def test_a_map_of_only_rejected_entries_is_not_printed():
    assert (
        JsonFormat.printer().toDict(Legacy.parseFrom(bytes.fromhex("2a0408011007")))
        == {}
    )


def test_a_message_set_keeps_what_is_not_an_item():
    data = bytes.fromhex("0b 1007 1a00 0c" "4001")
    bag = Bag.parseFrom(data)
    assert bag.toBuilder().build().toByteArray() == data
    assert str(bag) == "7: {\n}\n8: 1\n" and bag != Bag.parseFrom(data[:-2])


def test_a_map_value_that_was_left_out_can_be_written():
    machine = Machine.parser().parsePartialFrom(b"\x1a\x03\x0a\x01k")
    assert machine.getDrawersMap()["k"].toByteArray() == b""
    edited = machine.toBuilder().buildPartial()
    assert edited.toByteArray() == b"\x1a\x05\x0a\x01k\x12\x00"
    assert "drawers[0].value.id" in edited.findInitializationErrors()


def test_an_unknown_item_whose_number_no_tag_could_hold():
    bag = Bag.parseFrom(bytes.fromhex("0b 1080a8d6b907 1a020801 0c"))
    unknown = bag.getUnknownFields()
    assert list(unknown.asMap()) == [2_000_000_000]
    assert eval(repr(bag)) == bag and pickle.loads(pickle.dumps(unknown)) == unknown


def test_a_copy_of_a_registry_is_its_own():
    original = ExtensionRegistry.of(Classic.weight)
    copied = copy.copy(original)
    copied.add(Classic.tags)
    assert copied.findExtensionByName("sample.weight")
    assert original.findExtensionByName("sample.tags") is None
