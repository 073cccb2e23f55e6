"""What real Java was recorded doing: its members, and its answers for 288 inputs."""

import json
import re
import sys
from functools import reduce

import pytest
from members import arities
from support import (
    ROOT,
    SHARED,
    classes,
    deterministic,
    generate,
    import_package,
    needs_java,
    needs_shared,
    outer_classes,
    rebuilt,
    run,
)

from frozenpb import (
    DynamicMessage,
    ExtensionRegistry,
    InvalidProtocolBufferException,
    JsonFormat,
    TextFormat,
    TypeRegistry,
)
from protoc_gen_frozenpb.modules import default_module

pytestmark = needs_shared

JAVA_COMPILES = (
    "accessor-clash-count-list",
    "keyword-fields",
    "proto2-groups-extensions",
)
KITCHEN = SHARED / "java/kitchen"
GOLDEN = (
    (KITCHEN / "golden.jsonl").read_bytes().splitlines() if KITCHEN.exists() else []
)
LINES = {line["name"]: line for line in map(json.loads, GOLDEN)}

ARRIVED = "unknown fields stay in the order in which they arrived"
SUITE = "the conformance suite forbids Java's answer"

# Lines that Java accepts and we refuse.
REFUSED = {"varint/six-byte-tag": SUITE, "varint/tag-beyond-32-bits": SUITE}
# Lines whose values differ from Java's.
OTHER_VALUE = {
    "varint/tenth-byte-zero": "a Java quirk",
    "varint/tenth-byte-zero-then-more": "a Java quirk",
    "oneof/interrupted-message": "a Java quirk",
}
# Lines whose bytes differ from Java's only until they are rebuilt.
OTHER_BYTES_AS_PARSED = {
    "unknown/descending-numbers": ARRIVED,
    "unknown/one-number-many-types": ARRIVED,
    "unknown/nested-groups": ARRIVED,
    "extension/unregistered/all": ARRIVED,
    "extension/unregistered/repeated-singular": ARRIVED,
}
OTHER_TEXT = {
    **{
        name: SUITE + ": a number is printed"
        for name in LINES
        if "open/unknown" in name
    },
}
NO_JSON = {"struct/value-nan": SUITE}


@pytest.fixture(scope="module")
def kitchen(tmp_path_factory):
    return import_package(generate(KITCHEN, tmp_path_factory.mktemp("k") / "kitchen"))


@pytest.fixture(scope="module")
def setting(kitchen):
    extensions = ExtensionRegistry.newInstance()
    outer = kitchen["kitchen2_fpb"].Kitchen2
    outer.registerAllExtensions(extensions)
    types = (
        TypeRegistry.newBuilder().add(outer.getDescriptor().getMessageTypes()).build()
    )
    return classes(kitchen), extensions, types


def same_but_for_digits(ours, java):
    """Allow Java 17 more digits than it needs, if they name the same float."""
    number = r"(-?\d+\.\d+E-?\d+)"
    pairs = zip(re.split(number, ours), re.split(number, java), strict=True)
    return all(
        a == b
        or (
            re.fullmatch(number, a)
            and len(a) < len(b)
            and float(a) == pytest.approx(float(b), rel=1e-7)
        )
        for a, b in pairs
    )


@pytest.mark.parametrize("dynamic", [False, True], ids=["generated", "dynamic"])
@pytest.mark.parametrize("name", LINES)
def test_golden(setting, name, dynamic):
    declared, extensions, types = setting
    line = LINES[name]
    default = declared[line["type"]].getDefaultInstance()
    if dynamic:
        default = DynamicMessage.getDefaultInstance(default.getDescriptorForType())
    parser = default.getParserForType()
    arguments = bytes.fromhex(line["input"]), (
        extensions if line.get("registry") else None
    )
    if "error" in line or name in REFUSED:
        with pytest.raises(InvalidProtocolBufferException) as refusal:
            parser.parseFrom(*arguments)
        if "partial" in line:
            assert str(refusal.value) == line["message"]
            assert not refusal.value.getUnfinishedMessage().isInitialized()
            assert str(parser.parsePartialFrom(*arguments)) == line["partial"]["text"]
        return
    parsed = parser.parseFrom(*arguments)
    copy = rebuilt(parsed)
    assert parsed == copy and hash(parsed) == hash(copy)
    if name in OTHER_VALUE:
        assert copy.toByteArray().hex() != line["bytes"]
        return
    assert (parsed.toByteArray().hex() != line["bytes"]) == (
        name in OTHER_BYTES_AS_PARSED
    )
    assert copy.toByteArray().hex() == line["bytes"]
    assert copy.getSerializedSize() == line["size"]
    for message in parsed, copy:
        assert deterministic(message).hex() == line["deterministic"]
        assert same_but_for_digits(str(message), line["text"]) != (name in OTHER_TEXT)
        check_json(message, line, types, extensions)
    if not re.search(
        r"^ *\d", line["text"], re.MULTILINE
    ):  # Java reads no unknown field
        builder = default.newBuilderForType()
        TextFormat.merge(line["text"], extensions, builder)
        assert builder.build() == parsed


