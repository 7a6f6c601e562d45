"""Clocks and lengths of time in plain words."""

import re

from tracer_core.model.clock import Clock, ClockMethod
from tracer_core.model.errors import TracerError
from tracer_core.model.times import SAME_INSTANT_S, clock_time, local_time

_METHODS = {
    ClockMethod.UNCHECKED: "Not checked",
    ClockMethod.TYPED: "Typed by the analyst",
    ClockMethod.SAME_MOMENT: "Matched to another camera at one moment",
    ClockMethod.FROM_HITS: "Estimated from confirmed hits",
}
_NUMBER = r"(\d{1,10}(?:[.,]\d{1,2}|\.\d{3,6})?)"  # "1,500" could be either
_UNITS = ("d|days?", "h|hrs?|hours?", "m|mins?|minutes?")
_LENGTH = re.compile(
    "".join(f"(?:{_NUMBER}(?:{unit}))?" for unit in _UNITS) + f"(?:{_NUMBER}(?:s|secs?|seconds?)?)?"
)


def parse_duration(text: str) -> float:
    """What `duration` writes, 7m30s, 0:07:30, or a number of seconds."""
    plain = re.sub(r"(?<!\d)\s+|\s+(?!\d)", "", text[:80].lower())
    plain = re.sub(r"^(\d+):([0-5]\d):([0-5]\d(?:[.,]\d+)?)$", r"\1h\2m\3s", plain)
    found = _LENGTH.fullmatch(plain)
    if not plain or not found or re.search(r"[a-z][\d.,]+$", plain):  # "1h30" is not 30 s more
        raise TracerError(
            f"'{text[:80]}' is not a length of time. Write it like 45 s, 7 min 30 s or 1:00:00."
        )
    numbers = (float(number.replace(",", ".")) for number in found.groups("0"))
    return sum(each * unit_s for each, unit_s in zip(numbers, (86_400, 3_600, 60, 1), strict=True))


def duration(seconds: float) -> str:
    """Without its sign: 0.4 s, 42 s, 7 min 3 s, 1 h, 2 days 3 h."""
    if round(abs(seconds), 1) < 10:
        return f"{round(abs(seconds), 1):g} s"
    minutes, whole_s = divmod(round(abs(seconds)), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    parts = (days, "day" if days == 1 else "days"), (hours, "h"), (minutes, "min"), (whole_s, "s")
    return " ".join(f"{number} {unit}" for number, unit in parts if number)


def error_of(offset_s: float) -> str:
    """What a clock is that needs this added to it."""
    return f"{duration(offset_s)} {'slow' if offset_s > 0 else 'fast'}" if offset_s else "right"


def correction(clock: Clock) -> str:
    words = error_of(clock.offset_s) if clock.offset_s else "no correction"
    if drift_s := clock.drift_s_per_day:
        words += f", {'loses' if drift_s > 0 else 'gains'} {duration(drift_s)} a day"
    return words


def method_of(clock: Clock) -> str:
    within = f", to within {duration(clock.uncertainty_s)}" if clock.uncertainty_s else ""
    return _METHODS[clock.method] + within


def how_checked(clock: Clock) -> str:
    checked = method_of(clock)
    if clock.method is not ClockMethod.UNCHECKED:
        checked += f": {correction(clock)}"
    return f"{checked}. {clock.note}".strip()


def recorder_time(clock: Clock, wall_s: float, site_timezone: str) -> str:
    """What the recorder's own clock showed: 2026-05-04 09:01:23.4."""
    shown_s, zone = clock.recorder_s(wall_s), clock.zone(site_timezone)
    date = local_time(shown_s + SAME_INSTANT_S, zone).date()
    return f"{date} {clock_time(shown_s, zone, tenths=True)}"
