"""Public schemas and data, against Google's runtime."""

import gzip
import math
import re
import struct
from functools import cache

import pytest
from google.protobuf import json_format, text_format, unknown_fields
from google.protobuf.empty_pb2 import Empty
from populating import check_round_trips
from support import (
    ROOT,
    SHARED,
    check_statically,
    classes,
    generate,
    google_class,
    google_pool,
    import_package,
    needs_shared,
    outer_classes,
    rebuilt,
)

from frozenpb import ExtensionRegistry, JsonFormat, Message, TextFormat, TypeRegistry

pytestmark = needs_shared

SETS = sorted(path.name for path in SHARED.glob("corpus/*"))
ROW = re.compile(r"^\| `(.+?)` \| [\d,]+ \| `(.+?)` \| (\w+) \|", re.MULTILINE)
FILES = [
    (name, *row)
    for name in SETS
    for row in ROW.findall((SHARED / "corpus" / name / "SOURCE.md").read_text())
]


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    return tmp_path_factory.mktemp("corpus")


@pytest.fixture(scope="module")
def load(output):
    @cache
    def load(name):
        root = SHARED / "corpus" / name / "schemas"
        modules = import_package(generate(root, output / f"corpus_{name}", "--grpc"))
        registry = ExtensionRegistry.newInstance()
        for outer in outer_classes(modules):
            outer.registerAllExtensions(registry)
        return classes(modules), registry, google_pool(root)

    return load


def assert_same_values(ours, google):
    """Read ours through its properties, which are the generated getters."""
    descriptor = ours.getDescriptorForType()
    keywords = dict(
        zip(descriptor.getFields(), ours.__new__.__kwdefaults__ or (), strict=True)
    )
    fields = {field.getNumber(): field for field in ours.getAllFields()}
    assert fields.keys() == {field.number for field, _ in google.ListFields()}
    for declared, expected in google.ListFields():
        field = fields[declared.number]
        value = (
            ours.getExtension(field.handle)
            if field.handle
            else getattr(ours, keywords[field])
        )
        if field.getJavaType().name == "ENUM" or field.isMapField():
            assert_same_numbers(ours.getField(field), expected)
        if field.isMapField():
            assert value.keys() == set(expected)
            pairs = [(value[key], expected[key]) for key in value]
        else:
            pairs = (
                zip(value, expected, strict=True)
                if field.isRepeated()
                else [(value, expected)]
            )
        for mine, theirs in pairs:
            if isinstance(mine, Message):
                assert_same_values(mine, theirs)
            elif hasattr(mine, "getNumber"):
                assert mine is (type(mine).forNumber(theirs) or mine.UNRECOGNIZED)
            else:
                assert mine == theirs or (math.isnan(mine) and math.isnan(theirs))
    unknown = {each.field_number for each in unknown_fields.UnknownFieldSet(google)}
    assert ours.getUnknownFields().asMap().keys() == unknown


def assert_same_numbers(reflected, expected):
    """An enum's constant hides a number that it lacks; reflection shows it."""
    if not isinstance(reflected, tuple):
        assert reflected.getNumber() == expected
    elif hasattr(reflected[0], "getNumber"):
        assert [each.getNumber() for each in reflected] == list(expected)
    elif isinstance(reflected[0].getValue(), int):
        assert {each.getKey(): each.getValue() for each in reflected} == dict(expected)


def records(data):
    while data:
        (size,) = struct.unpack_from("<Q", data)
        yield data[12 : 12 + size]
        data = data[16 + size :]


@pytest.mark.parametrize("name, file, type_name, form", FILES)
def test_data_reads_as_google_reads_it(load, name, file, type_name, form):
    declared, registry, pool = load(name)
    ours, theirs = declared[type_name], google_class(pool, type_name)
    data = (SHARED / "corpus" / name / "data" / file).read_bytes()
    types = TypeRegistry.newBuilder().add(ours.getDescriptor()).build()
    if form == "text":
        expected = text_format.Parse(data, theirs(), descriptor_pool=pool)
        pairs = [(TextFormat.parse(data, registry, ours), expected)]
    elif form == "JSON":
        pairs = [
            (JsonFormat.parser().parse(data, ours), json_format.Parse(data, theirs()))
        ]
    else:
        data = gzip.decompress(data) if form == "gzip" else data
        payloads = records(data) if form == "TFRecord" else [data]
        pairs = [(ours.parseFrom(p, registry), theirs.FromString(p)) for p in payloads]
    for message, expected in pairs:
        assert_same_values(message, expected)
        assert theirs.FromString(rebuilt(message).toByteArray()) == expected
        if (
            form != "binary" or name != "tensorflow"
        ):  # whose Any fields hold other types
            printed = JsonFormat.printer().usingTypeRegistry(types).print(message)
            assert json_format.Parse(printed, theirs()) == expected


def test_renaming_one_node_changes_nothing_else(load):
    saved_model = load("tensorflow")[0]["tensorflow.SavedModel"]
    data = (SHARED / "corpus/tensorflow/data/keras_lstm.saved_model.pb").read_bytes()
    builder = saved_model.parseFrom(data).toBuilder()
    graph = builder.getMetaGraphsBuilder(0).getGraphDefBuilder()
    node = graph.getLibraryBuilder().getFunctionBuilder(7).getNodeDefBuilder(2)
    old_name = node.getName()
    edited = node.setName("renamed") and builder.build()

    google = google_class(load("tensorflow")[2], "tensorflow.SavedModel")
    expected = google.FromString(data)
    expected.meta_graphs[0].graph_def.library.function[7].node_def[2].name = "renamed"
    assert google.FromString(edited.toByteArray()) == expected
    assert count_unknown(saved_model.parseFrom(edited.toByteArray())) == 150
    assert node.setName(old_name) and builder.build().toByteArray() == data


def count_unknown(message):
    data = message.getUnknownFields().toByteArray()
    total = len(unknown_fields.UnknownFieldSet(Empty.FromString(data)))
    for field, value in message.getAllFields().items():
        if field.getJavaType().name == "MESSAGE":
            total += sum(map(count_unknown, value if field.isRepeated() else [value]))
    return total


@pytest.mark.parametrize("name", SETS)
def test_every_type_round_trips(load, name):
    messages = [each for each in load(name)[0].values() if issubclass(each, Message)]
    assert messages
    for message_class in messages:
        check_round_trips(message_class, depth=1)


@pytest.mark.slow
@pytest.mark.parametrize("name", SETS)
def test_passes_every_checker(tmp_path, name):
    generate(SHARED / "corpus" / name / "schemas", tmp_path / "package", "--grpc")
    check_statically(tmp_path)


def test_our_schemas_agree_with_tensorflows(load):
    def shape(field):
        named = field.message or field.enum
        return field.name, field.type, field.repeated, named and named.full_name

    real = load("tensorflow")[0]
    for name, ours in classes(import_package(ROOT / "generated")).items():
        if issubclass(ours, Message):
            for field in ours.getDescriptor().getFields():
                twin = real[name].getDescriptor().findFieldByNumber(field.getNumber())
                assert shape(field) == shape(twin)
        else:
            assert all(real[name][each.name].value == each.value for each in ours)