def check_json(message, line, types, extensions):
    printer = JsonFormat.printer().usingTypeRegistry(types)
    if line["json"] is None or line["name"] in NO_JSON:
        with pytest.raises(InvalidProtocolBufferException):
            printer.print(message)
        return
    printed = printer.print(message)
    # The conformance suite wants an extension's full name, where Java gives a short one.
    short = re.sub(
        r'"\[kitchen\.(?:Cellar\.)?(\w+)\]"',
        lambda match: '"' + re.sub("_(.)", lambda m: m[1].upper(), match[1]) + '"',
        printed,
    )
    assert same_but_for_digits(short, line["json"])
    parser = (
        JsonFormat.parser().usingTypeRegistry(types).usingExtensionRegistry(extensions)
    )
    assert printer.print(parser.parse(line["json"], type(message))) == printed


def lacking(subject, members):
    missing = []
    for table, holder in ("methods", subject), ("static", type(subject)):
        for name, wanted in members.get(table, {}).items():
            method = getattr(
                subject if isinstance(subject, type) else holder, name, None
            )
            if method is None or not set(wanted) <= arities(method):
                missing.append(f"{subject!r}.{name}{wanted}")
    for name, number in members.get("constants", {}).items():
        if getattr(subject, name, None) != number:
            missing.append(f"{subject!r}.{name}")
    for name in [*members.get("extensions", ()), *members.get("fields", ())]:
        if not hasattr(subject, name):
            missing.append(f"{subject!r}.{name}")
    return missing


@pytest.mark.parametrize(
    "schemas, surface",
    [
        ("corpus/tensorflow/schemas", "java/tensorflow_surface.json"),
        ("java/kitchen", "java/kitchen/surface.json"),
    ],
)
def test_surface(tmp_path, schemas, surface):
    name = "surface_" + schemas.split("/")[1]
    modules = import_package(generate(SHARED / schemas, tmp_path / name))
    check_surface(modules, json.loads((SHARED / surface).read_text()))


@needs_java
@pytest.mark.parametrize(
    "root",
    [
        ROOT / "tests/awkward/overloads",
        *(SHARED / "awkward" / name for name in JAVA_COMPILES),
    ],
    ids=lambda root: root.name,
)
def test_awkward_names_are_javas_wherever_java_compiles(tmp_path, root):
    schemas = [path.relative_to(root) for path in root.rglob("*.proto")]
    java = run(sys.executable, SHARED / "java/surface.py", "-I", root, *schemas).stdout
    out = tmp_path / f"as_in_java_{root.name.replace('-', '_')}"
    check_surface(import_package(generate(root, out)), json.loads(java))


def check_surface(modules, java):

    def find(file, path):
        return reduce(getattr, path, modules[".".join(default_module(file).parts)])

    missing = []
    for file, entry in java["files"].items():
        missing += lacking(find(file, [entry["outer_class"]]), entry)
    for entry in java["messages"].values():
        file, path = entry["file"], entry["path"]
        message_class = find(file, path)
        missing += lacking(message_class.getDefaultInstance(), entry["message"])
        missing += lacking(message_class.newBuilder(), entry["builder"])
        or_builder = find(file, [*path[:-1], path[-1] + "OrBuilder"])
        assert set(entry["or_builder"]) <= set(vars(or_builder))
        assert issubclass(message_class.Builder, or_builder)
        for case, values in entry["cases"].items():
            members = getattr(message_class, case)
            assert {each.name(): each.getNumber() for each in members} == values
        if not java["files"][file]["multiple_files"]:
            assert (
                find(file, [java["files"][file]["outer_class"], *path]) is message_class
            )
    for entry in java["enums"].values():
        enum_class = find(entry["file"], entry["path"])
        missing += lacking(enum_class.values()[0], entry)
        assert [each.name() for each in enum_class.values()] == entry["order"]
        assert {n: enum_class[n].value for n in entry["values"]} == entry["values"]
    assert len(outer_classes(modules)) == len(java["files"])
    assert missing == []
