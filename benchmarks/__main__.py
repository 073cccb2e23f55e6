"""Prints, as Markdown tables, our time divided by each peer's."""

import argparse
import re
import statistics
import sys
import tempfile
from pathlib import Path

from . import chart, processes, scaling, shapes, steps
from .interfaces import INTERFACES
from .jobs import JOBS
from .libraries import BETTER, OURS, PY, UPB
from .timing import ratios, seconds


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def header(*cells):
    print()
    row(*cells)
    row("---", *["--:"] * (len(cells) - 1))


def number(value):
    return "" if value is None else f"{value:.2f}" if value >= 0.02 else f"{value:.1g}"


def summary(by_shape, peer, target):
    values = [each[peer] for each in by_shape.values() if peer in each]
    if not values:
        return "", ""
    spread = f"{number(statistics.median(values))} ({number(min(values))} to {number(max(values))})"
    return spread, (
        f"{target}: {sum(v <= target for v in values)} of {len(values)}"
        if target
        else ""
    )


def time_jobs(inputs, wanted):
    rows = {}
    header("Job (vs upb / vs protobuf-py)", *inputs)
    for name, (job, *targets) in JOBS.items():
        if wanted(name):
            contests = ((shape.name, job(shape)) for shape in inputs.values())
            found = {
                shape: ratios(seconds(contest))
                for shape, contest in contests
                if contest
            }
            cells = {
                shape: f"{number(r[UPB])} / {number(r[PY])}"
                for shape, r in found.items()
            }
            row(name, *(cells.get(shape, "") for shape in inputs))
            rows[name] = targets, found
    header(
        "Job",
        "vs upb",
        "Target: met on",
        "vs protobuf-py",
        "Target: met on",
        "vs betterproto2",
    )
    for name, (targets, found) in rows.items():
        cells = *summary(found, UPB, targets[0]), *summary(found, PY, targets[1])
        row(name, *cells, summary(found, BETTER, None)[0])
    return rows


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "jobs", nargs="?", default="", help="a pattern for the jobs' names"
    )
    parser.add_argument("--seed", type=int, default=0, help="for the data made here")
    parser.add_argument(
        "--chart", type=Path, help="also draw the main table into this file"
    )
    arguments = parser.parse_args()
    wanted = re.compile(arguments.jobs, re.IGNORECASE).search
    with tempfile.TemporaryDirectory() as folder:
        sys.path.append(folder)
        work = Path(folder)
        own = shapes.own_schemas(work)
        inputs = {shape.name: shape for shape in shapes.own_shapes(own, arguments.seed)}
        schema_sets = [own]
        if shapes.CORPUS.is_dir():
            inputs |= {shape.name: shape for shape in shapes.corpus_shapes(work)}
            schema_sets += inputs["tf-ops"].schemas, shapes.corpus_schemas(
                "envoy", work
            )
        rows = time_jobs(inputs, wanted)
        if arguments.chart:
            chart.draw(rows, arguments.chart)

        others = {
            name: lambda job=job: seconds(job(inputs))
            for name, job in INTERFACES.items()
        }
        for each in schema_sets:
            files = f"{each.name} ({len(list(each.root.rglob('*.proto')))} files)"
            others[f"Generate {files}"] = lambda each=each: processes.generation(each)
            others[f"Import {files}"] = lambda each=each: processes.importing(each)
        others["Memory of 100,000 parsed"] = lambda: processes.memory(own, parsed=True)
        others["Memory of 100,000 built"] = lambda: processes.memory(own, parsed=False)
        header("Job", "Ours (s or bytes)", "vs upb", "vs protobuf-py")
        for name in filter(wanted, others):
            figures = others[name]()
            found = ratios(figures)
            row(name, f"{figures[OURS]:.2g}", number(found[UPB]), number(found.get(PY)))

        if wanted("Steps"):
            header("Step", "ns")
            for name, cost in steps.nanoseconds(inputs["records"]):
                row(name, f"{cost:.0f}")

        if wanted("Growth"):
            header("Growth at ten times the size", "Time factor", "Memory factor")
            largest = schema_sets[-1] if shapes.CORPUS.is_dir() else None
            for name, *factors in scaling.growth(inputs, largest):
                row(name, *(f"{factor:.1f}" for factor in factors))


main()
