"""JSON: options, errors and plain values."""

import json
import math
from decimal import Decimal
from types import MappingProxyType

import pytest
from hypothesis import given
from hypothesis import strategies as st
from populating import populated
from sample.classic_fpb import Legacy
from sample.modern_fpb import (
    Choice,
    Color,
    Known,
    Leaf,
    Lists,
    Maps,
    Plain,
    Present,
    Tree,
)

from frozenpb import (
    Descriptors,
    DynamicMessage,
    InvalidProtocolBufferException,
    JsonFormat,
    TextFormat,
    TypeRegistry,
    Values,
    wkt,
)

TYPES = TypeRegistry.newBuilder().add(Leaf.getDescriptor()).build()
COMPACT = JsonFormat.printer().omittingInsignificantWhitespace()
PACKED = Known(any=wkt.Any.pack(Leaf(name="é")))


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


@pytest.mark.parametrize("value", [None, True, 1.5, 2**40, "MAUVE"])
def test_any_scalar_that_is_not_in_an_enum_can_be_ignored(value):
    parser = JsonFormat.parser().ignoringUnknownFields()
    maps = parser.parseDict({"colors": {"1": value, "2": "RED"}}, Maps)
    assert maps == Maps(colors={2: Color.RED})
    assert parser.parseDict({"aColor": [value]}, Lists) == Lists()
    assert parser.parseDict({"aColor": value, "aBool": True}, Choice) == Choice(
        a_bool=True
    )
    with pytest.raises(InvalidProtocolBufferException, match="Color has no value"):
        JsonFormat.parser().parseDict({"aColor": [value]}, Lists)


@pytest.mark.parametrize(
    "message, problem",
    [
        (Known(when=wkt.Timestamp(nanos=-1)), "^when: Timestamp is not valid"),
        (
            Known(any=wkt.Any.pack(Known(span=wkt.Duration(seconds=1, nanos=-1)))),
            r"^any\.span: ",
        ),
        (
            Known(any=wkt.Any(type_url="a/sample.Leaf", value=b"\x0a")),
            "^any: Cannot parse",
        ),
        (Known(mask=wkt.FieldMask(paths=["a_1"])), "^mask: .*would not survive"),
        (
            Known(
                tree=wkt.Struct(
                    fields={
                        "k": wkt.Value(
                            list_value=wkt.ListValue(
                                values=[Values.of(1), wkt.Value(number_value=math.inf)]
                            )
                        )
                    }
                )
            ),
            r"^tree\['k'\]\[1\]: .*cannot be inf",
        ),
    ],
)
def test_a_printing_error_gives_its_path(message, problem):
    with pytest.raises(InvalidProtocolBufferException, match=problem):
        COMPACT.usingTypeRegistry(TYPES).print(message)


@pytest.mark.parametrize(
    "text, problem",
    [
        ('{"label": "a", "label": "b"}', "already been set"),
        ('{"oldLabel": "a", "label": "", "old_label": "b"}', "already been set"),
        ('{"named": {"k": {}, "\\u006b": {}}}', "occurs twice"),
        ('{"label": "a",}', "Expecting property name.*line 1 column 15"),
        ('{"x": [1,]}', "Expecting value"),
        ('{"x": {"a" 1}}', "Expecting ':'"),
        ('{"x": [1}}', "Expecting ','"),
        ('{"x": 01}', "Expecting ','"),
        ('{"x": NaN}', "NaN must be in quotes"),
        ('{"x": "\\q"}', "Invalid .escape"),
        ('{\n"label": "味\t"}', "control character at: line 2 column 12"),
        ('{"label": "a', "Unterminated"),
        ("{} {}", "Extra data"),
        ("", "Expecting value"),
        (b'{"label": "\xff"}', "UTF-8.*column 12"),
        *(
            (f'{{"payload": "{s}"}}', "base64")
            for s in ("Y", "YQ===", "Y Q=", "Y=Q=", "YQ==YQ==", "YWJj!!!!")
        ),
    ],
)
def test_malformed_json_is_refused_even_where_it_is_ignored(text, problem):
    with pytest.raises(InvalidProtocolBufferException, match=problem):
        JsonFormat.parser().ignoringUnknownFields().parse(text, Tree)


@given(
    st.text(
        st.sampled_from("a#?<>&='\"\\\0\n\x7f\u2027\u2028\u2029é🌿")
        | st.characters(codec="utf-8")
    )
)
def test_strings_are_escaped_as_in_java(text):
    expected = json.dumps(text, ensure_ascii=False)
    for char in "<>&='\u2028\u2029":
        expected = expected.replace(char, f"\\u{ord(char):04x}")
    message = wkt.StringValue(value=text)
    assert COMPACT.print(message) == expected
    for written in expected, json.dumps(text):
        assert JsonFormat.parser().parse(written, wkt.StringValue) == message


