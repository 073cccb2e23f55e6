"""Uses TensorFlow's schemas, generated into ./app/vendor/tf, on the graphs named."""

import sys
from importlib import import_module
from pathlib import Path

import frozenpb

assert "site-packages" in frozenpb.__file__
sys.path.append("")
Event = import_module("app.vendor.tf.tensorflow.core.util.event_fpb").Event
GraphDef = import_module("app.vendor.tf.tensorflow.core.framework.graph_fpb").GraphDef

for name in sys.argv[1:]:
    graph = GraphDef.parseFrom(Path(name).read_bytes())
    builder = graph.toBuilder()
    builder.getNodeBuilder(0).setName("renamed")
    edited = GraphDef.parseFrom(builder.build().toByteArray())
    assert edited.getNode(0).getName() == "renamed" != graph.getNode(0).getName()
    assert edited.getNodeList()[1:] == graph.getNodeList()[1:]

assert not {"jinja2", "black"} & set(sys.modules)
print(Event.parseFrom(b"\x10\x07"), end="")
