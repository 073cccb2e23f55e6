"""Hostile sizes and depths, threads, and memory. Each runs in a capped process."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from populating import populated
from sample.modern_fpb import Leaf, Plain, Tree
from support import python, rebuilt

from frozenpb import InvalidProtocolBufferException, JsonFormat, TextFormat

PRELUDE = """
import copy, io, pickle, resource, sys, threading, pytest, frozenpb
from frozenpb import *
from sample.modern_fpb import *
from sample.classic_fpb import *
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
def resident():
    with open("/proc/self/statm") as statm:
        return int(statm.read().split()[1]) * resource.getpagesize()
def nested(depth):
    tree = Tree()
    for _ in range(depth):
        tree = Tree(left=tree)
    return tree
"""

needs_linux = pytest.mark.skipif(
    sys.platform != "linux", reason="caps memory through /proc"
)


def capped(code):
    assert python(PRELUDE + code + "\nprint('done')") == "done\n"


def nested(depth):
    tree = Tree()
    for _ in range(depth):
        tree = Tree(left=tree)
    return tree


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
@pytest.mark.parametrize("stack", [0, 128 * 1024])
def test_great_depth_is_refused_without_a_crash(stack):
    capped(f"""
def attempt():
    deep, twin = nested(100_000), nested(100_000)
    assert deep == twin and copy.deepcopy(deep) is deep
    builder = root = Tree.newBuilder()
    for level in range(5_000):
        builder = builder.getLeftBuilder() if level < 2_500 else builder.addChildrenBuilder()
    listed = Tree.newBuilder()
    builder = listed
    for _ in range(5_000):
        builder = builder.addChildrenBuilder()
    machine = Machine(engine=Part(id=1))
    for _ in range(20_000):
        machine = Machine(engine=Part(id=1), trailer=machine)
    cycle = []
    cycle.append(cycle)
    for action in [
        deep.toByteArray, deep.toString, lambda: hash(deep), lambda: repr(deep),
        lambda: pickle.dumps(deep), lambda: pickle.dumps(nested(101)), root.build, listed.build,
        lambda: JsonFormat.printer().print(deep), lambda: deep.toBuilder().mergeFrom(twin),
        machine.toByteArray, lambda: Values.of(cycle),
        lambda: JsonFormat.parser().parseDict(cycle, frozenpb.wkt.Value),
        lambda: JsonFormat.parser().parse("[" * 10**6, frozenpb.wkt.Value),
        lambda: TextFormat.parse("left {{" * 10**5, Tree),
        lambda: Tree.parseFrom(b"\\x7b" * 10**6),
        lambda: CodedInputStream.newInstance(b"\\x7b" * 10**6).skipMessage(),
    ]:
        with pytest.raises(ValueError, match="nest|corrupt"):
            action()
    for data in nested(100).toByteArray(), b"\\x7b" * 100 + b"\\x7c" * 100:
        tree = Tree.parseFrom(data)
        assert str(tree) and repr(tree) and JsonFormat.printer().print(tree)
        assert tree.toBuilder().build() == tree and hash(tree.toBuilder().build()) == hash(tree)
    assert JsonFormat.parser().parse(JsonFormat.printer().print(nested(100)), Tree) == nested(100)
    pair = Tree(label="a"), Tree(label="b")
    for _ in range(100):
        pair = [Tree(children=[tree]) for tree in pair]
    assert Tree.parseFrom(pair[0].toByteArray()) != Tree.parseFrom(pair[1].toByteArray())
    passed.append(True)

passed = []
threading.stack_size({stack})
thread = threading.Thread(target=attempt)
thread.start()
thread.join()
assert passed
""")


@needs_linux
def test_two_gibibytes_are_refused_before_they_are_allocated():
    capped("""