def test_keys_of_every_length_are_printed():
    names = ["k" * number for number in range(1, 40)]
    fields = "".join(
        f'field {{ name: "{name}" number: {len(name)} type: TYPE_INT32 }}'
        for name in names
    )
    schema = f'name: "k.proto" message_type {{ name: "M" {fields} }}'
    file = TextFormat.parse(schema, wkt.FileDescriptorProto)
    descriptor = Descriptors.FileDescriptor.buildFrom(file).getMessageTypes()[0]
    values = dict.fromkeys(names, 7)
    builder = DynamicMessage.newBuilder(descriptor)
    JsonFormat.parser().mergeDict(values, builder)
    assert COMPACT.print(builder) == json.dumps(values, separators=(",", ":"))
    assert JsonFormat.printer().print(builder) == json.dumps(values, indent=2)


@given(
    st.lists(st.sampled_from(list(b'a"\x80\xa0\xa8\xc3\xe2\xed\xf0\xff')), max_size=9)
)
def test_malformed_text_is_printed_as_its_getter_gives_it(raw):
    message = Legacy.newBuilder().setTextBytes(bytes(raw)).build()
    printed = COMPACT.print(message)
    assert type(printed) is str and json.loads(printed) == {"text": message.text}


def test_plain_values_that_json_text_lacks():
    parser = JsonFormat.parser()
    values = {"aDouble": (math.inf, Decimal("1.5"), 10**30), "aInt64": [2.0**62 + 1024]}
    lists = parser.parseDict(MappingProxyType(values), Lists)
    assert lists == Lists(a_double=[math.inf, 1.5, 1e30], a_int64=[2**62 + 1024])
    maps = parser.parseDict({"colors": {-1: 4}, "reals": {True: 1}}, Maps)
    assert maps == Maps(colors={-1: Color.RED}, reals={True: 1.0})
    assert (
        parser.ignoringUnknownFields().parseDict({"x": {1: object()}}, Leaf) == Leaf()
    )


@pytest.mark.parametrize(
    "values, cls, problem",
    [
        ({"name": b"a"}, Leaf, "^name: expected a string, got b'a'"),
        ({"name": "\ud800"}, Leaf, "^name: a string has a lone surrogate"),
        ({"size": True}, Leaf, "^size: expected a whole number"),
        ({"size": 10**5000}, Leaf, "^size: .*an integer of 16610 bits"),
        ({"marks": {1}}, Leaf, "^marks: expected an array"),
        ({1: 2}, Leaf, "expected a string as a key"),
        ({"texts": {1: ""}}, Maps, r"^texts\[1\]: expected a string"),
        ({"value": [math.nan]}, Known, r"^value\[0\]: expected a finite number"),
    ],
    ids=range(8),
)
def test_a_wrong_plain_value_is_named(values, cls, problem):
    with pytest.raises(InvalidProtocolBufferException, match=problem):
        JsonFormat.parser().parseDict(values, cls)


def test_merging_overwrites_a_well_known_type():
    builder = wkt.Duration(seconds=1, nanos=2).toBuilder()
    JsonFormat.parser().merge('"0s"', builder)
    assert builder.build() == wkt.Duration()


def test_an_enum_value_may_have_an_empty_json_name():
    schema = """name: "e.proto" enum_type { name: "E" value { name: "A" number: 0 } }
        message_type { name: "M" field { name: "e" number: 1 type_name: "E" } }"""
    file = TextFormat.parse(schema, wkt.FileDescriptorProto).toBuilder()
    # The option (pb.enumvalue.json) = {string: ""}
    options = wkt.EnumValueOptions.parseFrom(b"\xb2\x3e\x02\x0a\x00")
    file.getEnumTypeBuilder(0).getValueBuilder(0).setOptions(options)
    descriptor = Descriptors.FileDescriptor.buildFrom(file.build()).getMessageTypes()[0]
    builder = DynamicMessage.newBuilder(descriptor)
    JsonFormat.parser().merge('{"e": ""}', builder)
    assert COMPACT.print(builder) == '{"e":""}'


@pytest.mark.parametrize("key", ["aInt32", "a_int32"])
def test_a_null_leaves_its_field_free(key):
    parser, text = JsonFormat.parser(), f'"aInt32": null, "aBool": true, "{key}": 2'
    assert parser.parse(f"{{{text}}}", Present) == Present(a_int32=2, a_bool=True)
    for again in "aInt32", "aBool":
        with pytest.raises(InvalidProtocolBufferException, match="already been set"):
            parser.parse(f'{{{text}, "{again}": null}}', Present)
