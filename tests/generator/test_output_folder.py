"""What `frozenpb generate` writes to its output folder, and removes from it."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from generating import HEAD, frozenpb, tree, write_shop
from support import (
    generate,
    python,
    run,
    write_schemas,
)


def test_check_names_the_stale_files(tmp_path, capsys):
    shop = write_shop(tmp_path)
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


def test_only_our_own_files_are_removed_or_replaced(tmp_path, capsys):
    shop = write_shop(tmp_path)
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


GOOGLE = {
    "google/acme/v1/a.proto": HEAD + "message A {}",
    "own/google/b.proto": HEAD + "message B {}",
}


def init_files(out):
    return {name for name in tree(out) if name.endswith("__init__.py")}


def test_absolute_imports_share_every_package_under_google(tmp_path):
    root = write_schemas(tmp_path / "in", GOOGLE)
    out = generate(root, tmp_path / "out", "--imports", "absolute")
    assert init_files(out) == {"own/__init__.py", "own/google/__init__.py"}
    site = write_schemas(tmp_path / "site", {"google/acme/v1/a_pb2.py": ""})
    code = "from google.acme.v1 import a_fpb, a_pb2; print(a_fpb.A.__name__)"
    assert python(code, out, site) == "A\n"


def test_absolute_imports_remove_empty_init_files_under_google(tmp_path):
    root = write_schemas(tmp_path / "in", GOOGLE)
    out = generate(root, tmp_path / "out", "--imports", "absolute")
    write_schemas(
        out, {"google/acme/__init__.py": "", "google/__init__.py": "mine = 1"}
    )
    assert (
        frozenpb(root, out, "--imports=absolute", "--init-files=false", "--check") == 0
    )
    assert frozenpb(root, out, "--imports=absolute", "--check") == 1
    generate(root, out, "--imports", "absolute")
    assert init_files(out / "google") == {"__init__.py"}
    assert (out / "google/acme/v1/a_fpb.py").exists()


def test_modules_of_an_extern_package_in_the_same_folder_stay(tmp_path):
    shop = write_shop(tmp_path)
    out = generate(shop, tmp_path / "out")
    assert "base/money_fpb.py" in tree(generate(shop, out, "--extern", "base=out"))


def test_a_run_in_the_middle_of_another(tmp_path, monkeypatch):
    shop = write_shop(tmp_path)
    out = generate(write_schemas(shop, {"old/gone.proto": HEAD}), tmp_path / "out")
    (shop / "old/gone.proto").unlink()
    write_schemas(shop, {"new.proto": HEAD})
    replace = Path.replace

    def replace_after_another_run(path, target):
        monkeypatch.undo()
        generate(shop, out)
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", replace_after_another_run)
    assert tree(generate(shop, out)) == tree(generate(shop, tmp_path / "alone"))
    assert Path.replace is replace and not list(out.rglob(".*"))


def test_many_runs_at_once(tmp_path):
    root = write_schemas(tmp_path / "in", {f"p{n}/a.proto": HEAD for n in range(60)})
    command = "frozenpb", "generate", "-I", root, "-o", tmp_path / "out"
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: run(*command), range(4)))
    assert tree(tmp_path / "out") == tree(generate(root, tmp_path / "alone"))
