"""Two versions of one schema and its `_pb2` module share a process."""

import modern_pb2
import pytest
from older.modern_fpb import Leaf as Older
from sample.modern_fpb import Leaf, Tree

from frozenpb import from_pb2, to_pb2

theirs = to_pb2(Leaf(name="a", size=2), modern_pb2.Leaf)
assert from_pb2(theirs, Leaf) == Leaf(name="a", size=2) != from_pb2(theirs, Older)
assert (theirs.size, from_pb2(theirs, Older).name) == (2, b"a")
for wrong in lambda: from_pb2(theirs, Tree), lambda: to_pb2(Tree(), modern_pb2.Leaf):
    with pytest.raises(TypeError, match="sample.Tree and sample.Leaf"):
        wrong()
with pytest.raises(
    TypeError, match="sample.modern_fpb.Leaf, got older.modern_fpb.Leaf.*extern="
):
    Tree(leaf=Older())
print("done")
