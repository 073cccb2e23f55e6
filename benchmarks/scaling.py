"""How our own time and memory grow when a job is made ten times as large."""

import ctypes
import re
import time
from pathlib import Path

from protoc_gen_frozenpb import render, schema
from protoc_gen_frozenpb.modules import is_elsewhere
from protoc_gen_frozenpb.options import Options

from .libraries import OURS

_NOISE = 2**20


def growth(shapes, large_schemas=None):
    """Yield each job's factors: about 10 where it has more to do, else about 1."""
    series, blobs, readings = (
        shapes[name].schemas.find(OURS, shapes[name].descriptor)
        for name in ("packed", "blobs", "records")
    )
    one_series, blob, reading = (
        shapes[name].schemas.find(OURS, shapes[name].record_type)
        for name in ("packed", "blobs", "records")
    )

    def add_and_read(size):
        def job():
            builder = one_series.newBuilder()
            for number in range(size):
                assert (
                    builder.addTicks(number).getTicks(builder.getTicksCount() - 1)
                    == number
                )

        return job

    def add_builders_and_read(size):
        def job():
            builder = series.newBuilder()
            for number in range(size):
                builder.addRecordsBuilder().setName("a")
                assert builder.getRecords(number).getName() == "a"

        return job

    def set_often(size):
        def job():
            builder = reading.newBuilder()
            for number in range(size):
                builder.setSequence(number)

        return job

    def edit(message):
        return lambda: [message.toBuilder().setTitle("a").build() for _ in range(1000)]

    def beside_child(size):
        return edit(
            blobs.parseFrom(blobs(records=[blob(content=bytes(size))]).toByteArray())
        )

    def one_of_many(size):
        batch = readings.parseFrom(readings(records=[reading()] * size).toByteArray())
        return lambda: [
            batch.toBuilder().setRecords(5, reading()).build() for _ in range(1000)
        ]

    def generate(size):
        files, options = schema.link(large_schemas.files), Options()
        wanted = [name for name in files if not is_elsewhere(name, options)]
        return lambda: render.render(files, wanted[:: 10 // size], options)

    jobs = [
        ("Add and read in turn, 100,000 to 1,000,000", add_and_read, 100_000),
        (
            "The same with nested builders, 50,000 to 500,000",
            add_builders_and_read,
            50_000,
        ),
        ("Set one field 100,000 to 1,000,000 times", set_often, 100_000),
        ("Edit beside a child of 10 MB to 100 MB", beside_child, 10**7),
        ("Replace one of 10,000 to 100,000 parsed records", one_of_many, 10_000),
    ]
    if large_schemas:
        name = f"Generate every tenth file of {large_schemas.name}, then all"
        jobs.append((name, generate, 1))
    for name, prepare, size in jobs:
        small, large = prepare(size), prepare(10 * size)
        yield name, _seconds(large) / _seconds(small), _peak(large) / _peak(small)


def _seconds(job):
    samples = []
    for _ in range(3):
        started = time.perf_counter()
        job()
        samples.append(time.perf_counter() - started)
    return min(samples)


def _peak(job):
    """Return how far the job raises resident memory, on Linux; at least `_NOISE`."""
    ctypes.CDLL(None).malloc_trim(0)  # or it would reuse what earlier jobs freed
    Path("/proc/self/clear_refs").write_text("5")  # starts the peak afresh
    before = _resident_peak()
    job()
    return max(_resident_peak() - before, _NOISE)


def _resident_peak():
    status = Path("/proc/self/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024
