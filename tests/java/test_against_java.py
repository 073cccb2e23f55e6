"""Real protobuf-java reads what we write, and we read what it writes."""

import base64
import os
import re
import subprocess

import pytest
from fuzz.against_upb import read_by_upb
from fuzz.targets import REGISTRY
from hypothesis import given
from hypothesis import strategies as st
from irregular import Writer
from sample.classic_fpb import Classic, Host, Legacy, Machine
from sample.modern_fpb import Choice, Lists, Maps, Plain, Present, Tree
from strategies import messages
from support import (
    DEBIAN_PROTOC,
    JAVA_JARS,
    ROOT,
    ROUNDS,
    SCHEMAS,
    deterministic,
    needs_java,
    run,
)

from frozenpb import (
    Durations,
    FieldMaskUtil,
    InvalidProtocolBufferException,
    JsonFormat,
    TextFormat,
    Timestamps,
)

pytestmark = needs_java

TYPES = st.sampled_from([Plain, Present, Lists, Choice, Maps, Tree, Legacy, Machine])
PATHS = "label left left.label left.left left.rings rings named leaf leaf.size seeds graft.label"
MASKS = st.lists(st.sampled_from(PATHS.split()), max_size=4).map(",".join)


@pytest.fixture(scope="module")
def java(tmp_path_factory):
    out = tmp_path_factory.mktemp("java")
    path = os.pathsep.join(map(str, [*JAVA_JARS, out]))
    run(DEBIAN_PROTOC, f"-I{SCHEMAS}", f"--java_out={out}", *SCHEMAS.glob("*.proto"))
    run(
        "javac",
        "-nowarn",
        "-cp",
        path,
        "-d",
        out,
        ROOT / "tests/java/Oracle.java",
        *out.rglob("*.java"),
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["java", "-cp", path, "Oracle"], **pipes) as process:

        def ask(*arguments):
            encoded = [
                each if isinstance(each, bytes) else str(each).encode()
                for each in arguments
            ]
            process.stdin.write(b"\t".join(map(base64.b64encode, encoded)) + b"\n")
            process.stdin.flush()
            line = process.stdout.readline()
            assert line, "Java failed"
            return base64.b64decode(line)

        yield ask


def java_name(cls):
    return f"sample.{'Classic' if 'classic' in cls.__module__ else 'Modern'}${cls.__name__}"


def without_fractions(text):
    """Java 17 prints more digits than it needs; parsing back checks those."""
    return re.sub(r"\d+\.\d+(E-?\d+)?", "#", text)


@given(TYPES.flatmap(messages))
def test_bytes_text_and_json(java, message):
    cls, data = type(message), message.toByteArray()
    name = java_name(cls)
    # Java 3.21 drops -0.0 from a field without presence whenever it merges.
    if "-0.0" not in str(message):
        assert cls.parseFrom(java("fromText", name, str(message))) == message
        assert (
            cls.parseFrom(java("fromJson", name, JsonFormat.printer().print(message)))
            == message
        )
    assert java("bytes", name, data) == data
    text = java("text", name, data).decode()
    assert without_fractions(text) == without_fractions(str(message))
    assert TextFormat.parse(text, cls) == message
    json = java("json", name, data).decode()
    assert without_fractions(json) == without_fractions(
        JsonFormat.printer().print(message)
    )
    assert JsonFormat.parser().parse(json, cls) == message
    printer = (
        JsonFormat.printer().includingDefaultValueFields().preservingProtoFieldNames()
    )
    printer = (
        printer.printingEnumsAsInts().sortingMapKeys().omittingInsignificantWhitespace()
    )
    json = java("jsonWithOptions", name, data).decode()
    assert without_fractions(json) == without_fractions(printer.print(message))


def outcome(message_class, data):
    try:
        return b"+" + deterministic(message_class.parseFrom(data, REGISTRY))
    except InvalidProtocolBufferException:
        return b""


def upb_agrees(message_class, data, javas):
    theirs = read_by_upb(message_class, data)
    if theirs is None or not theirs.IsInitialized() or not javas:
        return (theirs is None or not theirs.IsInitialized()) == (not javas)
    return theirs == read_by_upb(message_class, javas[1:])


@pytest.mark.parametrize(
    "cls",
    [Plain, Present, Lists, Choice, Maps, Tree, Legacy, Machine, Host],
    ids=lambda cls: cls.__name__,
)
def test_irregular_and_damaged_bytes(java, cls):
    """Each peer has quirks of its own. Where they agree, our bytes are Java's."""
    writer, agreed = Writer(4, Classic.getDescriptor().getExtensions()), 0
    for _ in range(ROUNDS):
        valid = writer.message(cls.getDescriptor())
        for data in valid, writer.damaged(valid):
            ours, javas = outcome(cls, data), java(
                "deterministic", java_name(cls), data
            )
            assert ours == javas or not upb_agrees(cls, data, javas), data.hex()
            agreed += ours == javas
    assert agreed > 0.95 * 2 * ROUNDS


@given(st.sampled_from(["union", "subtract", "intersection"]), MASKS, MASKS)
def test_mask_algebra(java, verb, first, second):
    ours = getattr(FieldMaskUtil, verb)(*map(FieldMaskUtil.fromString, (first, second)))
    assert ours.toByteArray() == java(verb, first, second)


@given(messages(Tree), messages(Tree), MASKS, st.sets(st.sampled_from("mrp")))
def test_masked_merge(java, target, source, mask, flags):
    options = FieldMaskUtil.MergeOptions().setReplaceMessageFields("m" in flags)
    options.setReplaceRepeatedFields("r" in flags).setReplacePrimitiveFields(
        "p" in flags
    )
    target, source = (
        TextFormat.parse(str(t).replace("-0.0\n", "1\n"), Tree)
        for t in (target, source)
    )
    builder = target.toBuilder()
    FieldMaskUtil.merge(FieldMaskUtil.fromString(mask), source, builder, options)

    def in_java(paths):
        arguments = target.toByteArray(), source.toByteArray(), paths, "".join(flags)
        return Tree.parseFrom(java("mergeMasked", java_name(Tree), *arguments))

    # Java sets `seeds` to its default even if neither message has that member.
    seedless = in_java(mask.replace("seeds", ""))
    has_seeds = source.hasSeeds() or seedless.hasSeeds()
    assert builder.build() == (in_java(mask) if has_seeds else seedless)


@given(st.integers(-(6 * 10**16), 2 * 10**17), st.integers(-(10**13), 10**13))
def test_time_arithmetic(java, micros, nanos):
    step = Durations.fromNanos(nanos)
    arguments = micros, Durations.toString(step)
    moment = Timestamps.add(Timestamps.fromMicros(micros), step)
    assert Timestamps.parse(java("timestamp", *arguments).decode()) == moment
    assert java("timestamp", *arguments).decode() == Timestamps.toString(moment)
    length = Durations.add(Durations.fromMicros(micros), step)
    assert java("duration", *arguments).decode() == Durations.toString(length)
