"""Lets go of deep messages, under an allocator that notices stray writes."""

from sample.classic_fpb import Classic, Host
from sample.modern_fpb import Tree


def located(tree):
    """Parse it, and leave each level with a list that is not yet decoded."""
    root = level = Tree.parseFrom(tree.toByteArray())
    while level.hasLeft():
        level = level.getLeft()
    return root


# Python puts off what lies 50 objects deep, so try each kind of part at each depth.
for depth in range(1, 100):
    tree, host = Tree(), Host()
    for _ in range(depth):
        builder = Tree.newBuilder().setLeft(tree).addChildren(Tree()).addRings(1)
        tree = builder.putNamed("k", Tree()).build()
        host = Host.newBuilder().setInner(host).setExtension(Classic.weight, 1).build()
    for padding in range(4):
        held = [located(tree), tree.toBuilder().build(), host]
        for _ in range(padding):
            held = [held]
        del held
print("done")
