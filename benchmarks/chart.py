"""Draws each job's ratios to the faster peer, one dot for each input."""

import statistics

from .timing import ratio


def draw(results, path):
    """`results` maps a job's name to its figures on each input."""
    import matplotlib

    matplotlib.use("Agg")
    from matplotlib import pyplot

    ratios = {name: list(map(ratio, figures)) for name, figures in results.items()}
    names = sorted(ratios, key=lambda name: statistics.median(ratios[name]))
    figure, panel = pyplot.subplots(figsize=(9, 6), layout="tight")
    for y, name in enumerate(names):
        values = ratios[name]
        colors = ["#1b7837" if value <= 1 else "#b35806" for value in values]
        panel.scatter(values, [y] * len(values), c=colors, s=20, alpha=0.5)
        panel.scatter([statistics.median(values)], [y], marker="|", c="black", s=160)
    panel.axvline(1, color="grey", linewidth=0.8)
    panel.set_xscale("log")
    panel.xaxis.set_major_formatter("{x:g}")
    panel.set_title("frozenpb's time ÷ the faster peer's")
    panel.set_xlabel("left of 1 is faster; a dot is an input, a bar the median")
    panel.grid(axis="y", linewidth=0.3)
    panel.set_yticks(range(len(names)), names)
    panel.invert_yaxis()
    figure.savefig(path, dpi=90)
