"""Runs one target under atheris: `python -m fuzz TARGET [libFuzzer's options]`."""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["frozenpb"]):
    from support import PACKAGES, SCHEMAS, generate

    generate(SCHEMAS, PACKAGES / "sample", "--grpc")
    sys.path.append(str(PACKAGES))
    from .targets import TARGETS, seeds

_, target, *options = sys.argv
with tempfile.TemporaryDirectory() as corpus:
    for index, seed in enumerate(seeds(target)):
        Path(corpus, str(index)).write_bytes(seed)
    options += f"-artifact_prefix={PACKAGES}/", "-timeout=10", corpus
    atheris.Setup([target, *options], lambda data: data and TARGETS[target](data))
    atheris.Fuzz()
