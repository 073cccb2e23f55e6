"""Threads that race to the first use of a type agree on it."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from sample.classic_fpb import Legacy

sys.setswitchinterval(1e-6)
barrier = threading.Barrier(8)


def first_use(_):
    barrier.wait()
    default = id(Legacy.getDefaultInstance())
    parsed = Legacy.parseFrom(b"\x18\x05\x2a\x04\x08\x01\x10\x09")
    return Legacy.getDescriptor(), default, parsed


assert len(set(ThreadPoolExecutor(8).map(first_use, range(8)))) == 1
print("done")
