"""How the search works, how each one ran, and what a reader must not conclude."""

import platform
import re
from collections.abc import Iterator
from importlib.metadata import version

from tracer_core.model.clock_words import duration
from tracer_core.model.events import Outcome, Scope, SearchContinued, SearchEnded
from tracer_core.model.trajectory import Trajectory
from tracer_core.model.wording import count, percent
from tracer_core.report.document import Block, Bullets, Facts, Heading, Paragraph
from tracer_core.report.facts import CaseFacts, Vehicle
from tracer_core.vision.choice import WITHOUT_PLATES
from tracer_core.vision.model_files import sha256_of
from tracer_core.vision.plates.files import reader_files
from tracer_core.vision.weights import DETECTOR, EMBEDDER

_OUTCOMES = {
    Outcome.DONE: "Ran to its end",
    Outcome.WAITING: "Waiting for a review",
    Outcome.CANCELLED: "Abandoned: stopped before its end",
    Outcome.FAILED: "Abandoned: failed",
}
_LIBRARIES = {"av": "PyAV", "torch": "PyTorch", "openvino": "OpenVINO", "rapidocr": "RapidOCR"}
_CHOSEN = {
    "ultralytics": (DETECTOR.role, "An Ultralytics model"),
    "torchreid": (EMBEDDER.role, "A torchreid checkpoint"),
    "onnx": (EMBEDDER.role, "An ONNX model"),
}
_METHOD = (
    "The analyst marks a vehicle in one frame. From how the cameras are linked and how long the "
    "moves between them take, the program estimates where and when that vehicle may appear, and "
    "examines single frames there. One model finds the vehicles in a frame, and another describes "
    "how each looks. The program weighs likeness, travel time and any readable plate, and proposes "
    "the route that fits best. The analyst then confirms or rejects each proposal by eye.",
    "The program looks for vehicles only. It does not detect or recognise people or faces.",
)
_LIMITS = (
    "Likeness is not identity. Vehicles of one make, model and colour can look the same. A "
    "confirmation is the analyst’s opinion, and is as strong as the basis given with it.",
    "A similarity is a score for ranking vehicles. It is not the chance that two pictures show the "
    "same one. Percentages are the program’s estimates.",
    "The search examines only some frames, and can miss a vehicle that is small, hidden, or in "
    "poor light. No sighting at a camera does not show that the vehicle was not there.",
    "Lines on a map join cameras. They do not show the roads driven, or any stop on the way.",
    "Times are as good as the recorders’ clocks. One that was not checked may be wrong by minutes "
    "or hours.",
    "A plate is as the program read it, and may be misread. Nothing here shows who was driving.",
    "The pictures in this report are reduced copies. The source files are the evidence.",
    "Tracer is not certified or accredited for forensic use, and this report claims neither.",
)


def search_state(trajectory: Trajectory) -> str:
    ended = trajectory.ended
    return _OUTCOMES[ended.outcome] if ended else "Unfinished: interrupted, or still running"


def search_section(facts: CaseFacts, vehicle: Vehicle) -> Iterator[Block]:
    yield Heading("How the search ran")
    trajectory = vehicle.trajectory
    versions = ", then ".join(dict.fromkeys(facts.versions.get(trajectory.query.id, ())))
    program = "Searched with", f"Tracer {versions}" if versions else "Not recorded"
    yield Facts((*_runs(facts, trajectory), program, *_settings(trajectory)))


def method_chapter(facts: CaseFacts) -> Iterator[Block]:
    yield Heading("Method", 1)
    yield from map(Paragraph, _METHOD)
    identities = dict.fromkeys(i for each in facts.vehicles for i in _identities(each.trajectory))
    models = dict.fromkeys(row for identity in identities for row in _models(identity))
    libraries = ", ".join(f"{name} {version(package)}" for package, name in _LIBRARIES.items())
    yield Facts(
        (
            ("Report made with", f"Tracer {version('tracer')} on {platform.system()}"),
            ("Its libraries", f"Python {platform.python_version()}, {libraries}"),
            *models,
        )
    )


def limits_chapter() -> Iterator[Block]:
    yield Heading("Limits of this report", 1)
    yield Bullets(_LIMITS)


def _runs(facts: CaseFacts, trajectory: Trajectory) -> Iterator[tuple[str, str]]:
    ends = [event for event in trajectory.events if isinstance(event, SearchEnded)]
    for number, end in enumerate(ends, start=1):
        frames, reason = count(end.frames_examined, "frame"), facts.without_folders(end.reason)
        yield f"Run {number}", f"{_OUTCOMES[end.outcome]}, with {frames} examined. {reason}"
    if trajectory.ended is None:
        frames = count(trajectory.frames_examined, "frame")
        yield f"Run {len(ends) + 1}", f"{search_state(trajectory)}, with {frames} examined."
    elif trajectory.ended.unexamined is not None:
        chance = percent(trajectory.ended.unexamined)
        yield "Left open", f"Estimated chance of one more sighting in the footage at hand: {chance}"


def _settings(trajectory: Trajectory) -> Iterator[tuple[str, str]]:
    query = trajectory.query
    later = [event.calibration for event in trajectory.events if isinstance(event, SearchContinued)]
    calibrations = ", then ".join(
        map(str, dict.fromkeys([query.calibration, *filter(None, later)]))
    )
    yield "Settings", f"Policy “{query.policy}”; {'; '.join(_scope(trajectory.scope))}"
    yield "To repeat it", f"Seed {query.seed}; calibration {calibrations}"
    yield "Models", "\n".join(_identities(trajectory))


def _scope(scope: Scope) -> Iterator[str]:
    ways = {"forward": scope.forward, "backward": scope.backward}
    yield f"{' and '.join(way for way, is_on in ways.items() if is_on)} in time"
    if scope.patience:
        yield f"told to keep looking {count(scope.patience, 'time')}"
    if scope.sweep:
        yield "sweeping past the route’s ends"
    if scope.horizon_s is not None:
        yield f"at most {duration(scope.horizon_s)} between cameras"
    if scope.ask:
        yield "waiting for the analyst at doubtful hits"
    if scope.doubt_clocks:
        yield f"doubting the clocks of {count(len(scope.doubt_clocks), 'camera')}"


def _identities(trajectory: Trajectory) -> list[str]:
    later = [event.models for event in trajectory.events if isinstance(event, SearchContinued)]
    return list(dict.fromkeys([trajectory.query.models, *filter(None, later)]))


def _models(identity: str) -> Iterator[tuple[str, str]]:
    """An identity names each model as name@hash, and a pinned model's by the start of its hash."""
    for name, start in re.findall(r"(\S+)@([0-9a-f]+)", identity):
        pinned = next((w for w in (DETECTOR, EMBEDDER) if w.sha256.startswith(start)), None)
        if pinned:
            yield pinned.role.capitalize(), f"{pinned.repository}, SHA-256\n{pinned.sha256}"
        elif name in _CHOSEN:
            role, kind = _CHOSEN[name]
            yield role.capitalize(), f"{kind} chosen by the analyst, SHA-256\n{start}"
        else:
            yield "Model", f"{name}, SHA-256 starting {start}"
    if WITHOUT_PLATES in identity:
        yield "Plates", "Reading plates was switched off for at least one search"
    else:
        yield from _plate_reader()


def _plate_reader() -> Iterator[tuple[str, str]]:
    for role, path in zip(("Plate finder", "Plate reader"), reader_files(), strict=True):
        yield role, f"{path.name}, as installed for this report, SHA-256\n{sha256_of(path)}"
