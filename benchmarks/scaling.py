"""How our own time and resident memory grow when a job is made ten times as large."""

import importlib
import multiprocessing
import re
import time
from pathlib import Path

from protoc_gen_frozenpb import compiler, render, schema, sources
from protoc_gen_frozenpb.modules import is_elsewhere
from protoc_gen_frozenpb.options import Options

from .libraries import OURS

# Less memory than this counts as none.
_NOISE = 2**20


def add_and_read(types, size):
    def job():
        builder = types.Series.newBuilder()
        for number in range(size):
            assert builder.addTicks(number).getTicks(number) == number

    return job


def add_builders_and_read(types, size):
    def job():
        builder = types.SeriesSet.newBuilder()
        for number in range(size):
            builder.addRecordsBuilder().setName("a")
            assert builder.getRecords(number).getName() == "a"

    return job


def set_often(types, size):
    def job():
        builder = types.Reading.newBuilder()
        for number in range(size):
            builder.setSequence(number)

    return job


def read_all(types, size):
    data = _batch(types, size).toByteArray()
    return lambda: sum(each.sequence for each in types.Readings.parseFrom(data).records)


def edit_beside_child(types, size):
    built = types.Blobs(records=[types.Blob(content=bytes(size))])
    parsed = types.Blobs.parseFrom(built.toByteArray())
    return lambda: [parsed.toBuilder().setTitle("a").build() for _ in range(1000)]


def replace_one(types, size):
    batch, other = _batch(types, size), types.Reading()
    return lambda: [batch.toBuilder().setRecords(5, other).build() for _ in range(1000)]


def _batch(types, size):
    built = types.Readings(records=[types.Reading(sequence=1)] * size)
    return types.Readings.parseFrom(built.toByteArray())


def generate(root, tenths):
    files = schema.link(compiler.compile_schemas([root], sources.all_schemas([root])))
    wanted = [name for name in files if not is_elsewhere(name, Options())]
    return lambda: render.render(files, wanted[:: 10 // tenths], Options())


_JOBS = {
    "Add and read in turn, 100,000 to 1,000,000": (add_and_read, 10**5),
    "The same with nested builders, 50,000 to 500,000": (add_builders_and_read, 50_000),
    "Parse and read 100,000 to 1,000,000 records": (read_all, 10**5),
    "Set one field 100,000 to 1,000,000 times": (set_often, 10**5),
    "Edit beside a child of 10 MB to 100 MB": (edit_beside_child, 10**7),
    "Replace one of 10,000 to 100,000 parsed records": (replace_one, 10**4),
}


def growth(own_schemas, large_schemas=None):
    """Yield each job's factors: about 10 where it has more to do, else about 1."""
    module = f"{own_schemas.package(OURS)}.shapes3_fpb"
    jobs = {name: (prepare, module, size) for name, (prepare, size) in _JOBS.items()}
    if large_schemas:
        name = f"Generate every tenth file of {large_schemas.name}, then all"
        jobs[name] = generate, large_schemas.root, 1
    # A new process for each, or it would fill the memory that others have freed.
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for name, (prepare, source, size) in jobs.items():
            small, large = (
                pool.apply(_measure, (prepare, source, n)) for n in (size, 10 * size)
            )
            yield name, large[0] / small[0], large[1] / small[1]


def _measure(prepare, source, size):
    """Return a job's best time, and how far it raises resident memory. Needs Linux."""
    given = importlib.import_module(source) if isinstance(source, str) else source
    job, samples = prepare(given, size), []
    Path("/proc/self/clear_refs").write_text("5")  # starts the peak afresh
    before = _resident_peak()
    for _ in range(3):
        started = time.perf_counter()
        job()
        samples.append(time.perf_counter() - started)
    return min(samples), max(_resident_peak() - before, _NOISE)


def _resident_peak():
    status = Path("/proc/self/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024
