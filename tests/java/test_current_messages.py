"""Messages as protobuf-java 4 has them. The answers come from reading its source."""

import io
import json
import pickle
import shutil
from functools import reduce

import pytest
from populating import populated
from sample.classic_fpb import Bag, Classic, Coin, Host, Legacy, Machine, Part
from sample.modern_fpb import Leaf, Lists, Maps, Present, Tree
from support import ROOT, SHARED, check_statically, needs_shared

import frozenpb
from frozenpb import (
    CodedInputStream,
    CodedOutputStream,
    DiscardUnknownFieldsParser,
    ExtensionRegistry,
    FieldMaskUtil,
    InvalidProtocolBufferException,
    UnknownFieldSet,
    UnsupportedOperationException,
    wkt,
)

REGISTRY = ExtensionRegistry.newInstance()
Classic.registerAllExtensions(REGISTRY)
STRANGE = UnknownFieldSet.newBuilder().mergeVarintField(3000, 1).build()


@needs_shared
def test_the_runtime_has_every_member():
    listed = json.loads((SHARED / "java/runtime_members.json").read_text())
    missing = [
        f"{path}.{name}"
        for path, names in listed.items()
        for name in names
        if not hasattr(reduce(getattr, path.split("."), frozenpb), name)
    ]
    assert listed and missing == []


def test_every_checker_knows_the_members(tmp_path):
    shutil.copy(ROOT / "tests/java/typed_uses.py", tmp_path)
    check_statically(tmp_path)


def test_a_live_builder_in_a_map():
    builder = Maps(leaves={1: Leaf(name="a")}).toBuilder()
    old, new = builder.putLeavesBuilderIfAbsent(1), builder.putLeavesBuilderIfAbsent(2)
    assert builder.putLeavesBuilderIfAbsent(1) is old
    old.setSize(1)
    before = builder.build()
    new.setSize(2)
    assert before.leaves == {1: Leaf(name="a", size=1), 2: Leaf()}
    assert builder.build().leaves == {1: Leaf(name="a", size=1), 2: Leaf(size=2)}


@pytest.mark.parametrize(
    "name, value",
    {
        "Double": 0.1,
        "Float": 0.5,
        "Int64": -(2**63),
        "UInt64": 2**64 - 1,
        "Int32": -1,
        "UInt32": 2**32 - 1,
        "Bool": True,
        "String": "é",
        "Bytes": b"\xff",
    }.items(),
)
def test_a_wrapper_of_a_value(name, value):
    wrapper = getattr(wkt, f"{name}Value")
    assert wrapper.of(value) == wrapper.newBuilder().setValue(value).build()
    with pytest.raises(TypeError):
        wrapper.of(None)


@pytest.mark.parametrize("end", ["build", "buildPartial", "clear"])
@pytest.mark.parametrize("start", [{}, {"a": "1"}])
def test_a_build_ends_a_mutable_map(start, end):
    builder = Maps.newBuilder()
    texts = builder.getMutableTexts()
    assert repr(builder) and str(builder.clone()) == str(builder) == ""
    texts.update(start)
    getattr(builder, end)()
    builder.getMutableTexts()["b"] = "2"
    before = dict(builder.getTextsMap())
    for write in lambda: texts.update(c="3"), lambda: texts.pop("b"), texts.clear:
        with pytest.raises(UnsupportedOperationException, match="built or cleared"):
            write()
    assert builder.build().texts == before and before["b"] == "2"


def test_an_extension_takes_a_builder():
    builder = Host.newBuilder()
    builder.setField(Classic.part.getDescriptor(), Part.newBuilder().setId(1))
    builder.setField(Classic.leaves.getDescriptor(), [Leaf.newBuilder().setSize(2)])
    builder.addRepeatedField(Classic.leaves.getDescriptor(), Leaf.newBuilder())
    assert builder.build().getExtension(Classic.part) == Part(id=1)
    assert builder.build().getExtension(Classic.leaves) == (Leaf(size=2), Leaf())


def test_the_builder_of_a_map_entry():
    leaves = Maps.getDescriptor().findFieldByName("leaves")
    entry = Maps.newBuilder().newBuilderForField(leaves)
    entry.setKey(3).setValue(Leaf(size=1))
    assert (entry.getKey(), entry.getValue()) == (3, Leaf(size=1))
    assert (entry.clearKey().getKey(), entry.clearValue().getValue()) == (0, Leaf())


@pytest.mark.parametrize(
    "data, unfinished",
    [
        ("0801 120561", Part(id=1)),
        ("0a0161 1204 0a0162 0f", Tree(label="a")),  # a partly read child is not set
        ("1a00 1a04 0a0162 0f", Tree(children=[Tree()])),
        ("0f", Tree()),
    ],
)
def test_the_unfinished_message(data, unfinished):
    with pytest.raises(InvalidProtocolBufferException) as refusal:
        type(unfinished).parseFrom(bytes.fromhex(data))
    error = refusal.value
    assert error.getUnfinishedMessage() == unfinished
    assert error.setUnfinishedMessage(Leaf()).getUnfinishedMessage() == Leaf()


@pytest.mark.parametrize("tag", [0x0E, 0x0F])
def test_an_invalid_wire_type_has_its_own_exception(tag):
    data = bytes([tag, 0])
    for read in (
        Leaf.parseFrom,
        UnknownFieldSet.parseFrom,
        lambda data: CodedInputStream.newInstance(data).skipMessage(),
    ):
        with pytest.raises(InvalidProtocolBufferException.InvalidWireTypeException):
            read(data)


