"""Draws each job's ratios, one dot for each input."""

from .libraries import PY, UPB


def draw(rows, path):
    """`rows` maps a job to its two targets and its ratios on each shape."""
    import matplotlib

    matplotlib.use("Agg")
    from matplotlib import pyplot

    figure, panels = pyplot.subplots(1, 2, figsize=(11, 6), sharey=True, layout="tight")
    for index, (panel, peer) in enumerate(zip(panels, (UPB, PY), strict=True)):
        for y, (targets, by_shape) in enumerate(rows.values()):
            values = [ratios[peer] for ratios in by_shape.values()]
            colors = ["#1b7837" if value <= 1 else "#b35806" for value in values]
            panel.scatter(values, [y] * len(values), c=colors, s=22, alpha=0.7)
            if targets[index]:
                panel.scatter([targets[index]], [y], marker="|", c="black", s=180)
        panel.axvline(1, color="grey", linewidth=0.8)
        panel.set_xscale("log")
        panel.xaxis.set_major_formatter("{x:g}")
        panel.set_title(f"frozenpb's time ÷ {peer}'s")
        panel.set_xlabel("left of 1 is faster; a dot is an input, a bar the target")
        panel.grid(axis="y", linewidth=0.3)
    panels[0].set_yticks(range(len(rows)), list(rows))
    panels[0].invert_yaxis()
    figure.savefig(path, dpi=90)
