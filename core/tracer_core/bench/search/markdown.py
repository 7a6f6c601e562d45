"""Figures as Markdown tables, which also read well in a terminal."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from tracer_core.bench.search.scores import Estimate, Interval, Score

if TYPE_CHECKING:
    from tracer_core.bench.search.pixels import PixelReport


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def with_interval(value: float, interval: Interval, form: str) -> str:
    between = " to " if interval[0] < 0 else "–"
    return f"{value:{form}} ({interval[0]:{form}}{between}{interval[1]:{form}})"


def estimate(each: Estimate, form: str) -> str:
    return with_interval(each.value, each.interval, form)


SCORE_HEADER = ("queries", "frames to the last sighting", "with giving up", "recall", "precision")


def score_cells(score: Score) -> list[str]:
    return [
        str(score.queries),
        with_interval(
            score.frames_to_last_sighting, score.frames_to_last_sighting_interval, ",.0f"
        ),
        with_interval(score.frames_total, score.frames_total_interval, ",.0f"),
        with_interval(score.recall, score.recall_interval, ".3f"),
        f"{score.precision:.3f}",
    ]


def score_table(scores: Mapping[str, Score]) -> str:
    rows = [[f"`{name}`", *score_cells(score)] for name, score in scores.items()]
    notes = [
        f"\nCalibration error of `{name}`: {honesty.error:.3f}, and "
        f"{honesty.error_from_5_percent:.3f} over bars of 5% or more."
        for name, score in scores.items()
        if (honesty := score.calibration)
    ]
    return "\n".join([table(("policy", *SCORE_HEADER), rows), *notes])


def pixel_tables(report: "PixelReport") -> str:
    scores = [
        [f"`{name}`", *score_cells(each.score), estimate(each.seconds_to_last_sighting, ".1f")]
        for name, each in report.policies.items()
    ]
    costs = [
        [f"`{name}`", *(f"{s:.2f}" for s in (each.seconds.value, *vars(each.costs).values()))]
        for name, each in report.policies.items()
    ]
    jobs = (name.removesuffix("_s") for name in vars(report.policies["belief"].costs))
    return "\n\n".join(
        [
            table(("policy", *SCORE_HEADER, "seconds to the last sighting"), scores),
            f"`belief` takes {estimate(report.times_shorter, '.1f')} times less time to the last "
            f"sighting, and {estimate(report.times_shorter_shared, '.1f')} times less to the last "
            f"that both found ({report.device}).",
            table(("seconds a query, with giving up", "in all", *jobs), costs),
            f"With its frames at the {report.plain_ms:.0f} ms that they cost in plain torch, "
            f"`tracer` takes {estimate(report.times_faster_than_plain, '.0f')} times as long as "
            "`belief` for a whole query.",
        ]
    )
