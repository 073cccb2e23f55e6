"""What the stored pickles hold. A release's own runtime wrote each from these."""

from sample.classic_fpb import Classic, Host, Legacy, Machine, Part
from sample.modern_fpb import Color, Known, Leaf, Maps, Modern, Tree

from frozenpb import (
    Descriptors,
    DynamicMessage,
    ExtensionRegistry,
    TextFormat,
    Timestamps,
    TypeRegistry,
    UninitializedMessageException,
    UnknownFieldSet,
    wkt,
)

TREES = [
    Tree(label="é", left=Tree(height=0.1), named={"k": Tree(seeds=-1)}, rings=[1, 300]),
    Tree(),
    Tree.parseFrom(b"\xf8\x07\x01"),
]


def values():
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


def rarer_values():
    mixed = Host.newBuilder().setExtension(Classic.part, Part(id=1))
    mixed = mixed.setInner(Host.parseFrom(b"\x62\x01\xff")).build()
    legacy = Legacy.parseFrom(bytes.fromhex("0a01ff 1805 2201 00 2a0408011009"))
    maps = Maps.parseFrom(bytes.fromhex("1a020802 1a020802 12020801"))
    leaves = Maps.getDescriptor().findFieldByName("leaves")
    return [
        legacy.toBuilder().setHost(mixed).build(),
        legacy.text,
        maps,
        maps.getField(leaves),
        leaves,
        Descriptors.FieldDescriptor.Type.SINT32,
        Modern.getDescriptor().getServices()[0].getMethods()[0],
        Color.getDescriptor().findValueByNumberCreatingIfUnknown(77),
        UnknownFieldSet.parseFrom(b"\x08\x04\x0b\x0c").getField(1),
    ]


def tools():
    registry = ExtensionRegistry.of(Classic.weight)
    Host.parseFrom(b"", registry)
    return [
        registry,
        TypeRegistry.newBuilder().add(Leaf.getDescriptor()).build(),
        Leaf.parser(),
        TextFormat.ParseException(1, 2, "wrong"),
        UninitializedMessageException(["id"]),
    ]
