"""Every operation, at and beyond its depth, on a thread with the stack size given."""

import copy
import pickle
import sys
import threading

import pytest
from capped import nested
from sample.classic_fpb import Classic, Host, Machine, Part
from sample.modern_fpb import Leaf, Tree
from support import deterministic

from frozenpb import (
    CodedInputStream,
    DynamicMessage,
    JsonFormat,
    TextFormat,
    UnknownFieldSet,
    Values,
    detach,
    wkt,
)

CEILING = 250


def wrapped(depth, wrap, message):
    for _ in range(depth):
        message = wrap(message)
    return message


def refusals():
    deep, twin = nested(100_000), nested(100_000)
    assert deep == twin and copy.deepcopy(deep) is deep
    root, listed, mapped = (Tree.newBuilder() for _ in range(3))
    wrapped(5_000, Tree.Builder.getLeftBuilder, root)
    wrapped(5_000, Tree.Builder.addChildrenBuilder, listed)
    wrapped(5_000, lambda builder: builder.putNamedBuilderIfAbsent("k"), mapped)
    engine = Part(id=1)
    machine = wrapped(
        20_000, lambda m: Machine(engine=engine, trailer=m), Machine(engine=engine)
    )
    lacking = wrapped(
        20_000,
        lambda inner: Machine.newBuilder().setTrailer(inner).buildPartial(),
        Machine.getDefaultInstance(),
    )
    host = Host.newBuilder().addExtension(Classic.leaves, Leaf()).build()
    host = wrapped(20_000, lambda inner: Host(inner=inner), host)
    value = wrapped(
        20_000,
        lambda v: wkt.Value(list_value=wkt.ListValue(values=[v])),
        Values.ofNull(),
    )
    cycle = []
    cycle.append(cycle)
    for each in deep, machine, host:
        yield from (each.toByteArray, each.getSerializedSize, each.toString)
        for action in hash, repr, pickle.dumps, detach, deterministic:
            yield lambda action=action, each=each: action(each)
        yield lambda each=each: JsonFormat.printer().print(each)
        yield lambda each=each: JsonFormat.printer().toDict(each)
        yield lambda each=each: each.toBuilder().mergeFrom(each)
        yield lambda each=each: DynamicMessage.newBuilder(each)
    yield from (root.build, listed.build, mapped.build, root.getLeft, root.clone)
    yield from (lacking.isInitialized, lacking.toBuilder().build)
    yield from [
        lambda: pickle.dumps(nested(101)),
        lambda: Values.of(cycle),
        lambda: Values.toPython(value),
        lambda: JsonFormat.parser().parseDict(cycle, wkt.Value),
        lambda: JsonFormat.parser().parse("[" * 10**6, wkt.Value),
        lambda: TextFormat.parse("left {" * 10**5, Tree),
        lambda: Tree.parseFrom(b"\x7b" * 10**6),
        lambda: UnknownFieldSet.parseFrom(b"\x7b" * 10**6),
        lambda: CodedInputStream.newInstance(b"\x7b" * 10**6).skipMessage(),
    ]


def at_the_usual_limit():
    for data in nested(100).toByteArray(), b"\x7b" * 100 + b"\x7c" * 100:
        tree = Tree.parseFrom(data)
        assert str(tree) and repr(tree) and JsonFormat.printer().print(tree)
        edited = tree.toBuilder().setLabel("").build()
        assert edited == tree and hash(edited) == hash(tree)
    json = JsonFormat.printer().print(nested(100))
    assert JsonFormat.parser().parse(json, Tree) == nested(100)
    pair = [wrapped(100, lambda t: Tree(children=[t]), Tree(label=n)) for n in "ab"]
    assert Tree.parseFrom(pair[0].toByteArray()) != Tree.parseFrom(
        pair[1].toByteArray()
    )


def at_the_ceiling():
    def coded(data):
        given = CodedInputStream.newInstance(data)
        given.setRecursionLimit(CEILING)
        return given

    untidy = Tree.parseFrom(b"\xf8\x07\x01")
    for depth, wrap in [
        (CEILING, lambda tree: Tree(left=tree)),
        (CEILING, lambda tree: Tree(children=[tree])),
        (CEILING // 2, lambda tree: Tree(named={"k": tree})),
    ]:
        tree = wrapped(depth, wrap, untidy)
        data = tree.toByteArray()
        parsed = Tree.parseFrom(coded(data + b"\x0a\x00"))
        assert parsed == tree == detach(tree) and hash(parsed) == hash(tree)
        assert deterministic(parsed) == data
        merged = tree.toBuilder().mergeFrom(coded(data + b"\x0a\x00")).build()
        assert merged == tree.toBuilder().mergeFrom(tree).build()
    groups = b"\x7b" * CEILING + b"\x7c" * CEILING
    assert deterministic(Tree.parseFrom(coded(groups + b"\x0a\x00"))) == groups


def attempt():
    for action in refusals():
        with pytest.raises(ValueError, match="nest"):
            action()
    at_the_usual_limit()
    at_the_ceiling()
    print("done")


threading.stack_size(int(sys.argv[1]))
threading.Thread(target=attempt).start()
