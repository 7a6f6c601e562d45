"""The experiments as pictures: bars or lines, with their 95% intervals."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from tracer_core.bench.search.scores import Estimate

SIZE_IN, DOTS_PER_IN = (9.5, 3.4), 100
# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072B2", "#56B4E9", "#D55E00", "#E69F00", "#009E73", "#CC79A7", "#777777")
MARKERS = "osD^vPX"


@dataclass(frozen=True)
class Panel:
    """Each series has a value at each of `places`."""

    title: str
    places: Sequence[str]
    series: Mapping[str, Sequence[Estimate]]
    across: str = ""
    is_log: bool = False


def plot_bars(file: Path, panels: Sequence[Panel]) -> None:
    with _figure(file, panels) as all_axes:
        for axes, panel in zip(all_axes, panels, strict=True):
            width = 0.84 / len(panel.series)
            for number, (name, estimates) in enumerate(panel.series.items()):
                at = np.arange(len(estimates)) - 0.42 + (number + 0.5) * width
                values, errors = _values(estimates)
                look = {"elinewidth": 0.8}
                colour = COLOURS[number]
                axes.bar(at, values, width, yerr=errors, label=name, color=colour, error_kw=look)


def plot_lines(file: Path, panels: Sequence[Panel]) -> None:
    with _figure(file, panels) as all_axes:
        for axes, panel in zip(all_axes, panels, strict=True):
            for number, (name, estimates) in enumerate(panel.series.items()):
                values, errors = _values(estimates)
                colour, marker = COLOURS[number], MARKERS[number]
                at = range(len(values))
                axes.errorbar(at, values, errors, label=name, color=colour, marker=marker, ms=4)


def _values(estimates: Sequence[Estimate]) -> tuple[list[float], list[list[float]]]:
    below = [max(each.value - each.interval[0], 0.0) for each in estimates]
    above = [max(each.interval[1] - each.value, 0.0) for each in estimates]
    return [each.value for each in estimates], [below, above]


@contextmanager
def _figure(file: Path, panels: Sequence[Panel]) -> Iterator[list[Axes]]:
    figure = Figure(SIZE_IN, DOTS_PER_IN, layout="constrained")
    all_axes = [figure.add_subplot(1, len(panels), n + 1) for n in range(len(panels))]
    yield all_axes
    for axes, panel in zip(all_axes, panels, strict=True):
        axes.set_title(panel.title, fontsize="medium")
        axes.set_xlabel(panel.across)
        axes.set_xticks(range(len(panel.places)), panel.places)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", color="#E4E4E4")
        axes.set_axisbelow(True)
        if panel.is_log:
            axes.set_yscale("log")
            axes.set_ylim(bottom=1)
            axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
            axes.yaxis.set_minor_formatter(NullFormatter())
        else:
            axes.set_ylim(bottom=0)
    handles, labels = all_axes[0].get_legend_handles_labels()
    if len(labels) > 1:
        figure.legend(handles, labels, loc="outside right center", frameon=False)
    figure.savefig(file)
