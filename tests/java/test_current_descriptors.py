"""Descriptors as protobuf-java 4 has them. The answers come from reading its source."""

import pickle

import pytest
from sample.classic_fpb import Classic, Coin, Legacy, Size
from sample.modern_fpb import Modern, Present, Tree

from frozenpb import Descriptors, DynamicMessage, TextFormat, WireFormat, wkt

FileDescriptor, Type = Descriptors.FileDescriptor, Descriptors.FieldDescriptor.Type
Refusal = Descriptors.DescriptorValidationException


def proto(text):
    return TextFormat.parse(f'name: "t.proto" {text}', wkt.FileDescriptorProto)


def with_field(text, *arguments):
    schema = f"""message_type {{ name: "T" field {{ name: "a" number: 1 {text} }} }}
        enum_type {{ name: "E" value {{ name: "ZERO" number: 0 }} }}"""
    file = FileDescriptor.buildFrom(proto(schema), *arguments)
    return file.getMessageType(0).getField(0)


@pytest.mark.parametrize(
    "descriptor, kind",
    [
        (Classic.getDescriptor(), "MessageType"),
        (Classic.getDescriptor(), "EnumType"),
        (Classic.getDescriptor(), "Extension"),
        (Modern.getDescriptor(), "Service"),
        (Modern.getDescriptor().getServices()[0], "Method"),
        (Tree.getDescriptor(), "Field"),
        (Tree.getDescriptor(), "RealOneof"),
        (Tree.getDescriptor().getOneofs()[0], "Field"),
        (Present.getDescriptor(), "Oneof"),
        (Coin.getDescriptor(), "Extension"),
        (Legacy.getDescriptor(), "NestedType"),
        (wkt.FieldOptions.getDescriptor(), "EnumType"),
        (Size.getDescriptor(), "Value"),
    ],
    ids=str,
)
def test_declarations_by_index(descriptor, kind):
    count, get = (getattr(descriptor, f"get{kind}{end}") for end in ("Count", ""))
    every = getattr(descriptor, f"get{kind}s")()
    assert every and tuple(map(get, range(count()))) == every
    for index in -1, count():
        with pytest.raises(IndexError):
            get(index)


def test_a_synthetic_oneof_is_not_real():
    descriptor = Present.getDescriptor()
    assert (descriptor.getOneofCount(), descriptor.getRealOneofCount()) == (17, 0)


@pytest.mark.parametrize(
    "written, number",
    [("010", 8), ("-010", -8), ("0x1F", 31), ("-0x10", -16), ("0", 0), ("10", 10)],
)
def test_an_integer_default_has_a_base(written, number):
    field = with_field(f'type: TYPE_SINT64 default_value: "{written}"')
    assert field.getDefaultValue() == number


@pytest.mark.parametrize("written", ["08", "1_0", " 1", "0o7", "0b1", "", "-", "0x"])
def test_a_default_that_only_python_could_read_is_refused(written):
    with pytest.raises(Refusal, match="default value"):
        with_field(f'type: TYPE_INT32 default_value: "{written}"')


@pytest.mark.parametrize(
    "text, problem",
    [
        ('type: TYPE_INT32 type_name: "T"', "primitive type has type_name"),
        ('type: TYPE_ENUM type_name: "T"', "not an enum type"),
        ('type: TYPE_MESSAGE type_name: "E"', "not a message type"),
        ('type_name: "T" default_value: "1"', "cannot have default"),
        ('type: TYPE_INT32 label: LABEL_REPEATED default_value: "1"', "have default"),
        ("type: TYPE_INT32 options { packed: true }", "can be packed"),
    ],
)
def test_a_refusal_holds_the_declaration(text, problem):
    with pytest.raises(Refusal, match=problem) as refusal:
        with_field(text)
    declared = TextFormat.parse(f'name: "a" number: 1 {text}', wkt.FieldDescriptorProto)
    for error in refusal.value, pickle.loads(pickle.dumps(refusal.value)):
        assert error.getProblemProto() == declared
        assert error.getProblemSymbolName() == "T.a"


@pytest.mark.parametrize("edition", ["", "edition: EDITION_99999_TEST_ONLY"])
def test_editions_need_a_known_edition(edition):
    schema = proto(f'syntax: "editions" {edition}')
    with pytest.raises(Refusal, match="(?i)edition") as refusal:
        FileDescriptor.buildFrom(schema)
    assert refusal.value.getProblemProto() == schema


