"""Both formats: files as people save them, round trips, limits and pickles."""

import io
import pickle
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample.classic_fpb import Legacy
from sample.modern_fpb import (
    Choice,
    Known,
    Leaf,
    Lists,
    Maps,
    Plain,
    Present,
    Tree,
)
from strategies import messages
from support import ROOT, SMALL_STACK, run_program, skip_unless

from frozenpb import (
    Descriptors,
    DynamicMessage,
    JsonFormat,
    TextFormat,
    TypeRegistry,
    wkt,
)

TYPES = TypeRegistry.newBuilder().add(Leaf.getDescriptor()).build()


@pytest.mark.parametrize(
    "save", [str, str.encode, io.StringIO, lambda text: io.BytesIO(text.encode())]
)
def test_files_as_editors_save_them(save):
    leaf = Leaf(name="味", size=1)
    assert (
        TextFormat.parse(save('\ufeff# note\r\nname: "味"\r\nsize: 1\r\n'), Leaf)
        == leaf
    )
    assert (
        JsonFormat.parser().parse(save('\ufeff{\r\n"name": "味", "size": 1}\r\n'), Leaf)
        == leaf
    )


def packed(inner):
    return st.builds(Known, any=inner.map(wkt.Any.pack))


# NaN is left out of an Any, whose bytes would keep a payload that no format prints.
CONTENTS = st.one_of(*map(messages, (Plain, Lists, Maps, Tree, Choice, Present)))
MESSAGES = (
    CONTENTS
    | messages(Legacy)
    | st.recursive(
        packed(CONTENTS.filter(lambda message: "NaN" not in str(message))),
        packed,
        max_leaves=3,
    )
)


@given(MESSAGES)
def test_printing_and_parsing_return_an_equal_message(message):
    cls = type(message)
    text_parser = TextFormat.Parser.newBuilder().setTypeRegistry(TYPES).build()
    text_printer = TextFormat.printer().usingTypeRegistry(TYPES)
    short = text_printer.usingShortRepeatedPrimitives(True).escapingNonAscii(False)
    for printer in TextFormat.printer(), text_printer, short.emittingSingleLine(True):
        assert text_parser.parse(printer.printToString(message), cls) == message
    parser = JsonFormat.parser().usingTypeRegistry(TYPES)
    plain = JsonFormat.printer().usingTypeRegistry(TYPES)
    full = plain.alwaysPrintFieldsWithNoPresence().preservingProtoFieldNames()
    for printer in plain, full.printingEnumsAsInts().omittingInsignificantWhitespace():
        assert parser.parse(printer.print(message), cls) == message
        assert parser.parseDict(printer.toDict(message), cls) == message


def test_an_any_holds_the_bytes_that_pack_gives():
    url = "type.googleapis.com/sample.Leaf"
    expected = wkt.Any.pack(Leaf(name="a", marks=[1, 2]))
    assert expected.value.hex() == "0a01611a020102"
    parser = JsonFormat.parser().usingTypeRegistry(TYPES)
    values = {"marks": [1, 2], "size": 0, "@type": url, "name": "a"}
    assert parser.parseDict(values, wkt.Any) == expected
    outer = {"value": values, "@type": "type.googleapis.com/google.protobuf.Any"}
    assert parser.parseDict(outer, wkt.Any) == wkt.Any.pack(expected)
    text = f"[{url}] {{ marks: 1 size: 0 name: 'a' marks: 2 }}"
    text_parser = TextFormat.Parser.newBuilder().setTypeRegistry(TYPES).build()
    assert text_parser.parse(text, wkt.Any) == expected


@pytest.mark.parametrize("name", ["Any", "Timestamp", "Value", "Struct", "Int32Value"])
def test_a_well_known_name_with_other_fields_is_a_plain_message(name):
    schema = f"""name: "a.proto" package: "google.protobuf" message_type {{
        name: "{name}" field {{ name: "odd" number: 3 type: TYPE_INT32 }} }}"""
    proto = TextFormat.parse(schema, wkt.FileDescriptorProto)
    descriptor = Descriptors.FileDescriptor.buildFrom(proto).getMessageTypes()[0]
    builder = DynamicMessage.newBuilder(descriptor)
    JsonFormat.parser().merge('{"odd": 1}', builder)
    assert JsonFormat.printer().toDict(builder) == {"odd": 1}
    assert (
        TextFormat.printer().usingTypeRegistry(TYPES).printToString(builder)
        == "odd: 1\n"
    )


def test_a_value_without_its_oneof_is_a_plain_message():
    file = wkt.Value.getDescriptor().getFile().toProto().toBuilder()
    value = file.getMessageTypeBuilder(1).clearOneofDecl()
    for index in range(value.getFieldCount()):
        value.getFieldBuilder(index).clearOneofIndex()
    descriptor = Descriptors.FileDescriptor.buildFrom(file.build()).getMessageTypes()[1]
    both = DynamicMessage.parseFrom(descriptor, b"\x1a\x01a\x20\x01")
    assert JsonFormat.printer().toDict(both) == {"stringValue": "a", "boolValue": True}


def test_a_limit_has_a_ceiling():
    for choose in (
        JsonFormat.parser().usingRecursionLimit,
        TextFormat.Parser.newBuilder().setRecursionLimit,
    ):
        with pytest.raises(ValueError, match="0 to 250"):
            choose(251)


@skip_unless(sys.platform == "linux", "caps memory through /proc")
@pytest.mark.parametrize("stack", [0, SMALL_STACK])
def test_the_deepest_documents_fit_a_small_stack(stack):
    run_program("deep_documents", stack)


def test_stored_pickles_open():
    data = (ROOT / "tests/stored/0.2.0-formats.pickle").read_bytes()
    error, types, text_printer, text_parser, json_printer, json_parser = pickle.loads(
        data
    )
    assert isinstance(error, TextFormat.UnknownFieldParseException)
    assert (error.getLine(), error.getUnknownField()) == (2, "google.protobuf.Empty.x")
    assert types.find("google.protobuf.Empty") is wkt.Empty.getDescriptor()
    message = wkt.Any.pack(wkt.Empty())
    text = text_printer.printToString(message)
    assert text.startswith("[") and text_parser.parse(text, wkt.Any) == message
    assert json_parser.parse(json_printer.print(message), wkt.Any) == message
