"""Number plates as read, and what two of them say about being one vehicle."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from statistics import fmean
from typing import TypeVar

import numpy as np

from tracer_core.model.picture import Box, Floats, Image
from tracer_core.model.plate_text import CHANGED_COST, LEAST_PART, folded, misreading_cost

LEAST_VEHICLE_PX = 120  # in a narrower box, a plate's characters are under 5 px wide
FINGERPRINT_SIZE = 256
SURE = 0.7  # the confidence from which a reading is given as text
# Plates are cloned and misread, so no comparison settles the matter alone.
MOST_RATIO, LEAST_RATIO = 1000.0, 0.01

_NEARLY_COST = 1.1
# One changed character says little: a firm's identical vans often have consecutive plates.
_RATIO_BY_COST = (
    (0, MOST_RATIO),
    (0.35, 100),
    (0.7, 30),
    (_NEARLY_COST, 2),
    (1.4, 0.3),
    (2.8, LEAST_RATIO),
)
_RATIO_BY_LIKENESS = ((0.05, 0.5), (0.25, 1), (0.45, 1), (0.6, 3), (0.8, 30))
_MAJORITY = 2 / 3
# Frames of one track share their blur and their angle, so each further one counts for less.
_REPEAT_WEIGHT = 0.35

_Choice = TypeVar("_Choice", int, str)


@dataclass(frozen=True, eq=False)
class PlateView:
    """A picture of one vehicle. `others` are the vehicles that overlap it, in its own pixels.

    One that `is_sole` has no other frames to make up for it, and is worth a longer search.
    """

    crop: Image
    others: tuple[Box, ...] = ()
    is_sole: bool = False


@dataclass(frozen=True)
class Plate:
    """`text` is None for a plate that was found and could not be read with confidence.

    `fingerprint` describes its picture, for comparing plates that are unread. `guess` is what an
    unread plate seemed to say in one frame: it counts in a vote, and is never shown or stored.
    """

    text: str | None
    confidence: float
    crop_jpeg: bytes = b""
    fingerprint: bytes = b""
    guess: str = ""


class Agreement(StrEnum):
    SAME = "same"
    NEARLY_THE_SAME = "nearly the same"
    DIFFERENT = "different"
    PICTURES_ALIKE = "pictures alike"
    PICTURES_DIFFER = "pictures differ"
    UNKNOWN = "unknown"


def view_of(frame: Image, box: Box, other_boxes: Iterable[Box] = ()) -> PlateView:
    """`other_boxes` may include `box` itself. The view does not keep the frame in memory."""
    crop = box.crop(frame).copy()
    left, top = max(round(box.x1), 0), max(round(box.y1), 0)
    others = (
        Box(other.x1 - left, other.y1 - top, other.x2 - left, other.y2 - top)
        for other in other_boxes
        if other != box
        and min(other.x2, box.x2) > max(other.x1, box.x1)
        and min(other.y2, box.y2) > max(other.y1, box.y1)
    )
    return PlateView(crop, tuple(others))


def fingerprint_of(vector: Floats) -> bytes:
    largest = float(np.abs(vector).max())
    return np.rint(vector * (127 / largest)).astype(np.int8).tobytes() if largest else b""


def fingerprint_vector(plate: Plate | None) -> Floats | None:
    """FINGERPRINT_SIZE numbers of unit length, to compare by their dot product."""
    if plate is None or not plate.fingerprint:
        return None
    vector = np.frombuffer(plate.fingerprint, np.int8).astype(np.float32)
    unit: Floats = vector / np.linalg.norm(vector)
    return unit


def vote(plates: Sequence[Plate | None]) -> Plate | None:
    """One plate from the frames of a track, or None if no frame showed one."""
    found = [plate for plate in plates if plate]
    if not found:
        return None
    text, confidence = _elected([(p.text or p.guess, p.confidence) for p in found])
    sure = confidence >= SURE
    agreeing = [p for p in found if sure and folded(p.text or p.guess) == folded(text)] or found
    clearest = max(agreeing, key=lambda plate: (bool(plate.crop_jpeg), plate.confidence))
    pooled = np.zeros(FINGERPRINT_SIZE)
    for plate in agreeing:
        if (vector := fingerprint_vector(plate)) is not None:
            pooled += vector * (0.1 + plate.confidence)
    return Plate(text if sure else None, confidence, clearest.crop_jpeg, fingerprint_of(pooled))


def vote_on_one_picture(plates: Sequence[Plate | None]) -> Plate | None:
    """Readings of the same pixels share their doubts, so agreeing makes them no surer."""
    voted = vote(plates)
    if voted is None or voted.text is None:
        return voted
    text = folded(voted.text)
    agreeing = [p.confidence for p in plates if p and folded(p.text or p.guess) == text]
    confidence = min(fmean(agreeing or [0.0]), voted.confidence)
    return replace(voted, text=voted.text if confidence >= SURE else None, confidence=confidence)


def plate_ratio(a: Plate | None, b: Plate | None) -> float:
    """How many times likelier these two are from one vehicle than from two. 1 says nothing."""
    if a and b and a.text and b.text:
        return _on_curve(_cost(a.text, b.text), _RATIO_BY_COST)
    first, second = fingerprint_vector(a), fingerprint_vector(b)
    if first is None or second is None:
        return 1.0
    return _on_curve(float(first @ second), _RATIO_BY_LIKENESS)


def agreement(a: Plate | None, b: Plate | None) -> Agreement:
    if a and b and a.text and b.text:
        if (cost := _cost(a.text, b.text)) > _NEARLY_COST:
            return Agreement.DIFFERENT
        return Agreement.NEARLY_THE_SAME if cost else Agreement.SAME
    if (ratio := plate_ratio(a, b)) >= 3:
        return Agreement.PICTURES_ALIKE
    return Agreement.PICTURES_DIFFER if ratio <= 0.6 else Agreement.UNKNOWN


def _cost(first: str, second: str) -> float:
    short, long = sorted((folded(first), folded(second)), key=len)
    cost = misreading_cost(short, long)
    return min(cost, CHANGED_COST) if len(short) >= LEAST_PART and short in long else cost


def _on_curve(at: float, curve: Sequence[tuple[float, float]]) -> float:
    places, ratios = np.transpose(curve)
    return round(math.exp(np.interp(at, places, np.log(ratios))), 6)


def _elected(readings: Sequence[tuple[str, float]]) -> tuple[str, float]:
    """The text, with the confidence of its weakest character."""
    readings = [(text, confidence) for text, confidence in readings if text and confidence > 0]
    # A plate that is entering the picture, or half hidden, reads as a part of itself.
    whole = [folded(text) for text, confidence in readings if confidence >= SURE]
    readings = [
        (text, confidence)
        for text, confidence in readings
        if not any(len(text) < len(other) and folded(text) in other for other in whole)
    ]
    if not readings:
        return "", 0.0
    length, sure_of_length = _winner([(len(text), weight) for text, weight in readings])
    rows = [(text, weight) for text, weight in readings if len(text) == length]
    characters, confidences = [], [sure_of_length]
    for column in ([(text[at], weight) for text, weight in rows] for at in range(length)):
        shape, confidence = _winner([(folded(each), weight) for each, weight in column])
        characters.append(_winner([vote for vote in column if folded(vote[0]) == shape])[0])
        confidences.append(confidence)
    return "".join(characters), min(confidences)


def _winner(votes: Sequence[tuple[_Choice, float]]) -> tuple[_Choice, float]:
    backers: dict[_Choice, list[float]] = defaultdict(list)
    for choice, confidence in votes:
        backers[choice].append(confidence)
    weights = {choice: sum(each**3 for each in backers[choice]) for choice in backers}
    winner = max(weights, key=weights.__getitem__)
    best, *rest = sorted(backers[winner], reverse=True)
    confidence = 1 - (1 - best) * math.prod(1 - _REPEAT_WEIGHT * each**2 for each in rest[:3])
    share = weights[winner] / sum(weights.values())
    return winner, confidence if share >= _MAJORITY else confidence * share
