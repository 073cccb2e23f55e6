"""Too much is refused before it is allocated."""

import io

import pytest
from capped import nested
from sample.modern_fpb import Leaf, Lists, Maps, Tree

from frozenpb import CodedInputStream, InvalidProtocolBufferException

for prefix in b"\xff\xff\xff\xff\x07", b"\xff" * 9 + b"\x01":
    with pytest.raises(InvalidProtocolBufferException):
        Leaf.parseDelimitedFrom(io.BufferedReader(io.BytesIO(prefix + b"short")))
    with pytest.raises(InvalidProtocolBufferException):
        CodedInputStream.newInstance(io.BufferedReader(io.BytesIO(prefix))).readBytes()

blob = bytes(2**27)
child = Tree(payload=blob)
parsed = Tree.parseFrom(Tree(children=[child]).toByteArray())
merged = parsed.toBuilder()
for _ in range(16):
    merged.mergeFrom(parsed)
for message in [
    Tree(children=[child] * 17),
    nested(3, Tree(children=[child] * 1000)),
    Lists(a_bytes=[blob] * 16),
    Maps(blobs=dict.fromkeys(range(16), blob)),
    merged.build(),
]:
    for way_out in message.toByteArray, message.getSerializedSize, message.toByteArray:
        with pytest.raises(ValueError, match="limit of 2 GiB"):
            way_out()
print("done")
