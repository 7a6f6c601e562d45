"""What `belief` must show against the paper's system, and whether it does."""

from collections.abc import Iterator
from dataclasses import dataclass

from tracer_core.bench.search.arena import NO_HISTORY, STRIDED
from tracer_core.bench.search.markdown import SCORE_HEADER, estimate, score_cells, table
from tracer_core.bench.search.paper.lab import Job, Results
from tracer_core.bench.search.paper.library import NETWORKS, Network
from tracer_core.bench.search.pixels import PixelReport
from tracer_core.bench.search.planning import Planning
from tracer_core.bench.search.scene import Conditions
from tracer_core.bench.search.scores import Estimate, ratio

FAULTY = Conditions(cameras_off=0.1, undetectable=0.05, misses_in_runs=True)
ERRING = {
    f"Erring matcher, {count} a frame": Conditions(others_per_frame=count, erring_matcher=True)
    for count in (1, 3)
}
HARDER = {"Faults": FAULTY} | ERRING
RIVALS = ("belief", "tracer")
TRAINING_TRIPS = 25_000
JOBS = (
    *(Job(network, name) for network in NETWORKS for name in (*RIVALS, NO_HISTORY, STRIDED)),
    *(Job(n, name, each) for n in NETWORKS for each in HARDER.values() for name in RIVALS),
)


@dataclass(frozen=True)
class Target:
    """It is met by the measured value; the interval says how surely."""

    what: str
    where: str
    bound: float
    measured: Estimate | float
    form: str = ".1f"
    is_ceiling: bool = False

    @property
    def is_met(self) -> bool:
        value = self.measured.value if isinstance(self.measured, Estimate) else self.measured
        return value < self.bound if self.is_ceiling else value >= self.bound

    @property
    def cell(self) -> str:
        measured, form = self.measured, self.form
        text = estimate(measured, form) if isinstance(measured, Estimate) else f"{measured:{form}}"
        return text if self.is_met else f"**missed:** {text}"


def network_targets(results: Results) -> list[Target]:
    return [
        target
        for network in NETWORKS
        for part in (_perfect, _harder, _learned)
        for target in part(results, network)
    ]


def machine_targets(
    planning: Planning, training_s: float, pixels: PixelReport | None
) -> Iterator[Target]:
    where = f"{planning.cameras:,} cameras"
    yield Target("Mean ms to plan a round", where, 10, planning.mean_ms, is_ceiling=True)
    yield Target("Worst ms to plan a round", where, 10, planning.worst_ms, is_ceiling=True)
    where = f"{TRAINING_TRIPS:,} trips"
    yield Target("Seconds to train the LSTM", where, 120, training_s, ".0f", is_ceiling=True)
    if pixels:
        what = "Times less wall-clock time to the last sighting than `tracer`"
        where = f"pixels; {pixels.device}"
        yield Target(what, where, 10, pixels.times_shorter)
        yield Target(
            "The same, to the last that both found", where, 10, pixels.times_shorter_shared
        )


def _perfect(results: Results, network: Network) -> Iterator[Target]:
    where, is_town = network.name, network.is_town
    belief, bare, tracer, strided = (
        Job(network, name) for name in ("belief", NO_HISTORY, "tracer", STRIDED)
    )
    for what, job, baseline, giving_up, bound in (
        ("Times fewer frames than `tracer`", belief, tracer, False, 25 if is_town else 20),
        ("Times fewer than `tracer-strided`", belief, strided, False, 4),
        ("With giving up: than `tracer`", belief, tracer, True, 20),
        ("With giving up: than `tracer-strided`", belief, strided, True, 3),
        ("No history: than `tracer` with history", bare, tracer, False, 8 if is_town else 5),
    ):
        yield Target(what, where, bound, results.times_fewer(job, baseline, giving_up))
    for what, job in (("Recall", belief), ("No history: recall", bare)):
        ours, theirs = results.done[job].runs, results.done[tracer].runs
        lead = [own.found - other.found for own, other in zip(ours, theirs, strict=True)]
        gain = ratio(lead, [run.wanted for run in ours])
        yield Target(f"{what} above `tracer`'s", where, 0, gain, ".3f")


def _harder(results: Results, network: Network) -> Iterator[Target]:
    where = network.name
    score = results.done[Job(network, "belief", FAULTY)].score
    recall = Estimate(score.recall, score.recall_interval)
    yield Target("Faults: recall", where, 0.97 if network.is_town else 0.94, recall, ".3f")
    for label, conditions in ERRING.items():
        belief, tracer = (Job(network, name, conditions) for name in RIVALS)
        score = results.done[belief].score
        recall = Estimate(score.recall, score.recall_interval)
        precision = Estimate(score.precision, score.precision_interval)
        fewer = results.times_fewer(belief, tracer, giving_up=True)
        yield Target(f"{label}: recall", where, 0.85, recall, ".2f")
        yield Target(f"{label}: precision", where, 0.95, precision, ".2f")
        yield Target(f"{label}: times fewer frames, with giving up", where, 5, fewer)


def _learned(results: Results, network: Network) -> Iterator[Target]:
    where = network.name
    if honesty := results.done[Job(network, "belief")].score.calibration:
        for what, error in (
            ("Calibration error of the bars", honesty.error),
            ("The same, over bars of 5% or more", honesty.error_from_5_percent),
        ):
            yield Target(what, where, 0.05, error, ".3f", is_ceiling=True)
    if network.is_town:
        lead = results.surveys[network].lstm_lead
        yield Target("LSTM's accuracy above local frequency's", where, 0.15, lead, ".2f")


def target_tables(results: Results, on_networks: list[Target], on_machine: list[Target]) -> str:
    names = [network.name for network in NETWORKS]
    rows = []
    for what in dict.fromkeys(target.what for target in on_networks):
        row = {target.where: target for target in on_networks if target.what == what}
        rows.append(
            [what, _bounds(*row.values()), *(row[n].cell if n in row else "" for n in names)]
        )
    timed = [[each.what, each.where, _bounds(each), each.cell] for each in on_machine]
    harder = [
        [label, n.name, f"`{name}`", *score_cells(results.done[Job(n, name, conditions)].score)]
        for label, conditions in HARDER.items()
        for n in NETWORKS
        for name in RIVALS
    ]
    return "\n\n".join(
        [
            table(("`belief`", "target (200 cameras)", *names), rows),
            table(("timed", "on", "target", "measured"), timed),
            table(("conditions", "network", "policy", *SCORE_HEADER), harder),
        ]
    )


def _bounds(*targets: Target) -> str:
    first, *others = dict.fromkeys(target.bound for target in targets)
    sign = "<" if targets[0].is_ceiling else "≥"
    return f"{sign} {first:g}" + "".join(f" ({bound:g})" for bound in others)
