"""Interleaved timing, with every result checked."""

import gc
import time
from dataclasses import dataclass, field
from itertools import repeat

from .libraries import OURS, SERIALIZE

_SAMPLE_SECONDS = 0.01
_ROUNDS = 7
_SLOW_SECONDS = 0.25  # a job slower than this gets three rounds


@dataclass
class Contest:
    """The ways of each library to do one job; its fastest counts.

    `expected` must equal `result(library, what the job returned)`.
    """

    ways: dict
    expected: object = None
    result: object = field(default=lambda library, returned: returned)


def same_message(ways, expected):
    """Check a job that returns a message, or its bytes, by Google's equality."""

    def result(library, returned):
        is_bytes = isinstance(returned, bytes)
        data = returned if is_bytes else getattr(returned, SERIALIZE[library])()
        return type(expected).FromString(data)

    return Contest(ways, expected, result)


def _sample(job, count):
    gc.collect(0)
    started = time.perf_counter()
    for _ in repeat(None, count):
        job()
    return (time.perf_counter() - started) / count


def seconds(contest):
    """Return each library's best time for one run of the job."""
    entrants = []
    for library, ways in contest.ways.items():
        for job in ways if isinstance(ways, list) else [ways]:
            started = time.perf_counter()
            returned = job()
            first = time.perf_counter() - started
            if contest.result(library, returned) != contest.expected:
                raise AssertionError(f"{library} gave a wrong result")
            once = first if first > _SLOW_SECONDS else _sample(job, 1)
            rounds = 3 if once > _SLOW_SECONDS else _ROUNDS
            entrants.append((library, job, max(1, int(_SAMPLE_SECONDS / once)), rounds))
    # The inputs of other jobs should not weigh on this one's garbage collections.
    gc.freeze()
    best = {}
    for turn in range(_ROUNDS):
        for library, job, count, rounds in entrants:
            if turn < rounds:
                best[library] = min(best.get(library, 1e9), _sample(job, count))
    gc.unfreeze()
    return best


def ratio(figures):
    """Divide ours by the faster peer's."""
    return figures[OURS] / min(v for peer, v in figures.items() if peer != OURS)
