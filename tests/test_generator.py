"""The plugin under protoc and buf, and the `frozenpb` command."""

import json
import os
import pty
import re
import subprocess
import sys

import pytest
from support import (
    DEBIAN_PROTOC,
    PACKAGES,
    ROOT,
    SCHEMAS,
    check_statically,
    generate,
    needs_old_protoc,
    python,
    run,
    write_schemas,
)

from frozenpb.gencode import FORMAT
from protoc_gen_frozenpb import cli
from protoc_gen_frozenpb.well_known import well_known_files

HEAD = 'syntax = "proto3";\n'
SHOP = {
    "base/money.proto": HEAD + "package base; message Money { int64 cents = 1; }",
    "base/marks.proto": HEAD
    + 'import "google/protobuf/descriptor.proto"; extend google.protobuf.FieldOptions { string unit = 5000; }',
    "shop/order.proto": HEAD
    + 'import "base/money.proto"; import "base/marks.proto"; import "google/protobuf/duration.proto"; message Order { base.Money total = 1 [(unit) = "EUR"]; google.protobuf.Duration wait = 2; } service Till { rpc Pay(Order) returns (base.Money); }',
}


@pytest.fixture
def shop(tmp_path):
    return write_schemas(tmp_path / "my schémas=1", SHOP)


def tree(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.py")
    }


def frozenpb(root, out, *arguments):
    return cli.main(["generate", "-I", str(root), "-o", str(out), *arguments])


def test_generated_is_up_to_date():
    assert frozenpb(ROOT / "protos", ROOT / "generated", "--grpc", "--check") == 0


def test_the_shipped_types_are_up_to_date():
    def code(text):  # the descriptors differ from one release of protoc to the next
        return text.partition("    descriptor=")[0]

    for name, text in well_known_files([]).items():
        if not re.search("descriptor|features|plugin|api|__init__", name):
            assert code((ROOT / "runtime" / name).read_text()) == code(text)


@pytest.mark.parametrize(
    "protoc", ["protoc", pytest.param(DEBIAN_PROTOC, marks=needs_old_protoc)]
)
@pytest.mark.parametrize("seed", ["1", "2"])
def test_any_protoc_gives_the_same_bytes(tmp_path, protoc, seed):
    flags = f"-I{SCHEMAS}", f"--frozenpb_out={tmp_path}", "--frozenpb_opt=grpc"
    run(protoc, *flags, "modern.proto", "classic.proto", env={"PYTHONHASHSEED": seed})
    assert tree(tmp_path) == tree(PACKAGES / "sample")


@pytest.mark.parametrize("strategy", ["directory", "all"])
def test_buf(shop, tmp_path, strategy):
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
    code = """
from app.shop.order_fpb import Order
from elsewhere.base.marks_fpb import Marks
print(Order.getDescriptor().getFields()[0].getOptions().getExtension(Marks.unit))
print(*(each.getName() for each in Order.getDescriptor().getFile().getDependencies()))
"""
    assert (
        python(code, tmp_path)
        == "EUR\nbase/money.proto google/protobuf/duration.proto\n"
    )


def test_named_files_bring_their_imports(shop, tmp_path, capsys):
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


def test_extern_absolute_imports_and_no_init_files(shop, tmp_path):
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


def test_a_google_folder_at_the_import_root_hides_nothing(tmp_path):
    root = write_schemas(
        tmp_path / "in",
        {
            "google/acme/a.proto": HEAD + "message A { int32 n = 1; }",
            "b.proto": HEAD + 'import "google/acme/a.proto"; message B { A a = 1; }',
        },
    )
    out = generate(root, tmp_path / "out", "--imports", "absolute")
    assert (
        python(
            "from b_fpb import B; print(B.parseFrom(b'\\x0a\\x02\\x08\\x03').a.n)", out
        )
        == "3\n"
    )


def test_an_embedded_runtime_needs_only_protobuf(shop, tmp_path):
    out = generate(shop, tmp_path / "site/deployed", "--runtime", "embed", "--grpc")
    code = """
import pickle, sys
sys.modules.update(dict.fromkeys(["frozenpb", "jinja2", "black", "grpc", "typing_extensions"]))
from deployed.frozenpb import Durations, JsonFormat
from deployed.shop.order_fpb import Order
order = pickle.loads(pickle.dumps(Order(wait=Durations.fromSeconds(2))))
print(JsonFormat.printer().toDict(order), order.getDescriptor().toProto().name)
"""
    assert python(code, out.parent) == "{'wait': '2s'} Order\n"
    check_statically(out.parent)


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
        ({}, ["-o", __file__], "not a folder"),
        ({}, ["--imports", "sideways"], "must be relative or absolute"),
        ({}, ["--extern", "base"], "PROTO_PATH_PREFIX=PYTHON_PACKAGE"),
    ],
)
def test_a_mistake_is_reported_and_changes_nothing(
    shop, tmp_path, capfd, change, arguments, problem
):
    before = tree(generate(shop, tmp_path / "out"))
    assert frozenpb(write_schemas(shop, change), tmp_path / "out", *arguments) == 2
    assert problem in capfd.readouterr().err and tree(tmp_path / "out") == before


def test_check_names_the_stale_files(shop, tmp_path, capsys):
    out = generate(shop, tmp_path / "out")
    money = out / "base/money_fpb.py"
    money.write_bytes(money.read_bytes().replace(b"\n", b"\r\n"))
    assert frozenpb(shop, out, "--check") == 0
    before = tree(out)
    (shop / "shop/order.proto").rename(shop / "shop/sale.proto")
    assert frozenpb(shop, out, "--check") == 1 and tree(out) == before
    assert re.findall(r"stale: .*/(.*)", capsys.readouterr().out) == [
        "order_fpb.py",
        "sale_fpb.py",
    ]


def test_only_our_own_files_are_removed_or_replaced(shop, tmp_path, capsys):
    out = generate(shop, tmp_path / "out", "--grpc")
    theirs = {
        "base/__init__.py": b"mine = 1\n",
        "base/notes_fpb.py": b"# mine\n",
        "base/backup_fpb.py": (out / "shop/order_fpb.py").read_bytes(),
    }
    for name, text in theirs.items():
        (out / name).write_bytes(text)
    (shop / "shop/order.proto").unlink()
    assert "shop/order_fpb.py" in tree(generate(shop, out, "base/money.proto"))
    assert (
        tree(generate(shop, out)).items() >= theirs.items()
        and not (out / "shop").exists()
    )
    assert frozenpb(write_schemas(shop, {"base/notes.proto": HEAD}), out) == 2
    assert "notes_fpb.py was not written by frozenpb" in capsys.readouterr().err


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


def test_progress_shows_only_on_a_terminal(shop, tmp_path):
    code = "import sys; from protoc_gen_frozenpb import cli; cli._QUIET_SECONDS = 0; cli.main()"
    command = [
        sys.executable,
        "-c",
        code,
        "generate",
        "-I",
        shop,
        "-o",
        tmp_path / "out",
    ]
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


@pytest.mark.parametrize(
    "number, cure", [(0, "regenerate it"), (FORMAT + 1, "upgrade frozenpb")]
)
def test_another_format_number_names_the_cure(number, cure):
    source = (PACKAGES / "sample/modern_fpb.py").read_text()
    with pytest.raises(
        ImportError, match=f"^old was generated in format {number}.*{cure}"
    ):
        exec(
            source.replace(f"require_format({FORMAT},", f"require_format({number},"),
            {"__name__": "old"},
        )
