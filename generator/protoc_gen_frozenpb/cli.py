"""The `frozenpb` command."""

from __future__ import annotations

import argparse
import sys
import time
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import frozenpb
from frozenpb.schema.descriptors import FileDescriptor
from frozenpb.schema.linking import suppliers

from . import compiler, modules, output, schema, sources
from .errors import GeneratorError
from .options import Options, parse_options
from .render import render

_QUIET_SECONDS = 1.0


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:
        from importlib.metadata import version

        others = ", ".join(
            f"{name} {version(name)}" for name in ("protobuf", "grpcio-tools")
        )
        codec = "compiled" if frozenpb.COMPILED else "interpreted"
        print(f"frozenpb {version('frozenpb')} ({others}), {codec} codec")
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="frozenpb",
        description="Immutable, typed protobuf messages with protobuf-java's API.",
        epilog="example: frozenpb generate -I protos -o generated",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the versions")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    summary = "turn .proto files into a Python package, with no protoc of your own"
    generate = commands.add_parser(
        "generate", help=summary, description=summary, epilog=parser.epilog
    )
    add = generate.add_argument
    add(
        "files",
        nargs="*",
        metavar="FILE",
        help="schemas to generate, with their imports (default: all under -I)",
    )
    add(
        "-I",
        "--proto_path",
        dest="roots",
        action="append",
        type=Path,
        required=True,
        metavar="DIR",
        help="a folder that import paths start from; repeatable",
    )
    add(
        "--deps",
        action="append",
        type=Path,
        default=[],
        metavar="DIR",
        help="like -I, but only what is imported from it is generated; repeatable",
    )
    add(
        "-o",
        "--out",
        type=Path,
        required=True,
        help="the folder that becomes the package",
    )
    add(
        "--check",
        action="store_true",
        help="write nothing; list the stale files and exit 1 if there are any",
    )
    generate.set_defaults(options=[])
    option = generate.add_argument_group("plugin options").add_argument
    option(
        "--grpc",
        dest="options",
        action="append_const",
        const="grpc",
        help="also write x_fpb_grpc.py for files with services",
    )
    for name, metavar, meaning in [
        (
            "extern",
            "PREFIX=PACKAGE",
            "schemas under PREFIX were generated into PACKAGE",
        ),
        ("imports", "{relative,absolute}", "absolute, if OUT is itself on sys.path"),
        ("init-files", "{true,false}", "whether to write __init__.py files"),
        ("runtime", None, argparse.SUPPRESS),  # so that the error names its successor
    ]:
        as_option = f"{name.replace('-', '_')}={{}}".format
        option(
            f"--{name}",
            dest="options",
            action="append",
            type=as_option,
            metavar=metavar,
            help=meaning,
        )
    option(
        "--opt",
        "--frozenpb_opt",
        dest="options",
        action="append",
        metavar="OPTIONS",
        help="the same options as protoc takes them: grpc,imports=absolute",
    )
    return parser


class _Progress:
    """Counts files on a terminal, once the job has proved long."""

    def __init__(self, total: int) -> None:
        self._total = total
        self._done = 0
        self._started = time.monotonic()
        self._shown = False

    def advance(self, name: str) -> None:
        self._done += 1
        if sys.stderr.isatty() and time.monotonic() - self._started > _QUIET_SECONDS:
            self._shown = True
            print(
                f"\r\x1b[K{self._done}/{self._total} {name[-60:]}",
                end="",
                file=sys.stderr,
                flush=True,
            )

    def erase(self) -> None:
        if self._shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def _with_imports(
    named: Sequence[str], files: Mapping[str, FileDescriptor], options: Options
) -> list[str]:
    wanted = list(dict.fromkeys(named))
    for name in wanted:
        proto = files[name].proto
        needed = [supplier.name for supplier in suppliers(files[name])]
        # Google's other files, such as cpp_features.proto, serve other languages.
        needed += [
            each
            for each in (*proto.dependency, *proto.option_dependency)
            if each in files and not each.startswith("google/protobuf/")
        ]
        for each in needed:
            if each not in wanted and not modules.is_elsewhere(each, options):
                wanted.append(each)
    return wanted


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _named_schemas(arguments: argparse.Namespace, options: Options) -> list[str]:
    roots, deps = arguments.roots, arguments.deps
    for flag, folders in ("-I", roots), ("--deps", deps):
        for folder in folders:
            if not folder.is_dir():
                raise GeneratorError(f"{flag} {folder}: no such folder")
    if arguments.files:
        searched = [*roots, *deps, compiler.bundled_schemas()]
        return [sources.import_path(file, searched) for file in arguments.files]
    named = sources.all_schemas(
        roots, deps, lambda name: not modules.is_elsewhere(name, options)
    )
    if not named:
        raise GeneratorError(
            f"no .proto file to generate under {', '.join(map(str, roots))}"
        )
    return named


def _generate(arguments: argparse.Namespace) -> int:
    options = parse_options(",".join(arguments.options))
    searched, out = [*arguments.roots, *arguments.deps], arguments.out
    if out.exists() and not out.is_dir():
        raise GeneratorError(f"-o {out}: not a folder")
    named = _named_schemas(arguments, options)
    run_protoc = partial(compiler.compile_schemas, searched, named)
    files = schema.link(run_protoc(), partial(run_protoc, "--retain_options"))
    wanted = _with_imports(named, files, options)
    progress = _Progress(len(wanted))
    try:
        rendered = render(files, wanted, options, progress.advance)
    finally:
        progress.erase()

    def is_gone(source: str) -> bool:
        if source in wanted:  # its last service is gone
            return options.grpc
        if modules.is_elsewhere(source, options) and sources.holder(source, searched):
            return False  # an extern package may be this very folder
        return not arguments.files

    hiding = modules.hiding_init_files(map(modules.default_module, wanted), options)
    changes = output.plan(out, rendered, is_gone, hiding)
    if arguments.check:
        return _report_stale(changes)
    changes.apply()
    if options.init_files:
        changes.remove_emptied_packages()
    written, removed = len(changes.to_write), len(changes.to_remove)
    print(
        f"{_count(len(wanted), 'schema')} -> {out}: wrote {_count(written, 'file')}, "
        f"{len(rendered) - written} unchanged, {removed} removed"
    )
    return 0


def _report_stale(changes: output.Changes) -> int:
    stale = sorted([*changes.to_write, *changes.to_remove])
    for name in stale:
        print(f"stale: {changes.folder / name}")
    if stale:
        print(f"{_count(len(stale), 'file')} out of date; run again without --check")
    else:
        print(f"{changes.folder} is up to date")
    return 1 if stale else 0


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    try:
        return _generate(arguments)
    except (GeneratorError, OSError, UnicodeEncodeError) as error:
        print(f"frozenpb: {error}", file=sys.stderr)
        return 2
