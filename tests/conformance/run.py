"""Runs Google's conformance suite twice: on parsed messages, then on rebuilt ones.

The runner needs glibc 2.38. On an older host it is started through RUNNER_WRAPPER, a
command that supplies newer libraries.
"""

import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
from importlib import resources
from pathlib import Path

from protoc_gen_frozenpb import cli

WHEEL = Path(str(resources.files("protoc")))


def wrapper():
    library, version = platform.libc_ver()
    if library != "glibc" or tuple(map(int, version.split("."))) >= (2, 38):
        return []
    shared = Path(__file__).parents[3] / "shared/tools/with-new-glibc"
    command = os.environ.get("RUNNER_WRAPPER", shared)
    if not shutil.which(command):
        sys.exit(f"The runner needs glibc 2.38, not {version}: set RUNNER_WRAPPER.")
    return [command]


def main():
    with tempfile.TemporaryDirectory() as folder:
        schemas = [
            str(path)
            for path in (WHEEL / "include/conformance").rglob("*.proto")
            if "unstable" not in path.name
        ]
        paths = ["-I", str(WHEEL / "include"), "-o", f"{folder}/suite"]
        if status := cli.main(["generate", *paths, *schemas]):
            return status
        testee = Path(folder, "testee")
        command = shlex.join(
            [sys.executable, str(Path(__file__).with_name("testee.py"))]
        )
        for flags in ("", "--rebuild"):
            testee.write_text(f"#!/bin/sh\nexec {command} {flags}\n")
            testee.chmod(0o755)
            status |= subprocess.call(
                [
                    *wrapper(),
                    WHEEL / "_bin/conformance_test_runner",
                    *("--enforce_recommended", "--maximum_edition", "2024"),
                    *("--output_dir", folder, testee),
                ],
                env=os.environ | {"PYTHONPATH": folder},
            )
        return status


if __name__ == "__main__":
    sys.exit(main())
