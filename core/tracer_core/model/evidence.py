"""What speaks for and against a hit, in the words of both window and report."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from tracer_core.model.clock import Clock, ClockMethod, is_timed_by_hits
from tracer_core.model.clock_words import duration
from tracer_core.model.detections import Light
from tracer_core.model.events import UsualTravel
from tracer_core.model.network import SiteMap
from tracer_core.model.plates import Agreement, Plate, agreement
from tracer_core.model.review import Basis
from tracer_core.model.stops import Stop, move_of
from tracer_core.model.trajectory import Hit, Trajectory
from tracer_core.model.wording import SiteWords, likeness

BASES = {
    Basis.PLATE: "the plate",
    Basis.MARK: "a distinctive mark",
    Basis.TYPE_AND_COLOUR: "consistent type and colour only",
}
SIMILARITY_MEANS = (
    "The words compare it with the other vehicles at these cameras. Similarity is about 0 for "
    "unrelated vehicles, and often 0.2 to 0.6 for one vehicle seen from two sides. "
    "Neither is the chance that this is the same vehicle."
)
_SUPPORTING_RATIO = 15  # where "alike" begins
_TIMING_SLACK_S = 2.0  # the frames examined seldom show the very first or last of a stay
_FAR_TOO_QUICK = 0.5  # of the least usual time


class Weight(StrEnum):
    FOR = "for"
    NEUTRAL = "neutral"
    AGAINST = "against"


@dataclass(frozen=True)
class Evidence:
    topic: str
    text: str
    weight: Weight = Weight.NEUTRAL


_PLATES = {
    Agreement.SAME: ("Reads {this}, as in the first sighting.", Weight.FOR),
    Agreement.NEARLY_THE_SAME: (
        "Reads {this}, and {first} in the first sighting: a misreading, or a similar plate.",
        Weight.NEUTRAL,
    ),
    Agreement.DIFFERENT: ("Reads {this}, but {first} in the first sighting.", Weight.AGAINST),
    Agreement.PICTURES_ALIKE: ("One or both are unread. They look alike.", Weight.FOR),
    Agreement.PICTURES_DIFFER: ("One or both are unread. They look different.", Weight.NEUTRAL),
}
_LIGHT = {
    Light.POOR: "Poor light: colour and detail count for less here.",
    Light.INFRARED: "Infrared picture: it shows no colour, and light and dark paint can swap.",
}


def evidence_for(
    trajectory: Trajectory, hit: Hit, site_map: SiteMap, clocks: Mapping[str, Clock]
) -> list[Evidence]:
    """Appearance, travel time and plate, and the light where it is poor.

    For a runner-up, make a `Hit` of it.
    """
    evidence = [
        _appearance(hit),
        _travel(trajectory, hit, SiteWords(site_map), clocks),
        _plate(trajectory.target_plate, hit.candidate.plate),
    ]
    if hit.candidate.light in _LIGHT:
        evidence.append(Evidence("Light", _LIGHT[hit.candidate.light]))
    return evidence


def _appearance(hit: Hit) -> Evidence:
    candidate = hit.candidate
    if candidate.is_by_hand:
        return Evidence("Appearance", "Added by the analyst. Tracer did not compare it.")
    text = f"Looks {likeness(candidate)} (similarity {candidate.similarity:.2f})."
    if candidate.likelihood_ratio >= _SUPPORTING_RATIO:
        return Evidence("Appearance", f"{text} Another vehicle can look as alike.", Weight.FOR)
    weight = Weight.AGAINST if candidate.likelihood_ratio < 1 else Weight.NEUTRAL
    return Evidence("Appearance", text, weight)


def _plate(first: Plate | None, this: Plate | None) -> Evidence:
    texts = {"first": first and first.text, "this": this and this.text}
    if known := _PLATES.get(agreement(first, this)):
        return Evidence("Plate", known[0].format(**texts), known[1])
    if texts["this"]:
        return Evidence("Plate", f"Reads {texts['this']}. Not read in the first sighting.")
    if texts["first"]:
        return Evidence("Plate", f"Not read here. The first sighting reads {texts['first']}.")
    return Evidence("Plate", "Not read in either sighting.")


def _travel(
    trajectory: Trajectory, hit: Hit, words: SiteWords, clocks: Mapping[str, Clock]
) -> Evidence:
    here = Stop.of(hit)
    source, target, usual = move_of(trajectory, here)
    taken_s = target.enter_s - source.leave_s
    other = source if target is here else target
    text = f"{duration(taken_s)} {'from' if target is here else 'to'} {words.camera(other.camera)}."
    if taken_s < 0:
        text = (
            f"Seen at {words.camera(target.camera)} {duration(taken_s)} before it left "
            f"{words.camera(source.camera)}."
        )
    verdict, weight = _against_usual(taken_s, usual)
    methods = {clocks[stop.camera].method for stop in (source, target) if stop.camera in clocks}
    if source.camera == target.camera:
        methods = set()
    if is_timed_by_hits(source.camera, target.camera, clocks):
        verdict = "A clock here was set from confirmed hits, so this time is no support for it."
        if not hit.candidate.is_by_hand:
            verdict += " Nor is its being proposed: the search weighs time. Go by looks and plate."
        weight = Weight.NEUTRAL
    elif ClockMethod.UNCHECKED in methods:
        verdict += " A clock here is unchecked."
    return Evidence("Travel time", f"{text} {verdict}", weight)


def _against_usual(taken_s: float, usual: UsualTravel | None) -> tuple[str, Weight]:
    if usual is None:
        return "Not compared with a usual time.", Weight.NEUTRAL
    times = f"{duration(max(usual.least_s, 0))} to {duration(usual.most_s)}"
    times += "" if usual.from_history else ", estimated from distance"
    if taken_s > usual.most_s + _TIMING_SLACK_S and not usual.followed:
        text = f"The usual time is {times}. It may have stood in view for part of this."
        return text, Weight.NEUTRAL
    if taken_s > usual.most_s + _TIMING_SLACK_S:
        return f"Slower than usual ({times}): it may have stopped.", Weight.NEUTRAL
    if taken_s < usual.least_s - _TIMING_SLACK_S:
        is_far_off = taken_s < _FAR_TOO_QUICK * usual.least_s - _TIMING_SLACK_S
        return f"Quicker than usual ({times}).", Weight.AGAINST if is_far_off else Weight.NEUTRAL
    return f"Within the usual time ({times}).", Weight.FOR
