"""Pauses and damage that came to light only on playing, shared by all who play one open site."""

from collections.abc import Iterable
from threading import Lock
from weakref import WeakKeyDictionary

from tracer_core.model.recording import Recording, Span
from tracer_core.model.times import SAME_INSTANT_S
from tracer_core.site.reel import Gaps
from tracer_core.site.store import Site

_NONE: Gaps = {}
_found: WeakKeyDictionary[Site, dict[str, Gaps]] = WeakKeyDictionary()
_lock = Lock()


def found_gaps(site: Site, camera: str) -> Gaps:
    """The same object for as long as nothing more is found."""
    with _lock:
        return _found.get(site, {}).get(camera, _NONE)


def note_gaps(site: Site, recording: Recording, gaps: Iterable[Span]) -> bool:
    """Whether any of them is news."""
    with _lock:
        by_camera = _found.setdefault(site, {})
        before = by_camera.get(recording.camera, _NONE)
        found = before.get(recording.id, ())
        known = {_rounded(gap) for gap in recording.gaps + found}
        news = tuple(gap for gap in gaps if _rounded(gap) not in known)
        if news:
            by_camera[recording.camera] = {**before, recording.id: found + news}
        return bool(news)


def _rounded(gap: Span) -> tuple[int, int]:
    return round(gap.start_s / SAME_INSTANT_S), round(gap.end_s / SAME_INSTANT_S)
