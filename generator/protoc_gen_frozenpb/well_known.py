"""Regenerates `frozenpb.wkt`: `python -m protoc_gen_frozenpb.well_known runtime`."""

from __future__ import annotations

import sys
from itertools import groupby
from pathlib import Path

from frozenpb.schema.descriptors import FileDescriptor

from . import compiler, literals, modules, output, schema
from .layout import arrange, bracketed
from .options import Options
from .render import MARK, render
from .symbols import Symbols

_OPTIONS = Options(inside_runtime=True, init_files=False)


def well_known_files(roots: list[Path]) -> dict[str, str]:
    protos = compiler.compile_schemas(roots, sorted(modules.SHIPPED))
    for proto in protos:
        proto.ClearField("source_code_info")  # the comments are Google's to ship
    files = schema.link(protos)
    rendered = render(files, sorted(files), _OPTIONS)
    return rendered | {f"{modules.RUNTIME}/wkt/__init__.py": _index(files)}


def _index(files: dict[str, FileDescriptor]) -> str:
    """Name every type at the top of the package, each module loading on first use."""
    symbols = Symbols()
    homes: dict[str, str] = {}
    for path, file in sorted(files.items()):
        public = symbols.file(file).public
        homes |= dict.fromkeys(
            public, modules.imported_module(path, _OPTIONS).parts[-1]
        )
    ordered = sorted(homes, key=lambda name: (homes[name], name.lower()))
    lines = [
        MARK,
        '"""The well-known types, and the messages of descriptor.proto."""',
        "",
    ]
    lines += "from typing import TYPE_CHECKING", "", "from ..lazy import lazy_names", ""
    lines.append("if TYPE_CHECKING:")
    for home, names in groupby(ordered, homes.get):
        lines.append(f"    from .{home} import {bracketed(names, '')}")
    lines += (
        "else:",
        "    __getattr__, __dir__ = lazy_names(",
        "        globals(),",
        "        {",
    )
    lines += [f'            "{name}": ".{homes[name]}",' for name in ordered]
    lines += "        },", "    )", ""
    lines.append("__all__ = " + bracketed(map(literals.string, sorted(homes)), "[]"))
    return arrange("\n".join(lines))


if __name__ == "__main__":
    output.plan(Path(sys.argv[1]), well_known_files([]), lambda source: False).apply()
