"""Descriptors, reflective access, dynamic messages and unknown fields."""

import pickle

import pytest
from populating import populated
from sample.classic_fpb import Classic, Host, Legacy
from sample.modern_fpb import Color, Leaf, Lists, Maps, Modern, Plain, Present, Tree

from frozenpb import (
    Descriptors,
    DynamicMessage,
    ExtensionRegistry,
    JsonFormat,
    TextFormat,
    UnknownFieldSet,
    UnsupportedOperationException,
    wkt,
)

FieldDescriptor, FileDescriptor = (
    Descriptors.FieldDescriptor,
    Descriptors.FileDescriptor,
)


def field(message_class, name):
    return message_class.getDescriptor().findFieldByName(name)


def test_descriptors():
    file = Classic.getDescriptor()
    assert (
        file.getDependencies() == (Modern.getDescriptor(),)
        and file.getPackage() == "sample"
    )
    assert file.findMessageTypeByName("Legacy") is Legacy.getDescriptor()
    assert field(Legacy, "box").getType() is FieldDescriptor.Type.GROUP
    assert field(Legacy, "size").getDefaultValue().getName() == "MEDIUM"
    assert field(Legacy, "sizes").isPacked() and not field(Legacy, "codes").isPacked()
    assert field(Present, "a_sint64").getJavaType() is FieldDescriptor.JavaType.LONG
    assert field(Present, "a_bool").getContainingOneof().isSynthetic()
    assert field(Tree, "old_label").getJsonName() == "oldLabel"
    assert field(Tree, "old_label").getOptions().getDeprecated()
    assert Leaf.getDescriptor().toProto().getField(1).getName() == "size"
    split = Modern.getDescriptor().findServiceByName("Garden").findMethodByName("Split")
    assert split.getInputType() is Leaf.getDescriptor() and split.isServerStreaming()


def test_reflective_values():
    plain = Plain.newBuilder().setField(
        field(Plain, "a_color"), Color.RED.getValueDescriptor()
    )
    assert plain.getAColor() is Color.RED and not plain.hasField(
        field(Plain, "a_int32")
    )
    stranger = plain.setAColorValue(77).getField(field(Plain, "a_color"))
    assert (stranger.getNumber(), stranger.getIndex()) == (77, -1)
    leaves = field(Maps, "leaves")
    (entry,) = Maps(leaves={1: Leaf(size=2)}).getField(leaves)
    assert (entry.getKey(), entry.getValue()) == (1, Leaf(size=2))
    maps = Maps.newBuilder().addRepeatedField(leaves, entry)
    maps.addRepeatedField(leaves, maps.newBuilderForField(leaves).setKey(5).build())
    assert maps.getLeavesMap() == {1: Leaf(size=2), 5: Leaf()}
    tree = Tree(seeds=1, label="a").toBuilder()
    tree.getFieldBuilder(field(Tree, "left")).setField(field(Tree, "label"), "b")
    assert [each.getName() for each in tree.getAllFields()] == [
        "label",
        "left",
        "seeds",
    ]
    fruit = Tree.getDescriptor().getOneofs()[0]
    assert tree.getOneofFieldDescriptor(fruit) is field(Tree, "seeds")
    assert tree.clearOneof(fruit).build() == Tree(label="a", left=Tree(label="b"))


def test_reflective_misuse():
    with pytest.raises(ValueError, match="sample.Leaf.size does not belong"):
        Tree().getField(field(Leaf, "size"))
    with pytest.raises(UnsupportedOperationException):
        Tree().hasField(field(Tree, "rings"))
    with pytest.raises(UnsupportedOperationException):
        Tree().getRepeatedFieldCount(field(Tree, "label"))
    for name, wrong in (
        ("a_color", Color.RED),
        ("a_color", 4),
        ("a_leaf", Leaf.newBuilder()),
    ):
        with pytest.raises(TypeError):
            Plain.newBuilder().setField(field(Plain, name), wrong)


@pytest.mark.parametrize("message_class", [Plain, Lists, Maps, Tree, Legacy])
def test_a_dynamic_message_equals_a_generated_one(message_class):
    message, descriptor = populated(message_class), message_class.getDescriptor()
    builder = DynamicMessage.newBuilder(descriptor)
    for each, value in message.getAllFields().items():
        builder.setField(each, value)
    parsed = DynamicMessage.parseFrom(descriptor, message.toByteArray())
    for dynamic in builder.build(), parsed, DynamicMessage.newBuilder(message).build():
        assert dynamic == message == dynamic and hash(dynamic) == hash(message)
        assert dynamic.toByteArray() == message.toByteArray() and str(dynamic) == str(
            message
        )
        back = message_class.newBuilder().mergeFrom(dynamic).build()
        assert (
            repr(back) == repr(message)
            and pickle.loads(pickle.dumps(dynamic)) == message
        )


