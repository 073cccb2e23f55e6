"""Generated code is as black would leave it, whatever the lengths of its names."""

import importlib

import black
import pytest
from support import SCHEMAS, generate, write_schemas

from frozenpb import TypeRegistry


@pytest.mark.parametrize("extra", [11, 29, 47, 70])
def test_black_changes_nothing(tmp_path, extra):
    schema = (SCHEMAS / "modern.proto").read_text()
    for name in "Leaf", "Color", "label", "named", "fruit", "children", "Mirror":
        schema = schema.replace(name, name + "x" * extra)
    root = write_schemas(tmp_path / "in", {"m.proto": schema})
    for path in generate(root, tmp_path / "out", "--grpc").glob("m_*.py"):
        text = path.read_text()
        assert black.format_str(text, mode=black.Mode()) == text


def test_a_star_import_brings_the_schemas_names_alone():
    names = {}
    exec("from frozenpb.wkt import *; from sample.modern_fpb import *", names)
    assert names["Any"].getDescriptor().getName() == "Any"
    assert {"Timestamp", "Leaf", "LeafOrBuilder", "Color", "Modern"} <= names.keys()
    assert not {"Self", "final", "any_fpb"} & names.keys()


def test_a_long_chain_of_imports_links(tmp_path, monkeypatch):
    files = {"m0.proto": 'syntax = "proto3"; message M0 { int32 n = 1; }'}
    for n in range(1, 150):
        files[f"m{n}.proto"] = (
            f'syntax = "proto3"; import "m{n - 1}.proto"; message M{n} {{ M{n - 1} m = 1; }}'
        )
    out = generate(write_schemas(tmp_path / "in", files), tmp_path / "long_chain")
    monkeypatch.syspath_prepend(out.parent)
    last = importlib.import_module("long_chain.m149_fpb").M149
    assert last.parseFrom(b"\x0a\x00").hasM()
    assert TypeRegistry.newBuilder().add(last.getDescriptor()).build().find("M0")
