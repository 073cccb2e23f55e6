"""The text format and JSON: options, errors, and files as people save them."""

import io
import math

import pytest
from populating import populated
from sample.classic_fpb import Legacy, Machine
from sample.modern_fpb import Color, Known, Leaf, Lists, Maps, Plain, Present, Tree

from frozenpb import (
    InvalidProtocolBufferException,
    JsonFormat,
    TextFormat,
    TypeRegistry,
    wkt,
)

TYPES = TypeRegistry.newBuilder().add(Leaf.getDescriptor()).build()
COMPACT = JsonFormat.printer().omittingInsignificantWhitespace()
PACKED = Known(any=wkt.Any.pack(Leaf(name="é")))


@pytest.mark.parametrize(
    "value, text",
    [
        (2.0, "2.0"),
        (1e7, "1.0E7"),
        (9.9e-4, "9.9E-4"),
        (5e-324, "4.9E-324"),
        (1e23, "1.0E23"),
        (9.999999999999999e22, "1.0E23"),
        (-1.5e300, "-1.5E300"),
        (math.nextafter(1e10, 0), "9.999999999999998E9"),
        (-math.inf, "-Infinity"),
    ],
)
def test_doubles_print_as_in_java(value, text):
    assert str(Plain(a_double=value)) == f"a_double: {text}\n"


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


def test_json_printer_options():
    maps = Maps(colors={2: Color.RED, -1: Color.GREEN})
    assert COMPACT.print(maps) == '{"colors":{"2":"RED","-1":"GREEN"}}'
    assert (
        COMPACT.sortingMapKeys().printingEnumsAsInts().print(maps)
        == '{"colors":{"-1":2,"2":4}}'
    )
    assert (
        COMPACT.preservingProtoFieldNames().print(Plain(a_int64=1)) == '{"a_int64":"1"}'
    )
    assert (
        COMPACT.alwaysPrintFieldsWithNoPresence().print(Leaf())
        == '{"name":"","size":0,"marks":[]}'
    )
    assert COMPACT.includingDefaultValueFields().print(Present()) == "{}"
    assert COMPACT.includingDefaultValueFields().toDict(Legacy())["size"] == "MEDIUM"
    assert "size" not in COMPACT.alwaysPrintFieldsWithNoPresence().toDict(Legacy())
    with pytest.raises(
        InvalidProtocolBufferException, match="Cannot find type for url"
    ):
        COMPACT.print(PACKED)
    assert COMPACT.usingTypeRegistry(TYPES).toDict(PACKED)["any"]["name"] == "é"


@pytest.mark.parametrize("message_class", [Plain, Lists, Maps, Tree, Legacy])
def test_json_and_dicts_round_trip(message_class):
    message, parser = populated(message_class), JsonFormat.parser()
    assert parser.parse(JsonFormat.printer().print(message), message_class) == message
    assert parser.parseDict(COMPACT.toDict(message), message_class) == message


@pytest.mark.parametrize(
    "text, problem",
    [
        (
            '{"label": "a", "children": [{}, {"named": {"k": {"rings": [1, "x"]}}}]}',
            r"^children\[1\]\.named\['k'\]\.rings\[1\]: ",
        ),
        ('{"left": {"nope": 1}}', "^left.nope: Cannot find field"),
        ('{"height": 1e999999999}', "^height: "),
        ('{"rings": [1e999999999]}', r"^rings\[0\]: "),
        ('{"rings": [1e-999999999]}', r"^rings\[0\]: "),
        ('{"rings": [%s]}' % ("9" * 999), r"^rings\[0\]: "),
        ('{"label": "\\ud800"}', "lone surrogate"),
        ('{"leaf": {}}', "oneof fruit has already been set"),
        ('{"label": }', "line 1 column 11"),
        ("[]", "expected an object"),
    ],
    ids=lambda value: value[:20],
)
def test_a_json_error_gives_its_path_and_changes_nothing(text, problem):
    builder = Tree.newBuilder().setSeeds(1)
    with pytest.raises(InvalidProtocolBufferException, match=problem):
        JsonFormat.parser().merge(text, builder)
    assert builder.build() == Tree(seeds=1)


def test_ignoring_unknown_json():
    parser = JsonFormat.parser().ignoringUnknownFields()
    assert parser.parse('{"x": [1], "aColor": ["RED", "MAUVE"]}', Lists) == Lists(
        a_color=[Color.RED]
    )
