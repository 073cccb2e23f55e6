"""Finding schemas in folders as people lay them out."""

from pathlib import Path

import pytest
from generating import HEAD, tree
from support import (
    generate,
    run_program,
    write_schemas,
)

from protoc_gen_frozenpb import cli, compiler


def schema(name, *imports):
    lines = [f'import "{path}";' for path in imports]
    return HEAD + "".join(lines) + f"message {name} {{}}\n"


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def lay_out(files, links=None):
    write_schemas(Path(), files)
    for link, target in (links or {}).items():
        Path(link).parent.mkdir(parents=True, exist_ok=True)
        Path(link).symlink_to(target)


def status(arguments):
    return cli.main(["generate", "-o", "out", *arguments.split()])


def generated(arguments):
    assert status(arguments) == 0
    return {
        name.removesuffix("_fpb.py") for name in tree(Path("out")) if "_fpb" in name
    }


@pytest.mark.parametrize(
    "arguments", ["-I a -I b", "-I a -I b b/c.proto", "-I a --deps b b/c.proto"]
)
def test_a_shadowed_schema_is_refused(arguments, capsys):
    lay_out({"a/c.proto": schema("A"), "b/c.proto": schema("B")})
    assert status(arguments) == 2 and not Path("out").exists()
    assert "b/c.proto is shadowed by a/c.proto" in capsys.readouterr().err


def test_an_outer_root_can_shadow_an_inner_one(capsys):
    lay_out({"c.proto": schema("A"), "b/c.proto": schema("B")})
    assert status("-I . -I b") == 2
    assert "b/c.proto is shadowed by c.proto" in capsys.readouterr().err


@pytest.mark.parametrize(
    "arguments", ["-I a -I b a/c.proto", "-I a -I b c.proto", "-I a --deps b"]
)
def test_the_first_of_two_namesakes_can_be_chosen(arguments):
    lay_out({"a/c.proto": schema("A"), "b/c.proto": schema("B")})
    assert generated(arguments) == {"c"}
    assert "class A(" in Path("out/c_fpb.py").read_text()


def test_namesakes_that_do_not_matter():
    saved = "\ufeff" + schema("C").replace("\n", "\r\n")
    lay_out({"a/c.proto": schema("C"), "b/c.proto": saved})
    lay_out({"a/lib/d.proto": schema("D"), "b/lib/d.proto": schema("E")})
    assert generated("-I a -I b --extern lib=lib") == {"c"}


def test_linked_folders_and_files_are_followed():
    lay_out(
        {"far/api/a.proto": schema("A"), "far/x.proto": schema("B")},
        {"in/api": "../far/api", "in/b.proto": "../far/x.proto"},
    )
    assert generated("-I in") == generated("-I in in/api/a.proto") == {"api/a", "b"}
    lay_out({"far/api/a.proto": schema("Changed")})
    assert status("-I in --check") == 1


def test_loops_and_second_paths_add_nothing():
    links = {
        "in/self": "self",
        "in/here": ".",
        "in/up": "..",
        "in/v2/top": "../..",
        "in/latest": "v2",
        "in/alias.proto": "v2/a.proto",
        "in/dangling": "nowhere",
        "in/far": "../far/one",
        "far/one/up": "..",
        "far/one/two": "../two",
        "far/two/one": "../one",
        "in/bazel-out": "../beside",
    }
    files = ["in/v2/a", "far/two/b", "far/c", "beside/d"]
    lay_out({f"{path}.proto": schema(path[-1].upper()) for path in files}, links)
    assert generated("-I in") == {"v2/a", "far/two/b"}


def test_a_link_to_a_missing_schema_is_reported(capsys):
    lay_out({"in/a.proto": schema("A")}, {"in/b.proto": "nowhere.proto"})
    assert status("-I in") == 2
    assert "in/b.proto: does not lead to a file" in capsys.readouterr().err


def test_a_root_and_its_file_may_be_spelled_through_different_links():
    lay_out({"real/a.proto": schema("A")}, {"link": "real"})
    assert generated("-I link real/a.proto") == {"a"}
    assert generated("-I real link/a.proto") == generated("-I link -I real") == {"a"}


@pytest.mark.parametrize(
    "arguments",
    [
        "-I . -I third_party -I third_party/deep",
        "-I third_party/deep -I third_party/ -I .",
        "-I . -I link -I third_party/deep",
        "-I . -I third_party -I third_party/deep app/a.proto third_party/lib/b.proto",
        "-I . --deps third_party --deps third_party/deep",
    ],
)
def test_a_file_belongs_to_its_innermost_root(arguments):
    files = {
        "app/a.proto": schema("A", "lib/b.proto"),
        "third_party/lib/b.proto": schema("B", "c.proto"),
        "third_party/deep/c.proto": schema("C"),
    }
    lay_out(files, {"link": "third_party"})
    assert generated(arguments) == {"app/a", "lib/b", "c"}


def test_a_schema_that_changes_root_leaves_no_module_behind():
    lay_out({"third_party/b.proto": schema("B")})
    assert generated("-I .") == {"third_party/b"}
    assert generated("-I . -I third_party") == {"b"}


def test_installed_packages_are_not_searched():
    broken = "message {"
    files = {
        "venv/a.proto": schema("A"),
        "py311/pyvenv.cfg": "",
        "py311/include/x.proto": broken,
        "conda/conda-meta/history": "",
        "conda/include/x.proto": broken,
        "python/lib/site-packages/x.proto": broken,
        "web/node_modules/x/x.proto": broken,
        "web/node_modules/y/b.proto": schema("B"),
        ".cache/x.proto": broken,
    }
    lay_out(files)
    assert generated("-I .") == {"venv/a"}
    assert generated("-I . -I web/node_modules/y") == {"venv/a", "b"}


def test_deps_give_only_what_is_imported():
    site = "venv/lib/site-packages"
    files = {
        "in/a.proto": schema("A", "google/api/notes.proto"),
        "in/b.proto": schema("B", "more.proto"),
        f"{site}/google/api/notes.proto": schema("Notes", "google/api/http.proto"),
        f"{site}/google/api/http.proto": schema("Http"),
        f"{site}/google/api/unused.proto": "message {",
        "other/more.proto": schema("More"),
    }
    lay_out(files)
    arguments = f"-I in --deps {site} --deps other"
    imported = {"google/api/notes", "google/api/http"}
    assert generated(arguments) == {"a", "b", "more", *imported}
    assert status(f"{arguments} --check") == 0
    Path("in/a.proto").unlink()
    assert status(f"{arguments} --check") == 1
    assert generated(arguments) == {"b", "more"} and not Path("out/google").exists()


def test_googles_schemas_from_site_packages_work_beside_googles_modules():
    lay_out({"in/a.proto": schema("A", "google/rpc/status.proto")})
    site = compiler.bundled_schemas().parents[1]
    out = generate("in", Path("out"), "--deps", str(site), "--imports", "absolute")
    assert set(tree(out)) == {"a_fpb.py", "google/rpc/status_fpb.py"}
    run_program("status_beside_pb2", folders=[out])
