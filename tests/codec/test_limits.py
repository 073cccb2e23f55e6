"""Hostile sizes and depths, threads, and memory."""

import gc
import itertools
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from google.protobuf import wrappers_pb2
from populating import populated
from sample.modern_fpb import Tree
from support import SMALL_STACK, rebuilt, run_program

from frozenpb import (
    CodedInputStream,
    Descriptors,
    DynamicMessage,
    InvalidProtocolBufferException,
    JsonFormat,
    TextFormat,
    wkt,
)

needs_linux = pytest.mark.skipif(
    sys.platform != "linux", reason="caps memory through /proc"
)


def nested(depth):
    tree = Tree()
    for _ in range(depth):
        tree = Tree(left=tree)
    return tree


@pytest.mark.parametrize(
    "use",
    [
        DynamicMessage.getDefaultInstance,
        lambda declared: str(DynamicMessage.parseFrom(declared, b"\x12\x00")),
        lambda declared: JsonFormat.printer().print(
            DynamicMessage.newBuilder(declared)
        ),
    ],
    ids=["default", "parsed", "builder"],
)
def test_a_schema_that_was_loaded_at_run_time_is_freed(use):
    file = Tree.getDescriptor().getFile()
    loaded = Descriptors.FileDescriptor.buildFrom(
        file.toProto(), file.getDependencies()
    )
    declared = weakref.ref(loaded.findMessageTypeByName("Tree"))
    DynamicMessage.getDefaultInstance(declared())
    use(declared())
    del loaded
    gc.collect()
    assert declared() is None


def test_a_loaded_schema_is_freed_after_its_own_options_were_read():
    declared = """name: "own.proto" dependency: "google/protobuf/descriptor.proto"
        message_type { name: "Note" } extension { name: "note" number: 5000
        type_name: ".Note" extendee: ".google.protobuf.FileOptions" }"""
    proto = TextFormat.parse(declared, wkt.FileDescriptorProto).toBuilder()
    proto.getOptionsBuilder().mergeFrom(b"\xc2\xb8\x02\x00")
    imports = [wkt.FileOptions.getDescriptor().getFile()]
    file = weakref.ref(
        kept := Descriptors.FileDescriptor.buildFrom(proto.build(), imports)
    )
    assert kept.getOptions().hasField(kept.findExtensionByName("note"))
    del kept
    gc.collect()
    assert file() is None


def test_freeing_a_deep_message_overwrites_nothing():
    run_program("deep_release", PYTHONMALLOC="debug")


def test_a_message_lets_go_of_its_class():
    def references():
        Tree.newBuilder().setLeft(Tree()).build()
        return sys.getrefcount(Tree), sys.getrefcount(Tree.Builder)

    gc.collect()
    assert references() == references()


@pytest.mark.parametrize(
    "method",
    "pushLimit popLimit readRawBytes skipRawBytes skipField checkLastTagWas".split(),
)
def test_a_coded_stream_refuses_a_number_beyond_64_bits(method):
    with pytest.raises(ValueError, match="out of range for int64"):
        getattr(CodedInputStream.newInstance(b"ab"), method)(2**70)


def test_every_format_takes_100_levels_and_no_more():
    def forms(depth):
        yield lambda: Tree.parseFrom(nested(depth).toByteArray())
        yield lambda: TextFormat.parse("left {" * depth + "}" * depth, Tree)
        yield lambda: JsonFormat.parser().parse(
            '{"left":' * depth + "{}" + "}" * depth, Tree
        )

    for parse in forms(100):
        assert parse() == nested(100)
    assert (
        str(nested(100)).count("left")
        == JsonFormat.printer().print(nested(100)).count("left")
        == 100
    )
    for parse in forms(101):
        with pytest.raises(
            (InvalidProtocolBufferException, TextFormat.ParseException),
            match="100 deep",
        ):
            parse()


def test_as_in_java_150_levels_can_be_merged_and_written():
    merged = nested(150).toBuilder().mergeFrom(nested(150)).build()
    assert merged.toByteArray() == nested(150).toByteArray() and hash(merged) == hash(
        nested(150)
    )


@needs_linux
@pytest.mark.parametrize("stack", [0, SMALL_STACK])
def test_great_depth_is_refused_without_a_crash(stack):
    run_program("great_depth", stack)


@needs_linux
def test_two_gibibytes_are_refused_before_they_are_allocated():
    run_program("two_gibibytes")


def test_numbers_of_every_width_are_written_as_google_writes_them():
    for bits, sign, step in itertools.product(range(63), (1, -1), (-1, 0)):
        number = sign * 2**bits + step
        expected = wrappers_pb2.Int64Value(value=number).SerializeToString()
        assert wkt.Int64Value(value=number).toByteArray() == expected


@needs_linux
@pytest.mark.parametrize(
    "job", "streaming detaching editing sizing many_extensions many_types".split()
)
def test_memory_stays_flat(job):
    run_program("flat_memory", job)


@needs_linux
@pytest.mark.parametrize(
    "job",
    [
        "splitting_a_batch",
        "merging_unknown_fields",
        "merging_into_a_child",
        "indexing",
        "adding_and_reading",
        "removing_from_the_end",
        "editing_beside_unknown_fields",
        "masking",
    ],
)
def test_a_loop_is_not_quadratic(job):
    run_program("linear_time", job)


def test_threads_sharing_a_message_get_one_answer():
    original = populated(Tree, 3)
    barrier = threading.Barrier(6)
    views = [
        rebuilt,
        hash,
        str,
        Tree.toByteArray,
        Tree.getAllFields,
        lambda tree: tree.toBuilder().build(),
    ]

    def look(view, shared):
        barrier.wait()
        return view(shared)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(6) as pool:
            for _ in range(20):
                shared = [Tree.parseFrom(original.toByteArray())] * 6
                assert list(pool.map(look, views, shared)) == [
                    view(original) for view in views
                ]
                assert (
                    list(
                        pool.map(
                            look,
                            [rebuilt] * 6,
                            [Tree.parseFrom(original.toByteArray())] * 6,
                        )
                    )
                    == [original] * 6
                )
    finally:
        sys.setswitchinterval(interval)


def test_threads_may_race_to_first_use():
    run_program("first_use")


def test_a_merge_that_is_too_deep_changes_nothing():
    deep = nested(2000)
    builder = deep.toBuilder().setLabel("keep")
    for attempt in lambda: builder.mergeFrom(
        Tree(label="new", left=deep)
    ), lambda: builder.mergeLeft(deep):
        with pytest.raises(ValueError, match="too deeply to merge"):
            attempt()
    assert builder.getLabel() == "keep" and builder.getLeft() is deep.left


def test_a_merge_that_is_too_deep_leaves_live_builders_alone():
    deep = nested(2000)
    builder = Tree(graft=deep, rings=[1]).toBuilder()
    left = builder.getLeftBuilder().setLabel("keep")
    with pytest.raises(ValueError, match="too deeply to merge"):
        builder.mergeFrom(Tree(left=Tree(label="new"), graft=deep, rings=[2]))
    assert builder.getLeftBuilder() is left and left.getLabel() == "keep"
    assert builder.getRingsList() == (1,) and builder.getGraft() is deep


def test_equality_does_not_follow_every_path_through_shared_children():
    def doubled(label):
        tree = Tree(label=label)
        for _ in range(200):
            tree = Tree(left=tree, graft=tree)
        return tree

    assert doubled("a") == doubled("a") != doubled("b")
