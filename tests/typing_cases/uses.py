"""Checked by test_typing.py: each line marked `# wrong`, and no other, is an error."""

import io
from collections.abc import Iterator, Mapping
from typing import assert_never, assert_type

import grpc
import numpy
from sample.classic_fpb import Bag, Classic, Host, Part, Size
from sample.modern_fpb import (
    Color,
    Leaf,
    Lists,
    Maps,
    Modern,
    Plain,
    Tree,
    TreeOrBuilder,
)
from sample.modern_fpb_grpc import GardenGrpc, GardenImplBase

import frozenpb
from frozenpb import JsonFormat, TextFormat, Timestamps, wkt

tree = Tree.parseFrom(b"")
assert_type(tree.left.children[0].named, Mapping[str, Tree])
assert_type(tree.toBuilder().setLabel("a").clone().mergeFrom(tree).build(), Tree)
assert_type(tree.toBuilder().getLeftBuilder().addChildrenBuilder(), Tree.Builder)
assert_type(tree.toBuilder().getChildrenBuilderList()[0].buildPartial(), Tree)
assert_type(tree.toBuilder().getDefaultInstanceForType(), Tree)
assert_type(tree.newBuilderForType(), Tree.Builder)
assert_type(tree.getLeftOrBuilder(), TreeOrBuilder)
assert_type(tree.getNamedOrDefault("k", None), Tree | None)
assert_type(tree.getRingsBuffer()[0], int)
assert_type(Tree.parser().parseDelimitedFrom(io.BytesIO()), Tree | None)
assert_type(Modern.Tree.newBuilder(), Tree.Builder)
assert_type(Color.forNumber(Color.RED_VALUE), Color | None)
assert_type(Color.RED.name(), str)
assert_type(Host().getExtension(Classic.weight), int)
assert_type(Host.newBuilder().getExtension(Classic.leaves), tuple[Leaf, ...])
assert_type(wkt.Any.pack(tree).unpack(Leaf), Leaf)
assert_type(TextFormat.parse("", Leaf), Leaf)
assert_type(JsonFormat.parser().parse("{}", Leaf), Leaf)
assert_type(Timestamps.now(), wkt.Timestamp)
assert_type(GardenGrpc.newBlockingStub(grpc.insecure_channel("")).grow(Leaf()), Leaf)
name: str = Color.RED.name
anything: frozenpb.Message = tree
any_builder: frozenpb.Message.Builder = tree.toBuilder()
aliased: Modern.Tree.Builder = tree.toBuilder()
Plain(a_int32=numpy.int64(1), a_float=numpy.float32(1), a_bool=numpy.True_, a_double=1)
Lists(a_float=numpy.zeros(3), a_string=(each for each in "ab"), a_bytes=[bytearray()])
Lists.newBuilder().addAllAString(["a"]).addAllAString({"a"}).addAllAString(("a",))
frozenpb.CodedOutputStream.newInstance(io.BytesIO()).writeInt32(1, 2)


def fruit(of: Tree) -> int:
    match of.fruit_case:
        case Tree.FruitCase.LEAF | Tree.FruitCase.GRAFT | Tree.FruitCase.SEEDS:
            return 1
        case Tree.FruitCase.FRUIT_NOT_SET:
            return 0
        case other:
            assert_never(other)


def forgets_a_case(of: Tree) -> None:
    match of.getFruitCase():
        case Tree.FruitCase.LEAF | Tree.FruitCase.GRAFT | Tree.FruitCase.SEEDS:
            pass
        case other:
            assert_never(other)  # wrong


def matches(of: object) -> None:
    match of:
        case Tree(label=label, leaf=Leaf(marks=[first, *_])):
            assert_type(label, str)
            assert_type(first, int)


class Garden(GardenImplBase):
    def split(self, request: Leaf, context: grpc.ServicerContext) -> Iterator[Leaf]:
        yield request


Leaf.newBuilder().setSize("1")  # wrong
Leaf(size=1.5)  # wrong
Plain.newBuilder().setAColor(Size.SMALL)  # wrong
Plain(a_color=4)  # wrong
Tree.newBuilder().setLeft(Leaf())  # wrong
Tree.newBuilder().addRings("1")  # wrong
Tree(children=[Leaf()])  # wrong
Leaf(nmae="a")  # wrong
Leaf.newBuilder().setNmae("a")  # wrong
tree.hasLetf()  # wrong
Leaf.newBuilder().setName(None)  # wrong
Leaf(name=None)  # wrong
Lists.newBuilder().addAllAString("abc")  # wrong
Lists(a_string="abc")  # wrong
Plain(a_bytes="abc")  # wrong
Plain(a_bool=1)  # wrong
tree.label = "b"  # wrong
tree.setLabel("b")  # wrong
tree.getRingsList().append(1)  # wrong
Maps().getTextsMap()["k"] = "v"  # wrong
Bag().getExtension(Classic.weight)  # wrong
Host.newBuilder().setExtension(Classic.weight, "1")  # wrong
Host.newBuilder().addExtension(Classic.leaves, Part(id=1))  # wrong
tree.getOldLabel()  # wrong
print(tree.old_label)  # wrong
Maps().getTexts()  # wrong
