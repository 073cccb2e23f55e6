"""The text format: options, errors and helpers."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from populating import populated
from sample.classic_fpb import Classic, Host, Machine
from sample.modern_fpb import (
    Color,
    Known,
    Leaf,
    Lists,
    Maps,
    Plain,
    Tree,
)

from frozenpb import (
    TextFormat,
    TypeRegistry,
    UnknownFieldSet,
    wkt,
)

TYPES = TypeRegistry.newBuilder().add(Leaf.getDescriptor()).build()
PACKED = Known(any=wkt.Any.pack(Leaf(name="é")))


def test_text_printer_options():
    printer = TextFormat.printer().usingTypeRegistry(TYPES)
    expanded = 'any { [type.googleapis.com/sample.Leaf] { name: "é" } }'
    assert printer.escapingNonAscii(False).shortDebugString(PACKED) == expanded
    assert 'name: "\\303\\251"' in printer.printToString(PACKED)
    assert (
        TextFormat.Parser.newBuilder()
        .setTypeRegistry(TYPES)
        .build()
        .parse(expanded, Known)
        == PACKED
    )
    marks = Leaf.getDescriptor().findFieldByName("marks")
    assert printer.printFieldToString(marks, [1, 2]) == "marks: 1\nmarks: 2\n"


@pytest.mark.parametrize(
    "text, line, column, problem",
    [
        ('label: "a"\n  nope: 1', 2, 3, "unknown fields.*sample.Tree.nope"),
        ('label: "a"\r\nseeds: 1.5', 2, 8, "Couldn't parse integer"),
        ("rings: [1, 99999999999]", 1, 12, "out of range"),
        ('left {\n label: "a', 2, 9, "missing ending quote"),
        ('label: "a\\"', 1, 8, "Invalid escape"),
        ("left {", 1, 7, "the end of the text"),
        ('label: "\\xff"', 1, 8, "not valid UTF-8"),
        (b'\nlabel: "\xff"', 2, 9, "Not valid UTF-8"),
        ("[sample.gone]: 1", 1, 1, "extensions"),
    ],
)
def test_a_text_error_gives_its_place_and_changes_nothing(text, line, column, problem):
    builder = Tree.newBuilder().setSeeds(1)
    with pytest.raises(TextFormat.ParseException, match=problem) as error:
        TextFormat.merge(text, builder)
    assert (error.value.getLine(), error.value.getColumn()) == (line, column)
    assert builder.build() == Tree(seeds=1)


def test_text_parser_options():
    text = 'size: 1 gone { a: [1, -2] b: "x" "y" [c.d] <> } size: 2'
    lenient = TextFormat.Parser.newBuilder().setAllowUnknownFields(True)
    assert lenient.build().parse(text, Leaf) == Leaf(size=2)
    forbid = TextFormat.Parser.SingularOverwritePolicy.FORBID_SINGULAR_OVERWRITES
    with pytest.raises(TextFormat.ParseException, match="cannot be overwritten"):
        lenient.setSingularOverwritePolicy(forbid).build().parse(text, Leaf)
    with pytest.raises(TextFormat.ParseException, match="required fields: engine"):
        TextFormat.parse("", Machine)


def written(write, *arguments):
    output = io.StringIO()
    write(*arguments, output)
    return output.getvalue()


def test_short_lists():
    printer = TextFormat.printer().usingShortRepeatedPrimitives(True)
    lists = Lists(a_int32=[1, 2], a_string=["a", "b"], a_leaf=[Leaf(marks=[3])])
    text = 'a_int32: [1, 2]\na_string: ["a", "b"]\na_leaf {\n  marks: [3]\n}\n'
    assert printer.printToString(lists) == text
    assert TextFormat.parse(text, Lists) == lists
    marks = Leaf.getDescriptor().findFieldByName("marks")
    assert printer.printFieldToString(marks, [1, 2]) == "marks: [1, 2]\n"
    host = Host.newBuilder().addExtension(Classic.tags, "a").build()
    assert printer.printToString(host) == '[sample.tags]: ["a"]\n'


def test_one_field_prints_as_it_does_in_its_message():
    for message in populated(Plain), populated(Lists), Maps(texts={"b": "", "a": "x"}):
        fields = message.getAllFields().items()
        assert "".join(TextFormat.printFieldToString(*f) for f in fields) == str(
            message
        )
    color = Plain.getDescriptor().findFieldByName("a_color")
    assert (
        written(TextFormat.printFieldValue, color, Color.RED.getValueDescriptor())
        == "RED"
    )


@pytest.mark.parametrize(
    "wire_type, value, text",
    [
        (0, -1, "18446744073709551615"),
        (5, 255, "0x000000ff"),
        (1, 255, "0x00000000000000ff"),
        (2, b"\xff", '"\\377"'),
        (2, b"\x08\x01", "{\n  1: 1\n}"),
        (3, UnknownFieldSet.parseFrom(b"\x08\x01"), "1: 1\n"),
    ],
)
def test_an_unknown_value(wire_type, value, text):
    assert written(TextFormat.printUnknownFieldValue, 8 | wire_type, value) == text


def test_helpers():
    with pytest.raises(ValueError, match="Bad tag: 12"):
        written(TextFormat.printUnknownFieldValue, 12, 1)
    assert TextFormat.unsignedToString(-1) == TextFormat.unsignedToString(2**32 - 1)
    assert TextFormat.unsignedToString(-(2**63)) == "9223372036854775808"
    assert TextFormat.escapeDoubleQuotesAndBackslashes('a"\\\n') == 'a\\"\\\\\n'
    assert TextFormat.escapeBytes(b"a\0\n'\x7f\xff") == "a\\000\\n\\'\\177\\377"
    assert TextFormat.unescapeBytes(r"\1\x4z\u00e9\U0001F33F\?") == "\1\4zé🌿?".encode()
    for wrong in r"\x", r"\ud800", r"\U00110000", r"\u12", r"\8", "\\":
        with pytest.raises(TextFormat.InvalidEscapeSequenceException):
            TextFormat.unescapeBytes(wrong)


@given(st.binary(max_size=40))
def test_escapes_are_those_of_c(data):
    escaped = TextFormat.escapeBytes(data)
    assert escaped.isprintable() and escaped.isascii()
    assert escaped.encode().decode("unicode_escape").encode("latin-1") == data
    assert TextFormat.unescapeBytes(escaped) == data


def test_a_zero_overwrites():
    builder = Leaf.newBuilder().setSize(1).setName("a")
    TextFormat.merge("size: 0 marks: 1 name: 'b' marks: 2 name: ''", builder)
    assert builder.build() == Leaf(marks=[1, 2])


def test_a_column_counts_characters():
    with pytest.raises(TextFormat.ParseException, match="^1:12: "):
        TextFormat.parse('name: "味噌" }', Leaf)
    with pytest.raises(TextFormat.ParseException, match="^1:9: Not valid UTF-8"):
        TextFormat.parse('\ufeffname: "味\ud800"', Leaf)


@pytest.mark.parametrize("escape", [r"\400", r"\777"])
def test_an_octal_escape_must_fit_a_byte(escape):
    assert TextFormat.parse(r'a_bytes: "\3777\40"', Plain).a_bytes == b"\xff7 "
    with pytest.raises(TextFormat.ParseException, match="Invalid escape") as error:
        TextFormat.parse(f'a_bytes: "{escape}"', Plain)
    assert escape in str(error.value)


@pytest.mark.parametrize("kind", ["uint32", "uint64", "fixed32", "fixed64"])
def test_an_unsigned_zero_takes_no_sign(kind):
    for zero in "-0", "- 0", "-00", "-0x0":
        assert TextFormat.parse(f"a_sint32: {zero} a_{kind}: 0", Plain) == Plain()
        with pytest.raises(TextFormat.ParseException, match=f"out of range for {kind}"):
            TextFormat.parse(f"a_{kind}: {zero}", Plain)


@pytest.mark.parametrize("other", ["[a/sample.Leaf] {}", 'type_url: "a"', 'value: ""'])
def test_an_expanded_any_is_not_overwritten_if_that_is_forbidden(other):
    forbid = TextFormat.Parser.SingularOverwritePolicy.FORBID_SINGULAR_OVERWRITES
    builder = TextFormat.Parser.newBuilder().setTypeRegistry(TYPES)
    parser = builder.setSingularOverwritePolicy(forbid).build()
    expanded = "[a/sample.Leaf] { name: 'x' size: 1 }"
    assert parser.parse(expanded, wkt.Any).unpack(Leaf) == Leaf(name="x", size=1)
    for text in f"{expanded} {other}", f"{other} {expanded}":
        with pytest.raises(TextFormat.ParseException, match="cannot be overwritten"):
            parser.parse(text, wkt.Any)
