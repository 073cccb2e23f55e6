"""Any, and the helpers of protobuf-java-util. test_against_java.py compares more."""

from datetime import UTC, datetime, timedelta, timezone

import numpy
import pandas
import pytest
from sample.classic_fpb import Legacy, Size
from sample.modern_fpb import Choice, Leaf, Tree

from frozenpb import (
    Durations,
    FieldMaskUtil,
    InvalidProtocolBufferException,
    Structs,
    Timestamps,
    Values,
)
from frozenpb.wkt import Any, Duration, Timestamp


def test_any():
    packed = Any.pack(Leaf(size=1), "example.com/types/")
    assert packed.getTypeUrl() == "example.com/types/sample.Leaf"
    assert (
        packed.is_(Leaf)
        and not packed.is_(Tree)
        and packed.unpack(Leaf) == Leaf(size=1)
    )
    with pytest.raises(InvalidProtocolBufferException, match="not sample.Tree"):
        packed.unpack(Tree)


def test_timestamps():
    moment = datetime(1969, 12, 31, 23, 59, 59, 250_000, UTC)
    stamp = Timestamps.fromDatetime(moment.astimezone(timezone(timedelta(hours=5))))
    assert (
        stamp == Timestamp(seconds=-1, nanos=250_000_000) == Timestamps.fromMillis(-750)
    )
    assert Timestamps.toDatetime(stamp) == moment
    assert Timestamps.parse("1970-01-01T01:29:59.25+01:30") == stamp
    assert Timestamps.toString(Timestamps.MIN_VALUE) == "0001-01-01T00:00:00Z"
    assert Timestamps.between(Timestamps.EPOCH, stamp) == Duration(nanos=-750_000_000)
    with pytest.raises(ValueError, match="no time zone"):
        Timestamps.fromDatetime(datetime(2020, 1, 1))
    with pytest.raises(ValueError, match="Timestamp is not valid"):
        Timestamps.add(Timestamps.MAX_VALUE, Durations.fromNanos(1))


def test_durations():
    duration = Durations.fromTimedelta(timedelta(milliseconds=-1500))
    assert (
        duration == Duration(seconds=-1, nanos=-500_000_000) == Durations.parse("-1.5s")
    )
    assert (
        Durations.toSeconds(duration) == -1
        and Durations.toString(duration) == "-1.500s"
    )
    assert Durations.toTimedelta(duration) == timedelta(seconds=-1.5)
    assert not Durations.isValid(1, -1) and Durations.isValid(Durations.MAX_VALUE)
    with pytest.raises(TypeError):
        Durations.fromSeconds(1.5)


def test_structs():
    plain = {"a": [1.0, None, True, "x"], "b": {"c": {}}}
    assert Structs.toDict(Structs.fromDict(plain)) == plain
    assert Structs.of("a", Values.of(1), "b", Values.ofNull()) == Structs.fromDict(
        {"a": 1, "b": None}
    )
    assert Values.of(numpy.array([True])) == Values.of([True])
    for wrong in b"bytes", object(), {1: 2}, pandas.DataFrame({"a": [1]}):
        with pytest.raises(TypeError):
            Values.of(wrong)


@pytest.mark.parametrize("number", [2**53 + 1, -(2**53) - 1, numpy.int64(2**63 - 1)])
def test_a_struct_never_rounds_an_integer(number):
    with pytest.raises(ValueError, match=f"would round {number}"):
        Structs.fromDict({"ids": [number]})
    exact = int(float(number))
    assert Values.of(exact).getNumberValue() == exact


def test_field_masks():
    mask = FieldMaskUtil.fromString(Tree, "rings,left.label,left.left")
    source = Tree(label="a", rings=[2], left=Tree(label="b", seeds=1))
    assert FieldMaskUtil.trim(mask, source) == Tree(rings=[2], left=Tree(label="b"))
    assert (
        FieldMaskUtil.toJsonString(FieldMaskUtil.fromFieldNumbers(Tree, 11, 1))
        == "oldLabel,label"
    )
    with pytest.raises(ValueError, match="rings.x is not a valid path"):
        FieldMaskUtil.fromString(Tree, "rings.x")


@pytest.mark.parametrize(
    "source", [Choice(a_bool=True), Choice(a_int32=0), Choice(a_leaf=Leaf(size=1))]
)
def test_a_mask_of_a_whole_oneof_keeps_the_member_that_is_set(source):
    mask = FieldMaskUtil.fromString(Choice, "a_bool,a_int32,a_leaf.size,a_string")
    assert FieldMaskUtil.trim(mask, source) == source
    FieldMaskUtil.merge(mask, source, builder := Choice(a_string="old").toBuilder())
    assert builder.build() == source


def test_a_mask_chooses_no_member_of_a_oneof_that_neither_message_has():
    mask, leafy = FieldMaskUtil.fromString("seeds"), Tree(leaf=Leaf(size=1))
    assert FieldMaskUtil.trim(mask, leafy) == Tree()
    FieldMaskUtil.merge(mask, Tree(), builder := leafy.toBuilder())
    assert builder.build() == leafy
    FieldMaskUtil.merge(mask, Tree(), builder := Tree(seeds=3).toBuilder())
    assert builder.build() == Tree(seeds=0)


def test_a_masked_merge_keeps_all_that_a_list_had():
    builder = Legacy.parseFrom(b"\x22\x02\x05\x09").toBuilder()  # Size has no 9
    row = builder.addRowBuilder()
    source = Legacy(sizes=[Size.SMALL], row=[Legacy.Row(cell="b")])
    FieldMaskUtil.merge(FieldMaskUtil.fromString("sizes,row"), source, builder)
    row.setCell("a")
    assert builder.sizes == (Size.MEDIUM, Size.SMALL)
    assert [each.cell for each in builder.row] == ["a", "b"]
    assert builder.getUnknownFields().getField(4).getVarintList() == (9,)
