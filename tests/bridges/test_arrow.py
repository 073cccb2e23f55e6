"""`to_table`, against the getters."""

import gzip
import math
import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

import pyarrow
import pytest
from bridged import Account, Ping, Visit, dynamic
from hypothesis import given
from hypothesis import strategies as st
from populating import populated
from pyarrow import parquet
from sample.classic_fpb import Classic, Host, Legacy, Part
from sample.modern_fpb import Choice, Known, Leaf, Lists, Maps, Plain, Present, Tree
from strategies import messages
from support import (
    SHARED,
    classes,
    generate,
    import_package,
    needs_shared,
    write_schemas,
)

from frozenpb import InvalidProtocolBufferException, Message, UnknownFieldSet, wkt
from frozenpb.arrow import to_table

TIMES = wkt.Timestamp, wkt.Duration
WRAPPER = re.compile(r"google\.protobuf\.\w+(?<!List)Value")


def finite_paths(descriptor, within=()):
    """Choose every field, and in each type that recurs only its scalars."""
    for field in descriptor.getFields():
        inner = (field.entry[1] if field.isMapField() else field).message
        if inner is None or is_one_value(inner) or not inner.getFields():
            yield field.getName()
        elif descriptor not in within and len(within) < 4:
            below = finite_paths(inner, (*within, descriptor))
            yield from (f"{field.getName()}.{path}" for path in below)


def is_one_value(descriptor):
    return descriptor.generated_class in TIMES or WRAPPER.match(descriptor.full_name)


def by_getters(value, kind):
    """Return what a column of this type should hold, with times as integers."""
    if isinstance(value, Mapping):
        return [(key, by_getters(each, kind.item_type)) for key, each in value.items()]
    if isinstance(value, tuple):
        return [by_getters(each, kind.value_type) for each in value]
    if isinstance(value, TIMES):
        return value.seconds * 10**9 + value.nanos
    if not isinstance(value, Message):
        return value.name() if hasattr(value, "getNumber") else value
    descriptor = value.getDescriptorForType()
    if is_one_value(descriptor):
        return value.value
    keywords = dict(
        zip(descriptor.getFields(), value.__new__.__kwdefaults__ or (), strict=True)
    )
    row = dict.fromkeys(column.name for column in kind)
    for column in kind:
        field = descriptor.findFieldByName(column.name)
        if not field.hasPresence() or value.hasField(field):
            row[column.name] = by_getters(getattr(value, keywords[field]), column.type)
    return row


def plain(scalar):
    if not scalar.is_valid:
        return None
    if isinstance(scalar, pyarrow.StructScalar):
        return {name: plain(each) for name, each in scalar.items()}
    if isinstance(scalar, pyarrow.MapScalar):
        return [(plain(each["key"]), plain(each["value"])) for each in scalar.values]
    if isinstance(scalar, pyarrow.ListScalar):
        return list(map(plain, scalar.values))
    return scalar.value if pyarrow.types.is_temporal(scalar.type) else scalar.as_py()


def check(records, cls, **options):
    table = to_table(records, cls, **options)
    table.validate(full=True)
    rows = table.to_struct_array()
    # As text, so that NaN equals itself and -0.0 is not 0.0.
    expected = repr([by_getters(each, rows.type) for each in records])
    assert repr(list(map(plain, rows))) == expected
    again = to_table((each.toByteArray() for each in records), cls, **options)
    assert repr(list(map(plain, again.to_struct_array()))) == expected
    return table


@given(st.data(), st.sampled_from([Plain, Present, Lists, Choice, Maps, Tree, Legacy]))
def test_agrees_with_the_getters(data, cls):
    records = data.draw(st.lists(messages(cls), max_size=10))
    check(records, cls, fields=list(finite_paths(cls.getDescriptor())))


