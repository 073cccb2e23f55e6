"""Loops that, if each turn took time in proportion to the whole, would pass the CPU cap."""

import sys

import capped  # noqa: F401
from sample.classic_fpb import Classic, Host
from sample.modern_fpb import Color, Leaf, Lists, Maps, Tree

from frozenpb import COMPILED, UnknownFieldSet

COUNT = 400_000 if COMPILED else 40_000


def splitting_a_batch():
    big = Tree.parseFrom(
        Tree(label="b", children=[Tree(seeds=1)] * COUNT).toByteArray()
    )
    expected = Tree(label="b", children=[Tree(seeds=1)]).toByteArray()
    for child in big.children:
        one = big.toBuilder().clearChildren().addChildren(child).build()
        assert one.toByteArray() == expected


def merging_unknown_fields():
    builder, data = Leaf.newBuilder(), b"\xfa\x07\x40" + bytes(64)
    message, fields = Leaf.parseFrom(data), UnknownFieldSet.parseFrom(data)
    for _ in range(COUNT // 2):
        builder.mergeFrom(message).mergeFrom(data).mergeUnknownFields(fields)
    assert builder.build().toByteArray() == data * (3 * (COUNT // 2))


def merging_into_a_child():
    builder, data = Tree.newBuilder(), Tree(left=Tree(children=[Tree()])).toByteArray()
    for _ in range(COUNT):
        builder.mergeFrom(data)
    assert builder.build().left.getChildrenCount() == COUNT


def indexing():
    maps = Maps(blobs=dict.fromkeys(range(COUNT), b""))
    blobs = Maps.getDescriptor().findFieldByName("blobs")
    lists = Lists.parseFrom(Lists(a_color=[Color.RED] * COUNT).toByteArray())
    for index in range(COUNT):
        assert maps.getRepeatedField(blobs, index).getKey() == index
        assert lists.a_color[index] is lists.getAColor(index) is Color.RED
        assert (
            lists.getAColorValueList()[index] == 4 and lists.getAColorCount() == COUNT
        )


def adding_and_reading():
    tree, host = Tree.newBuilder(), Host.newBuilder()
    for index in range(COUNT):
        assert tree.addRings(index).getRings(index) == index
        assert len(tree.putNamed(str(index), Tree()).named) == index + 1
        host.addExtension(Classic.tags, "a")
    assert host.build().getExtensionCount(Classic.tags) == COUNT


globals()[sys.argv[1]]()
print("done")
