"""One query run through the engine on ground truth, and judged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tracer_core.bench.search.scene import Appearance, Scene
from tracer_core.bench.search.world import ScoreMatcher, TruthWorld
from tracer_core.model.control import SearchControl
from tracer_core.model.errors import TracerError
from tracer_core.model.events import (
    Candidate,
    CandidateWeighed,
    Event,
    HitProposed,
    HitWithdrawn,
    Outcome,
    Query,
    RoundDone,
    Scope,
    SearchEnded,
    Sighting,
)
from tracer_core.model.world import World
from tracer_core.routes.network import RouteNetwork
from tracer_core.search.engine import search
from tracer_core.search.policy import PolicyFactory

Bar = tuple[float, bool]  # the probability shown, and whether that camera was the one


@dataclass(frozen=True)
class Run:
    """`frames_to_last_sighting` were examined when the last correct hit was proposed: 0 with none.

    A hit is correct if it stands at the end, on a wanted visit that no other hit is on.
    """

    frames_to_last_sighting: int
    frames_total: int
    wanted: int
    found: int
    hits: int
    bars: tuple[Bar, ...] = ()


def events_of(
    scene: Scene,
    policy: PolicyFactory,
    network: RouteNetwork,
    horizon_s: float,
    world: World | None = None,
) -> Iterator[Event]:
    scope = Scope(backward=False, horizon_s=horizon_s)
    query = Query(1, "benchmark", scene.query, "", scene.seed, 0, "ground truth", scope)
    matcher = ScoreMatcher(scene.conditions)
    return search(query, policy, world or TruthWorld(scene), matcher, network, SearchControl())


def judge(scene: Scene, events: Iterator[Event], with_bars: bool = False) -> Run:
    candidates: dict[int, Candidate] = {}
    proposed_at: dict[int, int] = {}
    frames = 0
    bars: list[Bar] = []
    for event in events:
        match event:
            case RoundDone():
                frames = event.frames_examined
                if with_bars:
                    bars += _bars(scene, event, [candidates[id_].sighting for id_ in proposed_at])
            case CandidateWeighed():
                candidates[event.candidate.id] = event.candidate
            case HitProposed():
                proposed_at.setdefault(event.choice.candidate, frames)
            case HitWithdrawn():
                del proposed_at[event.candidate]
            case SearchEnded(outcome=outcome) if outcome is not Outcome.DONE:
                raise TracerError(f"A search of the benchmark failed. {event.reason}")
    found_at: dict[Appearance, int] = {}
    for id_, when in proposed_at.items():
        for visit in scene.wanted:
            if visit.is_in(candidates[id_].sighting):
                found_at.setdefault(visit, when)
    last = max(found_at.values(), default=0)
    return Run(last, frames, len(scene.wanted), len(found_at), len(proposed_at), tuple(bars))


def _bars(scene: Scene, done: RoundDone, hits: Sequence[Sighting]) -> list[Bar]:
    """Against the true sighting after the hit that the round stands on.

    That is the latest hit, unless all the bars lie before it: then the round looks between hits.
    """
    until_s = max((bar.span.end_s for bar in done.belief.cameras), default=0.0)
    before = [hit for hit in hits if hit.moment.time_s < until_s]
    standing = max(before, key=lambda hit: hit.moment.time_s, default=scene.query)
    own = next((n for n, visit in enumerate(scene.visits) if visit.is_in(standing)), None)
    if own is None:
        later = [visit for visit in scene.visits if visit.first > standing.moment.pts]
    else:
        later = scene.visits[own + 1 :]
    camera = next((visit.camera for visit in later if visit in scene.wanted), None)
    return [(bar.probability, bar.camera == camera) for bar in done.belief.cameras]
