"""The options, errors and messages of the `frozenpb` command."""

import os
import pty
import re
import subprocess
import sys

import pytest
from generating import HEAD, frozenpb, tree, write_shop
from support import (
    ROOT,
    generate,
    python,
    run,
    write_schemas,
)

from frozenpb import COMPILED


def test_named_files_bring_their_imports(tmp_path, capsys):
    shop = write_shop(tmp_path)
    out = generate(shop, tmp_path / "out", str(shop / "shop/order.proto"))
    assert (
        capsys.readouterr().out
        == f"3 schemas -> {out}: wrote 6 files, 0 unchanged, 0 removed\n"
    )
    assert {name for name, text in tree(out).items() if not text} == {
        "__init__.py",
        "base/__init__.py",
        "shop/__init__.py",
    }


def test_extern_absolute_imports_and_no_init_files(tmp_path):
    shop = write_shop(tmp_path)
    generate(shop, tmp_path / "lib/common", "base/money.proto")
    options = (
        "--extern",
        "base=lib.common",
        "--opt",
        "imports=absolute,init_files=false",
    )
    assert list(tree(generate(shop, tmp_path / "app", *options))) == [
        "shop/order_fpb.py"
    ]
    code = "from shop.order_fpb import Order; print(type(Order().total).__module__)"
    assert python(code, tmp_path, tmp_path / "app") == "lib.common.base.money_fpb\n"


@pytest.mark.parametrize(
    "change, arguments, problem",
    [
        ({"shop/order.proto": HEAD + "message {"}, [], "order.proto:2:9"),
        (
            {"base/money-.proto": HEAD, "base/money_.proto": HEAD},
            [],
            "money-.proto and base/money_.proto",
        ),
        (
            {"base/money_fpb/x.proto": HEAD},
            [],
            "would hide the module of base/money.proto",
        ),
        ({}, ["gone.proto"], "gone.proto: no such file"),
        ({}, [__file__], "not under any -I folder"),
        ({}, ["-I", "gone"], "gone: no such folder"),
        ({}, ["--deps", "gone"], "--deps gone: no such folder"),
        ({}, ["--runtime", "embed"], "frozenpb-runtime"),
        ({}, ["--opt", "grpc,runtime=embed"], "frozenpb-runtime"),
        ({}, ["-o", __file__], "not a folder"),
        ({}, ["--imports", "sideways"], "must be relative or absolute"),
        ({}, ["--extern", "base"], "PROTO_PATH_PREFIX=PYTHON_PACKAGE"),
    ],
)
def test_a_mistake_is_reported_and_changes_nothing(
    tmp_path, capfd, change, arguments, problem
):
    shop = write_shop(tmp_path)
    before = tree(generate(shop, tmp_path / "out"))
    assert frozenpb(write_schemas(shop, change), tmp_path / "out", *arguments) == 2
    assert problem in capfd.readouterr().err and tree(tmp_path / "out") == before


def test_files_as_people_save_them(tmp_path):
    schema = HEAD + "// One.\n//   Two.\nmessage Größe {}\n".replace("Größe", "Size")
    clean = write_schemas(tmp_path / "a", {"größe coding=x.proto": schema})
    saved = write_schemas(
        tmp_path / "b",
        {"größe coding=x.proto": "\ufeff" + schema.replace("\n", "\r\n")},
    )
    assert tree(generate(clean, tmp_path / "one")) == tree(
        generate(saved, tmp_path / "two")
    )
    assert (
        python(
            "from two.größe_coding_x_fpb import Size; print(Size.__doc__.split())",
            tmp_path,
        )
        == "['One.', 'Two.']\n"
    )


def test_progress_shows_only_on_a_terminal(tmp_path):
    shop = write_shop(tmp_path)
    program = ROOT / "tests/programs/impatient_command.py"
    command = [sys.executable, program, "generate", "-I", shop, "-o", tmp_path / "out"]
    assert run(*command).stderr == ""
    reader, terminal = pty.openpty()
    subprocess.run(command, stderr=terminal, check=True)
    assert b"3/3 shop/order.proto" in os.read(reader, 4096)


def test_help_and_version():
    assert re.match(
        r"frozenpb \d+\.\d+\.\d+ \(protobuf", run("frozenpb", "--version").stdout
    )
    assert "--extern PREFIX=PACKAGE" in run("frozenpb", "generate", "--help").stdout
    assert (
        "protoc --frozenpb_out"
        in run("protoc-gen-frozenpb", "--help", check=False).stderr
    )


def test_the_version_says_how_the_codec_runs():
    codec = "compiled" if COMPILED else "interpreted"
    assert run("frozenpb", "--version").stdout.endswith(f", {codec} codec\n")