def build(text, *dependencies):
    return FileDescriptor.buildFrom(
        TextFormat.parse(text, wkt.FileDescriptorProto), dependencies
    )


def test_a_schema_built_at_run_time():
    file = build(
        """name: "t.proto" package: "sample.t" dependency: "classic.proto"
        message_type { name: "T" field { name: "host" number: 1 type_name: "Host" } }
        extension { name: "own" number: 50 extendee: "Host" type_name: "T" }""",
        Classic.getDescriptor(),
    )
    descriptor, own = file.getMessageTypes()[0], file.getExtensions()[0]
    builder = DynamicMessage.newBuilder(descriptor)
    parser = JsonFormat.parser().usingExtensionRegistry(ExtensionRegistry.of(own))
    parser.merge('{"host": {"first": 1, "[sample.t.own]": {}}}', builder)
    message = builder.build()
    assert message.getField(descriptor.getFields()[0]).hasField(own)
    assert pickle.loads(pickle.dumps(message)) == message
    assert Host.parseFrom(message.toByteArray()[2:]).getFirst() == 1


@pytest.mark.parametrize(
    "fields, problem",
    [
        ('field { name: "a" number: 1 type_name: "Gone" }', '"Gone" is not defined'),
        ('field { name: "a" number: 0 type: TYPE_BOOL }', "out of range"),
        ('field { name: "a b" number: 1 type: TYPE_BOOL }', "not a valid identifier"),
        ('field { name: "a" number: 1 type: TYPE_MESSAGE }', "missing type_name"),
        (
            'field { name: "a" number: 1 type: TYPE_INT32 default_value: "x" }',
            "default",
        ),
        ('field [{ name: "a" number: 1 }, { name: "b" number: 1 }]', "used twice"),
        ('field [{ name: "a" number: 1 }, { name: "a" number: 2 }]', "already defined"),
        ('field { name: "a" number: 1 oneof_index: 3 }', "oneof"),
    ],
)
def test_a_wrong_schema_is_refused(fields, problem):
    with pytest.raises(Descriptors.DescriptorValidationException, match=problem):
        build(f'name: "t.proto" message_type {{ name: "T" {fields} }}')


def test_unknown_field_sets():
    inner = UnknownFieldSet.newBuilder().mergeVarintField(1, 2).build()
    values = UnknownFieldSet.Field.newBuilder().addGroup(inner).addLengthDelimited(b"x")
    values.addFixed64(3).addFixed32(4).addVarint(-1)
    fields = (
        UnknownFieldSet.newBuilder()
        .addField(9, values.build())
        .mergeVarintField(8, 1)
        .build()
    )
    assert fields.toByteArray() == bytes.fromhex(
        "4001 48ffffffffffffffffff01 4d04000000 490300000000000000 4a0178 4b08024c"
    )
    leaf = Leaf.parseFrom(
        Leaf.newBuilder().setUnknownFields(fields).build().toByteArray()
    )
    assert (
        leaf.getUnknownFields()
        == fields
        == UnknownFieldSet.parseFrom(fields.toByteArray())
    )
    assert leaf.getUnknownFields().getField(9).getVarintList() == (2**64 - 1,)
    doubled = leaf.toBuilder().mergeUnknownFields(fields).getUnknownFields()
    assert doubled.getField(9).getGroupList() == (inner, inner)
    assert (
        leaf.toBuilder().setUnknownFields(UnknownFieldSet.getDefaultInstance()).build()
        == Leaf()
    )


def test_a_declared_field_cannot_hide_among_the_unknown():
    builder = (
        Leaf(size=1)
        .toBuilder()
        .setUnknownFields(UnknownFieldSet.parseFrom(b"\x10\x02\x08\x05"))
    )
    assert (
        builder.getSize() == 2
        and builder.getUnknownFields().toByteArray() == b"\x08\x05"
    )
    with pytest.raises(ValueError, match="UTF-8"):
        builder.mergeUnknownFields(UnknownFieldSet.parseFrom(b"\x0a\x01\xff"))


def test_a_map_entry_always_has_both_fields():
    (entry,) = Maps(texts={"k": ""}).getField(field(Maps, "texts"))
    assert str(entry) == 'key: "k"\nvalue: ""\n'


def test_syntax_and_type_numbers():
    assert Classic.getDescriptor().getSyntax() is FileDescriptor.Syntax.PROTO2
    assert (
        FieldDescriptor.Type.SINT32.toProto()
        is wkt.FieldDescriptorProto.Type.TYPE_SINT32
    )