@needs_shared
@pytest.mark.parametrize("name", sorted(p.name for p in SHARED.glob("corpus/*")))
def test_agrees_with_the_getters_on_the_corpus(name, tmp_path):
    folder = SHARED / "corpus" / name
    package = generate(folder / "schemas", tmp_path / f"arrow_{name}")
    declared = classes(import_package(package))
    row = r"^\| `(.+?)` \| [\d,]+ \| `(.+?)` \| (binary|gzip) \|"
    found = {}
    for file, type_name, form in re.findall(
        row, (folder / "SOURCE.md").read_text(), re.MULTILINE
    ):
        data = (folder / "data" / file).read_bytes()
        data = gzip.decompress(data) if form == "gzip" else data
        found.setdefault(declared[type_name], []).append(
            declared[type_name].parseFrom(data)
        )
    types = [each for each in declared.values() if issubclass(each, Message)]
    for cls in types[:: len(types) // 20 + 1]:
        found.setdefault(cls, []).append(populated(cls, 1))
    assert found
    for cls, records in found.items():
        if paths := list(finite_paths(cls.getDescriptor())):
            check(records, cls, fields=paths)


def test_columns_have_native_types():
    types = "double float int32 int64 uint32 uint64 int32 int64 uint32 uint64 int32"
    schema = to_table([], Plain).schema
    assert schema.names == [field.name for field in Plain.getDescriptor().getFields()]
    assert list(map(str, schema.types)) == [
        *f"{types} int64 bool string binary string".split(),
        "struct<name: string, size: int32, marks: list<item: int32>>",
    ]
    assert to_table([], Visit).schema.types == [
        pyarrow.timestamp("ns", "UTC"),
        pyarrow.list_(pyarrow.duration("ns")),
        pyarrow.string(),
        pyarrow.bool_(),
        pyarrow.map_(pyarrow.string(), pyarrow.float64()),
    ]


VISIT = Visit(
    at=wkt.Timestamp(seconds=-1, nanos=999_999_999),
    stays=[wkt.Duration(), wkt.Duration(seconds=-1, nanos=-1999)],
    note=wkt.StringValue(),
    paid=wkt.BoolValue(value=True),
    scores={"a": wkt.DoubleValue(), "b": wkt.DoubleValue(value=math.inf)},
)


@pytest.mark.parametrize("full", [VISIT, *map(populated, [Present, Lists, Maps])])
def test_a_parquet_round_trip(full, tmp_path):
    table = check([full, type(full)(), full] * 7, type(full))
    parquet.write_table(table, tmp_path / "table")
    assert parquet.read_table(tmp_path / "table").equals(table)
    assert len(table.to_pandas()) == 21


def test_a_time_that_does_not_fit_needs_a_coarser_unit():
    late = VISIT.__replace__(at=wkt.Timestamp(seconds=253_402_300_799, nanos=1999))
    with pytest.raises(ValueError, match="^at: 253402300799 seconds .* time_unit="):
        to_table([late], Visit)
    with pytest.raises(ValueError, match=r"^hideout.at: \[REDACTED\] seconds"):
        to_table([Account(hideout=late)], Account)
    row = to_table([late], Visit, time_unit="us").to_pylist()[0]
    assert row["at"] == datetime(9999, 12, 31, 23, 59, 59, 1, UTC)
    assert row["stays"][1] == -timedelta(seconds=1, microseconds=1)


def test_what_the_schema_does_not_declare():
    odd = Lists.newBuilder().addAllAColorValue([77, -3, -9, 1]).build()
    assert to_table([odd], Lists)["a_color"].to_pylist() == [
        ["77", "INFRARED", "-9", "1"]
    ]
    check([Legacy.parseFrom(b"\x0a\x02\xffa\x18\x63")], Legacy, fields=["text", "size"])
    host = Host.newBuilder().setFirst(1).setLast(2).setExtension(Classic.weight, 3)
    check([host.build()], Host, fields=["last", "first"])
    check([Ping(nothing=wkt.Empty()), Ping()], Ping)


def test_unknown_fields_that_have_a_declared_number_shift_no_row():
    unknown = UnknownFieldSet.parseFrom(Leaf(name="b", size=9).toByteArray())
    odd = Leaf.newBuilder().setName("a").setUnknownFields(unknown).build()
    table = to_table([odd, Leaf(name="c", size=1)], Leaf)
    assert table.to_pylist()[1] == {"name": "c", "size": 1, "marks": []}


def test_takes_dynamic_messages_buffers_and_untidy_bytes():
    leaf = Leaf(name="a", size=2)
    data = leaf.toByteArray()
    records = [dynamic(leaf), bytearray(data), memoryview(data), b"\x10\x01" + data]
    for message_type in Leaf, Leaf.getDescriptor(), type(dynamic(leaf)):
        assert to_table(records, message_type) == to_table([leaf] * 4, Leaf)


def test_fields_choose_columns_and_cut_recursion():
    tree = Tree(label="a", children=[Tree(label="b")], named={"k": Tree(seeds=1)})
    fields = ["children.label", "label", "named.seeds", "leaf.size", "leaf"]
    assert to_table([tree], Tree, fields=fields).to_pylist() == [
        {
            "children": [{"label": "b"}],
            "label": "a",
            "named": [("k", {"seeds": 1})],
            "leaf": None,
        }
    ]
    assert to_table([tree], Tree, fields=[]).shape == (1, 0)


@pytest.mark.parametrize(
    "records, cls, options, error, text",
    [
        ([], Tree, {}, ValueError, "^left: sample.Tree contains itself.*fields="),
        ([], Known, {}, ValueError, "google.protobuf.Struct contains itself"),
        ([], Tree, {"fields": ["children"]}, ValueError, "contains itself"),
        ([], Tree, {"fields": ["left.nope"]}, ValueError, "^left.nope: .* no field"),
        ([], Tree, {"fields": ["label.x"]}, ValueError, "is not a message"),
        ([], Tree, {"fields": ["left." * 9999 + "label"]}, ValueError, "too deeply"),
        ([], Tree, {"fields": "label"}, TypeError, "a list of names"),
        ([], Leaf, {"time_unit": "h"}, ValueError, "time_unit must be"),
        ([], Leaf(), {}, TypeError, "a message class"),
        ([Leaf(), Tree()], Leaf, {}, TypeError, r"^records\[1\]: expected a sample"),
        ([Leaf.newBuilder()], Leaf, {}, TypeError, "or its bytes"),
        ([None], Leaf, {}, TypeError, "or its bytes"),
        ([b"", b"\x0a"], Leaf, {}, InvalidProtocolBufferException, r"^records\[1\]: "),
        ([b""], Part, {}, InvalidProtocolBufferException, "missing required"),
    ],
)
def test_errors_name_the_cause(records, cls, options, error, text):
    with pytest.raises(error, match=text):
        to_table(records, cls, **options)


def test_much_input_comes_in_chunks():
    leaves = [Leaf(name=letter * 3_000_000) for letter in "abcdefg"]
    assert check(leaves, Leaf)["name"].num_chunks == 3
    with pytest.raises(TypeError, match=r"records\[7\]"):
        to_table([*leaves, None], Leaf)


@pytest.mark.slow
def test_offsets_do_not_overflow(tmp_path):
    name = "A" * 1000
    schema = (
        f'syntax = "proto3"; enum E {{ {name} = 0; }} message L {{ repeated E e = 1; }}'
    )
    write_schemas(tmp_path, {"long.proto": schema})
    cls = classes(import_package(generate(tmp_path, tmp_path / "long_names")))["L"]
    with pytest.raises(ValueError, match="^e: too large for Arrow's 32-bit offsets"):
        to_table([cls.newBuilder().addAllEValue([0] * 2_200_000).build()], cls)


def test_a_big_endian_machine_gets_no_swapped_numbers(monkeypatch):
    monkeypatch.setattr("sys.byteorder", "big")
    with pytest.raises(NotImplementedError, match="little-endian"):
        to_table([Leaf(size=1)], Leaf)
