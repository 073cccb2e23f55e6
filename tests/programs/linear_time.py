"""Loops that, if each turn took time in proportion to the whole, would pass the CPU cap."""

import sys

import capped  # noqa: F401
from sample.classic_fpb import Classic, Floor, Host, Legacy, Size
from sample.modern_fpb import Color, Leaf, Lists, Maps, Tree

from frozenpb import COMPILED, FieldMaskUtil, UnknownFieldSet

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


def removing_from_the_end():
    builder = Tree.parseFrom(Tree(children=[Tree()] * COUNT).toByteArray()).toBuilder()
    for index in reversed(range(COUNT)):
        builder.removeChildren(index)
    assert builder.build() == Tree()


def editing_beside_unknown_fields():
    unknown, stray = b"\xf8\x07\x01", b"\x2a\x04\x08\x01\x10\x07"  # Floor has no 7
    known = Legacy(size=Size.SMALL, floors={2: Floor.ATTIC}).toByteArray()
    newer, builder = Legacy.parseFrom(known + unknown + stray), Legacy.newBuilder()
    host = Host.parseFrom(unknown * COUNT).toBuilder()
    for _ in range(COUNT // 4):
        builder.mergeFrom(newer)
        host.addExtension(Classic.tags, "a")
    assert builder.build().toByteArray() == known + (unknown + stray) * (COUNT // 4)
    assert host.getExtensionCount(Classic.tags) == COUNT // 4


def masking():
    long = FieldMaskUtil.fromString("a." * 2 * COUNT + "a")
    assert FieldMaskUtil.intersection(long, FieldMaskUtil.fromString("a.a,b")) == long
    builder, rings = Tree.newBuilder(), FieldMaskUtil.fromString("rings")
    builder.addAllRings(range(COUNT))
    for _ in range(COUNT // 20):
        FieldMaskUtil.merge(rings, Tree(rings=[1]), builder)
    assert builder.getRingsCount() == COUNT + COUNT // 20


globals()[sys.argv[1]]()
print("done")
