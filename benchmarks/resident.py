"""Prints the memory that 100,000 messages take: `resident.py MODULE [PARSING_METHOD]`."""

import importlib
import resource
import sys
from pathlib import Path

module = importlib.import_module(sys.argv[1])


def resident():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def built(number):
    sensor, quality = f"sensor-{number}", module.Quality.GOOD
    return module.Reading(sensor=sensor, sequence=number, quality=quality)


def parsed(number):
    parse = getattr(module.Reading, sys.argv[2])
    return parse(b"\x0a\x0csensor-%05d\x10\x07\x18\x01" % number)


make = parsed if sys.argv[2:] else built
make(0)
before = resident()
kept = [make(number) for number in range(100_000)]
after = resident()
assert kept[-1].sequence == (7 if make is parsed else 99_999)
print(after - before)
