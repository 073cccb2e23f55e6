"""The manual's code, and the examples."""

import re
import struct
import sys

import pytest
from support import ROOT, SHARED, needs_shared, python, run

from generated.tensorflow.core.framework.graph_fpb import GraphDef
from generated.tensorflow.core.framework.node_def_fpb import NodeDef
from generated.tensorflow.core.framework.summary_fpb import Summary
from generated.tensorflow.core.framework.tensor_fpb import TensorProto
from generated.tensorflow.core.framework.types_fpb import DataType
from generated.tensorflow.core.util.event_fpb import Event

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
CODE = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


def example(name, *arguments):
    return run(sys.executable, "-m", f"examples.{name}", *arguments, cwd=ROOT).stdout


@pytest.mark.parametrize(
    "page", sorted(p for p in PAGES if CODE.search(p.read_text())), ids=lambda p: p.name
)
def test_the_code_on_a_page_runs(page, tmp_path):
    code = "\n".join(CODE.findall(page.read_text()))
    assert "assert" in code
    python(code, cwd=tmp_path)


def test_links_lead_somewhere():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\(([\w./]+)[#)]", page.read_text())
    ]
    assert (
        links
        and [link for page, link in links if not (page.parent / link).exists()] == []
    )


def test_tour_and_run_step():
    assert "as a dict key: found" in example("tour")
    assert example("run_step") == "y = (3.0, 4.0)\n"


def test_summarise_events(tmp_path):
    raw = TensorProto(dtype=DataType.DT_FLOAT, tensor_content=struct.pack("<f", 0.375))
    losses = [
        Summary.Value(tag="loss", simple_value=0.5),
        Summary.Value(tag="loss", tensor=TensorProto(float_val=[0.25])),
        Summary.Value(tag="loss", tensor=raw),
    ]
    with (tmp_path / "log").open("wb") as file:
        for step, loss in enumerate(losses):
            data = Event(step=step, summary=Summary(value=[loss])).toByteArray()
            file.write(struct.pack("<Q4x", len(data)) + data + bytes(4))
    assert (
        example("summarise_events", tmp_path / "log")
        == "loss: 3 points, 0.25 to 0.5, 0.375 at step 2\n"
    )


def test_rename_node(tmp_path):
    def graph(name):
        return GraphDef(
            node=[
                NodeDef(name=name),
                NodeDef(name="b", input=[f"{name}:1", f"^{name}", "ab"]),
                NodeDef(name="ab"),
            ]
        )

    (tmp_path / "in").write_bytes(graph("a").toByteArray())
    assert (
        example("rename_node", tmp_path / "in", "a", "z", tmp_path / "out")
        == "Changed 2 of 3 nodes.\n"
    )
    assert (tmp_path / "out").read_bytes() == graph("z").toByteArray()


@needs_shared
def test_the_examples_on_real_files(tmp_path):
    data = SHARED / "corpus/tensorflow/data"
    assert " points, " in example("summarise_events", data / "scalars.tfevents")
    name = (
        GraphDef.parseFrom((data / "lstm.graphdef.pb").read_bytes())
        .getNode(0)
        .getName()
    )
    example("rename_node", data / "lstm.graphdef.pb", name, "z", tmp_path / "z")
    example("rename_node", tmp_path / "z", "z", name, tmp_path / "back")
    assert GraphDef.parseFrom((tmp_path / "back").read_bytes()) == GraphDef.parseFrom(
        (data / "lstm.graphdef.pb").read_bytes()
    )
