"""Using messages loads nothing of Google's, of the generator's, or of the formats'."""

import pickle
import sys

from sample.modern_fpb import Leaf

leaf = pickle.loads(pickle.dumps(Leaf.parseFrom(Leaf(name="a").toByteArray())))
assert {leaf: 1}[leaf.toBuilder().build()]
assert not {"google", "jinja2", "black", "grpc", "frozenpb.formats"} & set(sys.modules)
assert str(leaf) and Leaf.getDescriptor().toProto().name == "Leaf"
assert "google" not in sys.modules
print("done")
