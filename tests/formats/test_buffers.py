"""Reading and writing a part of a large buffer."""

import mmap
import tracemalloc

import pytest
from sample.modern_fpb import Leaf

from frozenpb import CodedInputStream, CodedOutputStream

SIZE = 1 << 22


@pytest.mark.parametrize(
    "make",
    [
        bytearray,
        lambda size: memoryview(bytearray(size)),
        lambda size: mmap.mmap(-1, size),
    ],
    ids=["bytearray", "memoryview", "mmap"],
)
def test_only_the_part_is_touched(make):
    buffer, leaf = make(SIZE), Leaf(size=7)
    leaf.writeTo(CodedOutputStream.newInstance(buffer, 4, 2))
    assert bytes(buffer[:8]) == bytes(4) + leaf.toByteArray() + bytes(2)
    tracemalloc.start()
    try:
        assert Leaf.parser().parseFrom(buffer, 4, 2) == leaf
        assert CodedInputStream.newInstance(buffer, 5, 1).readInt32() == 7
        assert tracemalloc.get_traced_memory()[1] < SIZE // 2
    finally:
        tracemalloc.stop()
