"""Checked, not run. Exactly the lines that are marked must be refused."""

import asyncio
import copy
from typing import assert_type

from sample.modern_fpb import Color, Leaf

from frozenpb import DynamicMessage, diff

leaf = Leaf()
dynamic = DynamicMessage.getDefaultInstance(Leaf.getDescriptor())

assert_type(copy.replace(leaf, name="b"), Leaf)
assert_type(leaf.__replace__(name="b"), Leaf)
assert_type(copy.replace(dynamic, name="b"), DynamicMessage)
assert_type(dynamic.__replace__(name="b"), DynamicMessage)
assert_type(diff(leaf, dynamic)[0].path, str)
assert_type(Color.RED.name(), str)


async def read(reader: asyncio.StreamReader) -> None:
    async for each in Leaf.aiterDelimitedFrom(reader):
        assert_type(each, Leaf)


leaf.__replace__("b")  # wrong
diff(leaf, leaf.toBuilder())  # wrong
Leaf.aiterDelimitedFrom(open("leaves", "rb"))  # wrong