@pytest.mark.parametrize("limit", [200, 250])
def test_the_recursion_limit_can_be_raised(limit):
    def parse(message):
        given = CodedInputStream.newInstance(message)
        assert given.setRecursionLimit(limit) == 100
        return Tree.parseFrom(given)

    deepest = reduce(lambda tree, _: Tree(left=tree), range(limit), Tree())
    data = deepest.toByteArray()
    assert parse(data) == deepest
    output = CodedOutputStream.newInstance(deeper := io.BytesIO())
    output.writeBytes(Tree.LEFT_FIELD_NUMBER, data)
    for read in lambda: Tree.parseFrom(data), lambda: parse(deeper.getvalue()):
        with pytest.raises(InvalidProtocolBufferException, match="nested more than"):
            read()


def test_a_type_has_one_parser():
    assert Leaf.parser() is Leaf.parser() is Leaf().getParserForType() is Leaf.PARSER
    assert Leaf.parser() is not Tree.parser()


def with_unknown(message):
    """Add an unknown field to a message, and to every message within it."""
    builder = message.toBuilder()
    for field, value in message.getAllFields().items():
        if field.getJavaType().name() == "MESSAGE":
            changed = list(map(with_unknown, value if field.isRepeated() else [value]))
            builder.setField(field, changed if field.isRepeated() else changed[0])
    if not isinstance(message, frozenpb.MapEntry):
        builder.mergeUnknownFields(STRANGE)
    return builder.build()


@pytest.mark.parametrize(
    "message",
    [
        *map(populated, [Tree, Maps, Lists, Legacy, Machine]),
        Host.newBuilder()
        .setExtension(Classic.part, Part(id=1, note="n" * 200))
        .build(),
        Bag.newBuilder().setExtension(Coin.coin, Coin(worth=2)).build(),
    ],
    ids=lambda message: type(message).__name__,
)
def test_a_parser_that_discards_unknown_fields(message):
    plain = message.getParserForType()
    parser = pickle.loads(pickle.dumps(DiscardUnknownFieldsParser.wrap(plain)))
    noisy = with_unknown(message)
    noisy.writeDelimitedTo(stream := io.BytesIO())
    for found in (
        parser.parseFrom(noisy.toByteArray(), REGISTRY),
        parser.parseDelimitedFrom(io.BytesIO(stream.getvalue()), REGISTRY),
        CodedInputStream.newInstance(stream.getvalue()).readMessage(parser, REGISTRY),
    ):
        assert found == message and found.toByteArray() == message.toByteArray()
    assert plain.parseFrom(noisy.toByteArray(), REGISTRY) != message


def test_a_parser_that_discards_still_wants_required_fields():
    parser = DiscardUnknownFieldsParser.wrap(Part.parser())
    assert not parser.parsePartialFrom(STRANGE.toByteArray()).isInitialized()
    with pytest.raises(InvalidProtocolBufferException, match="required fields: id"):
        parser.parseFrom(STRANGE.toByteArray())


def test_trimming_can_keep_a_scalar_unset():
    mask = FieldMaskUtil.fromString("a_int32,a_bool")
    source, options = Present(a_bool=False, a_int64=1), FieldMaskUtil.TrimOptions()
    assert not options.retainPrimitiveFieldUnsetState()
    assert FieldMaskUtil.trim(mask, source, options) == Present(a_int32=0, a_bool=False)
    options.setRetainPrimitiveFieldUnsetState(True)
    assert FieldMaskUtil.trim(mask, source, options) == Present(a_bool=False)


def test_the_ways_to_read_unknown_fields():
    data, parser = STRANGE.toByteArray(), STRANGE.getParserForType()
    STRANGE.writeDelimitedTo(stream := io.BytesIO())
    for arguments in (
        (data, REGISTRY),
        (b"\xff" + data + b"\xff", 1, len(data)),
        (b"\xff" + data, 1, len(data), REGISTRY),
    ):
        assert UnknownFieldSet.newBuilder().mergeFrom(*arguments).build() == STRANGE
        assert parser.parseFrom(*arguments) == STRANGE
    builder = UnknownFieldSet.newBuilder()
    assert builder.clone().mergeFrom(io.BytesIO(data), REGISTRY).build() == STRANGE
    assert builder.mergeDelimitedFrom(io.BytesIO(stream.getvalue()), REGISTRY)
    assert builder.build() == STRANGE
    assert builder.clearField(3000).clearField(1).build().isEmpty()
    for number in -28, 0:
        with pytest.raises(ValueError, match="not a valid field number"):
            builder.clearField(number)


def test_items_of_a_message_set():
    coin = Coin(worth=2)
    item = Bag.newBuilder().setExtension(Coin.coin, coin).build().toByteArray()
    values = UnknownFieldSet.Field.newBuilder().addVarint(1)
    field = values.addLengthDelimited(coin.toByteArray()).build()
    output = CodedOutputStream.newInstance(buffer := bytearray(len(item)))
    field.writeAsMessageSetExtensionTo(4000, output)
    assert buffer == item
    assert (
        field.getSerializedSizeAsMessageSetExtension(4000)
        == CodedOutputStream.computeMessageSetExtensionSize(4000, coin)
        == CodedOutputStream.computeRawMessageSetExtensionSize(4000, coin.toByteArray())
        == len(item)
    )
