"""Prints, as Markdown tables, our time divided by the faster peer's."""

import argparse
import re
import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path

from . import chart, processes, scaling, shapes
from .arrow import ARROW
from .formats import FORMAT_JOBS
from .interfaces import INTERFACES
from .jobs import JOBS
from .libraries import OURS, PY, UPB
from .rpc import RPC
from .timing import Contest, ratio, seconds

# Jobs that need processes of their own return their figures.
ALL_JOBS = (
    JOBS
    | FORMAT_JOBS
    | INTERFACES
    | ARROW
    | RPC
    | {"Import a module and parse": (processes.first_parse, 1.5)}
)
CHARTED = {*JOBS, "JSON: print", "JSON: parse", "Text: print", "Text: parse"}


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def header(*cells):
    print()
    row(*cells)
    row("---", *["--:"] * (len(cells) - 1))


def number(value):
    return f"{value:.2f}" if value >= 0.02 else f"{value:.1g}"


def time_jobs(inputs, wanted, nanoseconds):
    """Return each job's figures, by input."""
    results = {}
    header("Job", *inputs)
    for name in filter(wanted, ALL_JOBS):
        found = results[name] = {}
        for shape in inputs.values():
            if contest := ALL_JOBS[name][0](shape):
                is_timed = not isinstance(contest, Contest)
                found[shape.name] = contest if is_timed else seconds(contest)
        cells = {shape: number(ratio(figures)) for shape, figures in found.items()}
        for shape in cells if nanoseconds else ():
            cells[shape] += f" ({found[shape][OURS] * 1e9:.0f})"
        row(name, *(cells.get(shape, "") for shape in inputs))
    return {name: list(found.values()) for name, found in results.items() if found}


def summarise(results):
    header("Job", "Median", "Range", "vs upb", "vs protobuf-py", "Target")
    for name, figures in results.items():
        ratios = sorted(map(ratio, figures))
        against = [
            [f[OURS] / f[peer] for f in figures if peer in f] for peer in (UPB, PY)
        ]
        median, target = statistics.median(ratios), ALL_JOBS[name][1]
        row(
            name,
            number(median),
            f"{number(ratios[0])} to {number(ratios[-1])}" if ratios[1:] else "",
            *(number(statistics.median(each)) if each else "" for each in against),
            f"{target}{'' if median <= target else ', missed'}",
        )


def time_processes(schema_sets, wanted):
    jobs = {}
    for each in schema_sets:
        files = f"{each.name} ({len(list(each.root.rglob('*.proto')))} files)"
        jobs[f"Generate {files}"] = partial(processes.generation, each)
        jobs[f"Import {files}"] = partial(processes.importing, each)
    for how in "parsed", "built":
        job = partial(processes.memory, schema_sets[0], parsed=how == "parsed")
        jobs[f"Memory of 100,000 {how}"] = job
    header("Job", "Ours (s or bytes)", "vs upb", "vs protobuf-py")
    for name in filter(wanted, jobs):
        figures = jobs[name]()
        against = (number(figures[OURS] / figures[peer]) for peer in (UPB, PY))
        row(name, f"{figures[OURS]:.2g}", *against)


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("jobs", nargs="?", default="", help="a pattern for the jobs' names")
    add("--inputs", default="", help="a pattern for the inputs' names")
    add("--seed", type=int, default=0, help="for the data made here")
    add("--nanoseconds", action="store_true", help="also show our own times")
    add("--chart", type=Path, help="also draw the main jobs into this file")
    return parser.parse_args()


def main():
    arguments = parse_arguments()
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
        chosen = {n: s for n, s in inputs.items() if re.search(arguments.inputs, n)}
        results = time_jobs(chosen, wanted, arguments.nanoseconds)
        summarise(results)
        if arguments.chart:
            shown = [name for name in results if name in CHARTED]
            chart.draw({name: results[name] for name in shown}, arguments.chart)
        time_processes(schema_sets, wanted)
        if wanted("Growth"):
            header("Growth at ten times the size", "Time factor", "Memory factor")
            largest = schema_sets[-1] if shapes.CORPUS.is_dir() else None
            for name, *factors in scaling.growth(own, largest):
                row(name, *(f"{factor:.1f}" for factor in factors))


main()
