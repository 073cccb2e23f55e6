"""What needs a process of its own: generation, import and memory."""

import os
import subprocess
import sys
import time

from .libraries import ENVIRONMENT, MAIN, OURS, PARSE, PY, UPB, run_protoc

_MEMORY = """
import resource
from {module} import Reading, Quality
def resident(): return int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize()
def make(i): return {make}
make(0)
before = resident()
kept = [make(i) for i in range(100_000)]
assert kept[-1].sequence == {last}
print(resident() - before)
"""


def _python(code, schemas):
    folders = [schemas.work, schemas.work / schemas.package(UPB)]
    environment = ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(map(str, folders))}
    return float(subprocess.check_output([sys.executable, "-c", code], env=environment))


def _timed(code, schemas):
    clock = "time.perf_counter()"
    return _python(f"import time; t = {clock}; {code}; print({clock} - t)", schemas)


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
        make = 'Reading(sensor=f"sensor-{i}", sequence=i, quality=Quality.GOOD)'
        if parsed:
            make = f'Reading.{PARSE[library]}(b"\\x0a\\x0csensor-%05d\\x10\\x07\\x18\\x01" % i)'
        last = 7 if parsed else 99_999
        return _python(
            _MEMORY.format(module=modules[library], make=make, last=last), schemas
        )

    return _best(measure, 1)
