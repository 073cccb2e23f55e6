"""Jobs that must take no more memory than they need."""

import io
import sys

from capped import MEBIBYTE, nested, peak, resident
from sample.modern_fpb import Leaf, Tree

from frozenpb import COMPILED, Descriptors, DynamicMessage, ExtensionRegistry, detach
from frozenpb.wkt import DescriptorProto, FieldDescriptorProto, FileDescriptorProto

MANY = 10**6 if COMPILED else 10**5


class Records(io.RawIOBase):
    left, record = MANY, b"\x02\x10\x07"

    def readable(self):
        return True

    def readinto(self, buffer):
        count = min(self.left, len(buffer) // 3)
        self.left -= count
        buffer[: 3 * count] = self.record * count
        return 3 * count


def streaming():
    builder = Leaf.parseFrom(b"\x10\x01").toBuilder()
    before = resident()
    leaves = Leaf.iterDelimitedFrom(io.BufferedReader(Records()))
    assert sum(leaf.size for leaf in leaves) == 7 * MANY
    for number in range(200_000):
        builder.setName(f"{number:1000}").build()
    assert resident() - before < 5 * MEBIBYTE


def detaching():
    data = Tree(payload=bytes(20 * MEBIBYTE), leaf=Leaf(size=1)).toByteArray()
    before = resident()
    kept = [detach(Tree.parseFrom(bytearray(data)).leaf) for _ in range(20)]
    assert resident() - before < 100 * MEBIBYTE and set(kept) == {Leaf(size=1)}


def editing():
    data = Tree(left=Tree(children=[Tree(label="a")] * 500_000)).toByteArray()
    wide, before = Tree.parseFrom(data), peak()
    assert len(wide.toBuilder().setLabel("b").build().toByteArray()) > 2_500_000
    assert peak() - before < 30 * MEBIBYTE


def sizing():
    tree, before = Tree(payload=b"x" * 10**7), peak()
    for _ in range(90):
        tree = nested(1, tree)
        assert tree.getSerializedSize() > 10**7
    assert len(tree.toByteArray()) == tree.getSerializedSize()
    assert peak() - before < 30 * MEBIBYTE


def field(name, number, **rest):
    return FieldDescriptorProto(name=name, number=number, **rest)


def link(**declarations):
    proto = FileDescriptorProto(name="f.proto", **declarations)
    return Descriptors.FileDescriptor.buildFrom(proto)


def many_extensions():
    repeated = FieldDescriptorProto.Label.LABEL_REPEATED
    host = DescriptorProto(
        name="Host",
        field=[field("hosts", 1, type_name="Host", label=repeated)],
        extension_range=[DescriptorProto.ExtensionRange(start=10, end=10_000)],
    )
    kind = FieldDescriptorProto.Type.TYPE_INT32
    extensions = [
        field(f"e{n}", n, extendee="Host", type=kind) for n in range(10, 5000)
    ]
    file = link(message_type=[host], extension=extensions)
    (host,), registry = file.getMessageTypes(), ExtensionRegistry.of(
        *file.getExtensions()
    )
    before = peak()
    message = DynamicMessage.parseFrom(host, b"\x0a\x02\x50\x07" * 100_000, registry)
    last = message.getField(host.getFields()[0])[-1]
    assert last.getField(file.getExtensions()[0]) == 7
    assert peak() - before < 50 * MEBIBYTE


def many_types():
    """Each type holds the next, and the last holds the first."""
    count = 2000
    types = [
        DescriptorProto(
            name=f"T{n}", field=[field("next", 1, type_name=f"T{(n + 1) % count}")]
        )
        for n in range(count)
    ]
    file, before = link(message_type=types), peak()
    kept = {
        DynamicMessage.parseFrom(each, b"\x0a\x00") for each in file.getMessageTypes()
    }
    assert len(kept) == count and peak() - before < 50 * MEBIBYTE


globals()[sys.argv[1]]()
print("done")
