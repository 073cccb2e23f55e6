"""The build hook of both distributions, which adds the compiled codec to a wheel."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# mypyc patches setuptools and exits on errors, so it gets a process of its own.
_BUILD = sys.executable, str(Path(__file__).with_name("build_codec.py"))


class CodecHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = TemporaryDirectory()
        folder = Path(self._scratch.name)
        in_place = version == "editable"
        subprocess.run(_BUILD if in_place else [*_BUILD, folder], check=True)
        for path in folder.rglob("*"):
            if path.is_file():
                name = path.relative_to(folder).as_posix()
                build_data["force_include"][str(path)] = name
                build_data.update(pure_python=False, infer_tag=True)

    def finalize(
        self, version: str, build_data: dict[str, Any], artifact_path: str
    ) -> None:
        self._scratch.cleanup()
