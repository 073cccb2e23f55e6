"""What needs a process of its own: generation, import and memory."""

import os
import subprocess
import sys
import time
from pathlib import Path

from .libraries import ENVIRONMENT, MAIN, OURS, PARSE, PY, UPB, run_protoc


def _python(schemas, *arguments):
    folders = [schemas.work, schemas.work / schemas.package(UPB)]
    environment = ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(map(str, folders))}
    return float(subprocess.check_output([sys.executable, *arguments], env=environment))


def _timed(code, schemas):
    clock = "time.perf_counter()"
    return _python(
        schemas, "-c", f"import time; t = {clock}; {code}; print({clock} - t)"
    )


def _best(measure, rounds):
    samples = [{library: measure(library) for library in MAIN} for _ in range(rounds)]
    return {library: min(sample[library] for sample in samples) for library in MAIN}


def generation(schemas, rounds=3):
    def measure(library):
        started = time.perf_counter()
        run_protoc(
            library, schemas.root, schemas.work / "timed" / schemas.name / library
        )
        return time.perf_counter() - started

    return _best(measure, rounds)


def importing(schemas):
    def measure(library):
        folder = schemas.work / schemas.package(library)
        base = folder if library == UPB else schemas.work
        paths = [
            path.relative_to(base).with_suffix("") for path in folder.rglob("*pb*.py")
        ]
        imports = "; ".join(f"import {'.'.join(path.parts)}" for path in sorted(paths))
        return _timed(imports, schemas)

    return _best(measure, 7)


def first_parse(shape):
    """Import a type's module in a new process, and parse a record."""
    schemas, declared = shape.schemas, shape.record_type
    stem = declared.file.name.removesuffix(".proto").replace("/", ".")
    modules = {
        OURS: f"{schemas.package(OURS)}.{stem}_fpb",
        UPB: f"{stem}_pb2",
        PY: f"{schemas.package(PY)}.{stem}_pb",
    }

    def measure(library):
        parse = f"{declared.name}.{PARSE[library]}({shape.record_data!r})"
        return _timed(
            f"from {modules[library]} import {declared.name}; {parse}", schemas
        )

    return _best(measure, 5) if len(shape.record_data) <= 2000 else None


def memory(schemas, parsed):
    modules = {
        OURS: f"{schemas.package(OURS)}.shapes3_fpb",
        UPB: "shapes3_pb2",
        PY: f"{schemas.package(PY)}.shapes3_pb",
    }

    def measure(library):
        program = Path(__file__).with_name("resident.py")
        method = [PARSE[library]] if parsed else []
        return _python(schemas, "-P", program, modules[library], *method)

    return _best(measure, 1)
