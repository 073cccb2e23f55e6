"""Runs Google's conformance suite twice: on parsed messages, then on rebuilt ones.

The runner needs glibc 2.38. On an older host, set RUNNER_WRAPPER to a command that
starts it with newer libraries.
"""

import os
import shlex
import subprocess
import sys
import tempfile
from importlib import resources
from pathlib import Path

from protoc_gen_frozenpb import cli

WHEEL = Path(str(resources.files("protoc")))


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
                    *shlex.split(os.environ.get("RUNNER_WRAPPER", "")),
                    WHEEL / "_bin/conformance_test_runner",
                    *("--enforce_recommended", "--maximum_edition", "2024"),
                    *("--output_dir", folder, testee),
                ],
                env=os.environ | {"PYTHONPATH": folder},
            )
        return status


if __name__ == "__main__":
    sys.exit(main())
