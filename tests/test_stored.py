"""Bytes, pickles and code that a release wrote must open in every later one.

Never rewrite a file in `stored/`. A new format adds files of its own.
"""

import io
import pickle
import runpy

from sample.classic_fpb import Classic, Host, Machine
from sample.modern_fpb import Color, Known, Leaf, Tree
from support import ROOT

from frozenpb import (
    Descriptors,
    DynamicMessage,
    TextFormat,
    Timestamps,
    UnknownFieldSet,
    wkt,
)

STORED = ROOT / "tests/stored"

TREES = [
    Tree(label="é", left=Tree(height=0.1), named={"k": Tree(seeds=-1)}, rings=[1, 300]),
    Tree(),
    Tree.parseFrom(b"\xf8\x07\x01"),
]


def format_1_objects():
    schema = 'name: "s.proto" message_type { name: "S" field { name: "n" number: 1 type: TYPE_INT32 } }'
    file = Descriptors.FileDescriptor.buildFrom(
        TextFormat.parse(schema, wkt.FileDescriptorProto)
    )
    return [
        *TREES,
        Known(when=Timestamps.fromSeconds(1)),
        Timestamps.fromMillis(1500),
        Machine.newBuilder().buildPartial(),
        Host.newBuilder().addExtension(Classic.leaves, Leaf(size=1)).build(),
        DynamicMessage.parseFrom(Leaf.getDescriptor(), b"\x10\x02"),
        DynamicMessage.parseFrom(file.getMessageTypes()[0], b"\x08\x03"),
        UnknownFieldSet.parseFrom(b"\x08\x04"),
        Color.INFRARED,
        Color.UNRECOGNIZED,
        Tree.FruitCase.LEAF,
        Classic.weight,
    ]


def test_format_1_pickles():
    *objects, builder = pickle.loads((STORED / "format1.pickle").read_bytes())
    assert objects == format_1_objects()
    assert builder.build() == TREES[0]


def test_format_1_bytes():
    stream = io.BytesIO((STORED / "format1.delimited").read_bytes())
    assert list(Tree.iterDelimitedFrom(stream)) == TREES


def test_format_1_code():
    crate = runpy.run_path(STORED / "format1_fpb.py")["Crate"]
    builder = crate.newBuilder().setLabel("a").setNumber(-1).putWeights("w", 0.5)
    builder.getInnerBuilder().setLabel("b")
    builder.addOthersBuilder().setLabel("c")
    built = builder.build()
    data = b"\n\x01a\x12\x03\n\x01b\x1a\x03\n\x01c\x22\x0c\n\x01w\x11\0\0\0\0\0\0\xe0?\x28\x01"
    assert built.toByteArray() == data
    parsed = crate.parseFrom(data)
    assert parsed == built and hash(parsed) == hash(built)
    merged = parsed.toBuilder().mergeFrom(built).build()
    assert [other.label for other in merged.others] == ["c", "c"]
    assert builder.clearLabel().findInitializationErrors() == ("label",)
