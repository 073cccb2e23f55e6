"""The plugin under protoc and buf."""

import json
import re

import pytest
from generating import HEAD, SHOP, tree, write_shop
from support import (
    DEBIAN_PROTOC,
    PACKAGES,
    ROOT,
    SCHEMAS,
    generate,
    needs_old_protoc,
    python,
    run,
    run_program,
    write_schemas,
)


@pytest.mark.parametrize(
    "protoc", ["protoc", pytest.param(DEBIAN_PROTOC, marks=needs_old_protoc)]
)
@pytest.mark.parametrize("seed", ["1", "2"])
def test_any_protoc_gives_the_same_bytes(tmp_path, protoc, seed):
    flags = f"-I{SCHEMAS}", f"--frozenpb_out={tmp_path}", "--frozenpb_opt=grpc"
    run(protoc, *flags, "modern.proto", "classic.proto", env={"PYTHONHASHSEED": seed})
    assert tree(tmp_path) == tree(PACKAGES / "sample")


@pytest.mark.parametrize("strategy", ["directory", "all"])
def test_buf(tmp_path, strategy):
    shop = write_shop(tmp_path)
    plugin = {
        "local": "protoc-gen-frozenpb",
        "out": "buf",
        "strategy": strategy,
        "opt": ["grpc"],
    }
    template = json.dumps({"version": "v2", "plugins": [plugin]})
    done = run("buf", "generate", "--template", template, "-o", tmp_path, cwd=shop)
    assert done.stderr == ""
    assert tree(tmp_path / "buf") == tree(generate(shop, tmp_path / "own", "--grpc"))


def test_the_documented_buf_template_brings_imports(tmp_path):
    workspace = {"version": "v2", "modules": [{"path": "protos"}, {"path": "vendor"}]}
    page = (ROOT / "docs/options.md").read_text()
    files = {
        "buf.yaml": json.dumps(workspace),
        "buf.gen.yaml": re.search(r"```yaml\n(version: v2.*?)```", page, re.DOTALL)[1],
        "vendor/google/type/money.proto": HEAD
        + "package google.type; message Money { int64 units = 2; }",
        "protos/shop/order.proto": HEAD
        + 'import "google/type/money.proto"; import "google/protobuf/duration.proto"; message Order { google.type.Money total = 1; google.protobuf.Duration wait = 2; }',
        "protos/bank/loan.proto": HEAD
        + 'import "google/type/money.proto"; message Loan { google.type.Money sum = 1; }',
    }
    write_schemas(tmp_path, files)
    assert run("buf", "generate", "protos", cwd=tmp_path).stderr == ""
    code = "from generated.shop.order_fpb import Order; print(Order().total.units)"
    assert python(code, cwd=tmp_path) == "0\n"
    own = generate(tmp_path / "protos", tmp_path / "own", f"--deps={tmp_path}/vendor")
    assert tree(tmp_path / "generated") == tree(own)


def test_the_plugin_reports_a_bad_option(tmp_path):
    done = run(
        "protoc",
        f"-I{SCHEMAS}",
        f"--frozenpb_out=nope:{tmp_path}",
        "modern.proto",
        check=False,
    )
    assert done.returncode == 1 and done.stderr.startswith(
        "--frozenpb_out: unknown option 'nope'"
    )


def test_the_plugin_names_what_replaces_embedding(tmp_path):
    flags = f"-I{SCHEMAS}", f"--frozenpb_out=runtime=embed:{tmp_path}"
    done = run("protoc", *flags, "modern.proto", check=False)
    assert done.returncode == 1 and "frozenpb-runtime" in done.stderr


def test_a_file_imported_for_options_needs_no_module(tmp_path):
    root = write_schemas(tmp_path / "in", SHOP)
    (tmp_path / "app").mkdir()
    run(
        "protoc",
        f"-I{root}",
        f"--frozenpb_out={tmp_path / 'app'}",
        "shop/order.proto",
        "base/money.proto",
    )
    generate(root, tmp_path / "elsewhere", "base/marks.proto")
    run_program("options_from_elsewhere", folders=[tmp_path])