LACKING = proto("""dependency: "gone.proto"
    message_type { name: "T"
      field { name: "a" number: 1 type_name: ".gone.Thing" }
      field { name: "b" number: 2 type_name: "gone.Thing" }
      field { name: "c" number: 3 type_name: "Mood" type: TYPE_ENUM }
      field { name: "d" number: 4 type_name: "Mood" default_value: "GLAD" } }
    extension { name: "e" number: 536870911 extendee: "gone.Thing" type: TYPE_BOOL }
    service { name: "S" method { name: "M" input_type: "In" output_type: "T" } }""")


def test_a_type_of_an_absent_import_gets_a_placeholder():
    file = FileDescriptor.buildFrom(LACKING, [], True)
    holder = file.getMessageType(0)
    a, b, c, d = holder.getFields()
    thing, mood = a.getMessageType(), c.getEnumType()
    assert thing is b.getMessageType() is file.getExtension(0).getContainingType()
    assert mood is d.getEnumType() and mood.getValueCount() == 1
    assert (thing.getFullName(), thing.getFieldCount()) == ("gone.Thing", 0)
    assert thing.getFile().getName() == "gone.Thing.placeholder.proto"
    method = file.getService(0).getMethod(0)
    for each in thing, mood, thing.getFile(), method.getInputType():
        assert each.isPlaceholder() and pickle.loads(pickle.dumps(each)) is each
    for each in file, holder, Size.getDescriptor():
        assert not each.isPlaceholder()
    assert file.getDependencies() == ()

    data = b"\x0a\x02\x08\x07\x18\x05"
    message = DynamicMessage.parseFrom(holder, data)
    assert message.toByteArray() == data and str(message) == "a {\n  1: 7\n}\n3: 5\n"
    assert pickle.loads(pickle.dumps(message)) == message
    with pytest.raises(Refusal, match="not defined"):
        FileDescriptor.buildFrom(LACKING, [])


FEATURED = proto("""package: "p" syntax: "editions" edition: EDITION_2023
    options { deprecated: true features { enum_type: CLOSED } }
    message_type { name: "T" options { features { json_format: ALLOW } }
      field { name: "a" number: 1 type: TYPE_STRING oneof_index: 0
        options { features { utf8_validation: NONE } } }
      oneof_decl { name: "o" options { features {} } } }
    enum_type { name: "E" options { features { enum_type: OPEN } }
      value { name: "ZERO" number: 0 options { features {} } } }
    service { name: "S" options { features {} }
      method { name: "M" input_type: "T" output_type: "T" options { features {} } } }
    """)


def test_options_leave_out_features():
    file = FileDescriptor.buildFrom(FEATURED)
    message, enum = file.getMessageType(0), file.getEnumType(0)
    inner = [message, message.getField(0), message.getOneof(0), enum, enum.getValue(0)]
    for each in file, *inner, file.getService(0), file.getService(0).getMethod(0):
        assert each.toProto().getOptions().hasFeatures()
        assert not each.getOptions().hasFeatures()
    assert file.getOptions() == wkt.FileOptions(deprecated=True)
    assert not enum.isClosed() and not message.getField(0).needsUtf8Check()


def test_the_heading_of_a_file():
    builder = wkt.FileDescriptorProto.newBuilder()
    FileDescriptor.buildFrom(FEATURED).copyHeadingTo(builder)
    heading = FEATURED.toBuilder().clearMessageType().clearEnumType().clearService()
    assert builder.build() == heading.build()
    Modern.getDescriptor().copyHeadingTo(builder.clear())
    assert builder.build() == wkt.FileDescriptorProto(
        name="modern.proto", package="sample", syntax="proto3"
    )


def test_a_type_from_its_constant_in_descriptor_proto():
    for constant in wkt.FieldDescriptorProto.Type.values():
        assert Type.valueOf(constant) is Type.valueOf(constant.name()[len("TYPE_") :])
    with pytest.raises(TypeError):
        Type.valueOf(wkt.FieldDescriptorProto.Label.LABEL_OPTIONAL)


def test_the_types_of_the_wire_format():
    types = WireFormat.FieldType
    assert types.SFIXED32.getWireType() == WireFormat.WIRETYPE_FIXED32
    assert types.GROUP.getWireType() == WireFormat.WIRETYPE_START_GROUP
    assert types.BYTES.getJavaType() is WireFormat.JavaType.BYTE_STRING
    unpackable = [each.name() for each in types.values() if not each.isPackable()]
    assert unpackable == ["STRING", "GROUP", "MESSAGE", "BYTES"]
