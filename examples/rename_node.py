"""Renames a node of a GraphDef, and rewires the nodes that read it."""

import argparse
import re
from pathlib import Path

from generated.tensorflow.core.framework.graph_fpb import GraphDef


def renamed(graph: GraphDef, old: str, new: str) -> GraphDef:
    names = {node.name for node in graph.node}
    if old not in names or new in names:
        raise SystemExit(f"The graph must have a node {old!r} and none named {new!r}.")
    reference = re.compile(rf"(\^?){re.escape(old)}(:\d+)?")
    builder = graph.toBuilder()
    for index, node in enumerate(graph.node):
        if node.name == old:
            builder.getNodeBuilder(index).setName(new)
        for position, source in enumerate(node.input):
            if match := reference.fullmatch(source):
                rewired = match[1] + new + (match[2] or "")
                builder.getNodeBuilder(index).setInput(position, rewired)
    return builder.build()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("old")
    parser.add_argument("new")
    parser.add_argument("target", type=Path)
    arguments = parser.parse_args()
    graph = GraphDef.parseFrom(arguments.source.read_bytes())
    edited = renamed(graph, arguments.old, arguments.new)
    arguments.target.write_bytes(edited.toByteArray())
    changed = sum(a is not b for a, b in zip(graph.node, edited.node, strict=True))
    print(f"Changed {changed} of {graph.getNodeCount()} nodes.")


if __name__ == "__main__":
    main()