for prefix in b"\\xff\\xff\\xff\\xff\\x07", b"\\xff" * 9 + b"\\x01":
    with pytest.raises(InvalidProtocolBufferException):
        Leaf.parseDelimitedFrom(io.BufferedReader(io.BytesIO(prefix + b"short")))
    with pytest.raises(InvalidProtocolBufferException):
        CodedInputStream.newInstance(io.BufferedReader(io.BytesIO(prefix))).readBytes()
child = Tree(payload=bytes(2**27))
for count in 17, 1000:
    with pytest.raises(ValueError, match="limit of 2 GiB"):
        Tree(children=[child] * count).toByteArray()
""")


def test_the_size_limit_holds_on_every_way_out(monkeypatch):
    parsed = Plain.parseFrom(Plain(a_bytes=bytes(60)).toByteArray())
    for name in "gencode.ROOMY", "wire.encoding.ROOMY", "wire.encoding.MAX_SIZE":
        monkeypatch.setattr(f"frozenpb.{name}", 100)
    for message in [
        Plain(a_bytes=bytes(60), a_string="a" * 60),
        Tree(payload=bytes(60), label="a" * 60),
        parsed.toBuilder().setAString("a" * 60).build(),
        parsed.toBuilder().setALeaf(Leaf(name="a" * 60)).build(),
    ]:
        for _ in range(2):
            with pytest.raises(ValueError, match="limit of 2 GiB"):
                message.toByteArray()


@needs_linux
def test_writing_many_numbers_keeps_few_and_stays_right():
    capped("""
from google.protobuf.wrappers_pb2 import Int64Value
before = resident()
for n in range(20_000):
    plain = Plain(a_int32=n, a_int64=n, a_uint32=n, a_uint64=n, a_sint32=n, a_sint64=-n)
    assert Plain.parseFrom(plain.toByteArray()) == plain
assert resident() - before < 12 * 2**20
for n in [sign * 2**bits + step for bits in range(63) for sign in (1, -1) for step in (-1, 0)]:
    assert frozenpb.wkt.Int64Value(value=n).toByteArray() == Int64Value(value=n).SerializeToString()
""")


@needs_linux
def test_memory_stays_flat():
    capped("""
class Records(io.RawIOBase):
    left, record = 10**6, b"\\x02\\x10\\x07"
    def readable(self):
        return True
    def readinto(self, buffer):
        count = min(self.left, len(buffer) // 3)
        self.left -= count
        buffer[: 3 * count] = self.record * count
        return 3 * count

builder = Leaf.parseFrom(b"\\x10\\x01").toBuilder()
before = resident()
assert sum(leaf.size for leaf in Leaf.iterDelimitedFrom(io.BufferedReader(Records()))) == 7 * 10**6
for number in range(200_000):
    builder.setName(f"{number:1000}").build()
assert resident() - before < 5 * 2**20

data = Tree(payload=bytes(20 * 2**20), leaf=Leaf(size=1)).toByteArray()
before = resident()
kept = [frozenpb.detach(Tree.parseFrom(data).leaf) for _ in range(20)]
assert resident() - before < 100 * 2**20 and set(kept) == {Leaf(size=1)}
""")


@needs_linux
def test_writing_an_edit_does_not_copy_the_parsed_tree():
    capped("""
wide = Tree.parseFrom(Tree(left=Tree(children=[Tree(label="a")] * 500_000)).toByteArray())
peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
before = peak()
assert len(wide.toBuilder().setLabel("b").build().toByteArray()) > 2_500_000
assert peak() - before < 30 * 2**20
""")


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
    code = """
import sys, threading
from concurrent.futures import ThreadPoolExecutor
from sample.classic_fpb import *
sys.setswitchinterval(1e-6)
barrier = threading.Barrier(8)
def first_use(_):
    barrier.wait()
    return Legacy.getDescriptor(), Legacy.getDefaultInstance(), Legacy.parseFrom(b"\\x18\\x05")
print(len(set(ThreadPoolExecutor(8).map(first_use, range(8)))))
"""
    assert python(code) == "1\n"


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
