"""Finding a date and time in a file's name, or in the lettering of a burnt-in clock."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timezone

from tracer_core.footage.written_zones import WrittenZone, offset_in

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "day first", "month first", "year first"

_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_YEAR = r"(?:19[7-9]|20\d)\d"
_GAP = r"[-_./ ]"
_DATES = (
    rf"(?P<y>{_YEAR})(?P<m>\d\d)(?P<d>\d\d)",
    rf"(?P<y>{_YEAR})(?:{_GAP}|年)(?P<m>\d\d?)(?:{_GAP}|月)(?P<d>\d\d?)日?",
    rf"(?P<a>\d\d?){_GAP}(?P<b>\d\d?){_GAP}(?P<y>{_YEAR})",
    rf"(?P<a>\d\d)(?P<b>\d\d)(?P<y>{_YEAR})",
    rf"(?P<d>\d\d?){_GAP}?(?P<m>{_MONTHS})[a-z]*{_GAP}?(?P<y>{_YEAR})",
    rf"(?P<m>{_MONTHS})[a-z]*{_GAP}?(?P<d>\d\d?),?{_GAP}(?P<y>{_YEAR})",
    # IP cameras that write a letter, the date, the start and the end put the year first.
    r"(?<=^[A-Z])(?P<y>[1-3]\d)(?P<m>\d\d)(?P<d>\d\d)(?=_\d{6}_\d{6}(?!\d))",
    # Six digits alone could be any number, so this needs the time set apart.
    r"(?P<six>[1-3]\d{5}|0\d{3}[1-3]\d)(?=[-_T]\d{6}(?!\d))",
)
_TWO_DIGIT_YEARS = range(2010, 2040)
_BETWEEN = (
    r"(?P<iso>T)?[-_., ]{0,3}(?:(?:at|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|星期.)[-_., ]{0,2})?"
)
_CLOCKS = (
    r"(?P<H>\d\d)(?P<M>\d\d)(?P<S>\d\d)(?:\.?(?P<f>\d{3}))?",
    r"(?P<H>\d\d?)[-_.:h ](?P<M>\d\d)[-_.:m ](?P<S>\d\d)s?(?:\.(?P<f>\d{1,6})(?![.\d]))?",
)
_MINUTE = r"(?P<H>\d\d?(?=[-.:h])|\d\d)[-.:h]?(?P<M>\d\d)(?![-_.:]\d\d(?!\d))"
# As C's ctime() writes it: Fri Jul 16 14:10:48 2021.
_YEAR_LAST = (
    rf"(?P<m>{_MONTHS})[a-z]*{_GAP}{{0,2}}(?P<d>\d\d?){_GAP}?{_CLOCKS[1]}{_GAP}?(?P<y>{_YEAR})"
)
_AFTER = (
    r"(?!\d)(?:[-_ ]?(?P<half>[AP])\.?M(?![a-z]))?"
    r"(?:(?:[-_ (]{0,2}(?:UTC|GMT) ?|(?=\+)|(?(iso)(?=-\d\d[:_]?[03]0(?![-_.:]?\d))|(?!)))"
    r"(?P<sign>[-+])(?P<hours>[01]?\d)(?:[:_.]?(?P<minutes>[0-5]\d))?(?!\d)\)?"
    r"|(?P<utc>Z|[-_ (]{0,2}(?:UTC|GMT)\)?)(?![a-z]))?"
)
_FLAGS = re.IGNORECASE | re.ASCII
_STAMPS = tuple(
    re.compile(rf"(?P<dst>DST)?(?<!\d){form}{_AFTER}", _FLAGS)
    for form in (
        *(f"{date}{_BETWEEN}{clock}" for date in _DATES for clock in _CLOCKS),
        f"(?P<iso>T)?{_YEAR_LAST}",
    )
)
_MINUTES = tuple(
    re.compile(rf"(?P<dst>DST)?(?<!\d){date}{_BETWEEN}{_MINUTE}{_AFTER}", _FLAGS) for date in _DATES
)
# Two times that are further apart are not one file's start and end.
_LONGEST_FILE_S = 31 * 86_400.0
_EPOCH = re.compile(r"(?<![\da-z])(1[3-8]\d{8})(?:(\d{3})|\.(\d{1,6}))?(?![\da-z])", _FLAGS)
_TO = re.compile(r"[-_~ ]{1,3}(?:to[-_ ])?", _FLAGS)
_END_CLOCK = re.compile(
    r"([01]\d|2[0-3])([-_.]?)([0-5]\d)\2([0-5]\d)(?=Z|UTC|GMT|(?![\da-z]))", _FLAGS
)


@dataclass(frozen=True)
class WrittenTime:
    """`at` has no zone where the text gives none. `summer` is set where it says daylight saving.

    `order` is set where the parts of the date could have been written another way round. `zone`
    is one that is mentioned, and whose offset is still to be settled.
    """

    at: datetime
    order: str = ""
    summer: bool | None = None
    zone: WrittenZone | None = None


@dataclass(frozen=True)
class Stamp:
    """Every way to read a time in a text, which is none if it cannot exist, and the text around.

    `length_s` is how long after it a second time follows.
    """

    readings: tuple[WrittenTime, ...]
    before: str
    after: str
    length_s: float | None = None


def find_minute(text: str) -> Stamp | None:
    """A time with no seconds. Files numbered 0001, 0002 are not the minutes after midnight."""
    for match in filter(None, (pattern.search(text) for pattern in _MINUTES)):
        is_count = match["H"] == "00" and match.end("H") == match.start("M")
        if not is_count and (readings := _readings(match)):
            return Stamp(readings, text[: match.start()], text[match.end() :])
    return None


def find_stamp(text: str) -> Stamp | None:
    stamp = _first_stamp(text)
    if stamp is None or not stamp.readings or not (to := _TO.match(stamp.after)):
        return stamp
    rest, start = stamp.after[to.end() :], stamp.readings[0].at.replace(tzinfo=None)
    if (second := _first_stamp(rest)) and not second.before:
        lengths_s = [
            (end.at.replace(tzinfo=None) - first.at.replace(tzinfo=None)).total_seconds()
            for first in stamp.readings
            for end in second.readings
            if first.order == end.order or "" in (first.order, end.order)
        ]
        if fitting_s := [each for each in lengths_s if 0 <= each <= _LONGEST_FILE_S]:
            zone = stamp.readings[0].at.tzinfo or second.readings[0].at.tzinfo
            starts = tuple(replace(w, at=w.at.replace(tzinfo=zone)) for w in stamp.readings)
            return Stamp(starts, stamp.before, second.after, min(fitting_s) or None)
    if clock := _END_CLOCK.match(rest):
        end = start.replace(hour=int(clock[1]), minute=int(clock[3]), second=int(clock[4]))
        return replace(stamp, after=rest[clock.end() :], length_s=(end - start).seconds or None)
    return stamp


def _first_stamp(text: str) -> Stamp | None:
    impossible = None
    for pattern in _STAMPS:
        position = 0
        while match := pattern.search(text, position):
            stamp = Stamp(_readings(match), text[: match.start()], text[match.end() :])
            if stamp.readings:
                return stamp
            impossible, position = impossible or stamp, match.start() + 1
    if match := _EPOCH.search(text):
        at = datetime.fromtimestamp(float(f"{match[1]}.{match[2] or match[3] or 0}"), UTC)
        return Stamp((WrittenTime(at),), text[: match.start()], text[match.end() :])
    return impossible


def _readings(match: re.Match[str]) -> tuple[WrittenTime, ...]:
    part = match.groupdict()
    hour = int(part["H"])
    if part["half"] and hour <= 12:
        hour = hour % 12 + (12 if part["half"].upper() == "P" else 0)
    clock = hour, int(part["M"]), int(part.get("S") or 0), int((part.get("f") or "").ljust(6, "0"))
    zone = timezone(offset_in(match)) if match["sign"] or match["utc"] else None
    readings = []
    for order, date in _dates(part).items():
        with suppress(ValueError):
            at = datetime(*date, *clock, tzinfo=zone)
            readings.append(WrittenTime(at, order, True if part["dst"] else None))
    return _plausible(readings) if "six" in part else tuple(readings)


def _dates(part: dict[str, str]) -> dict[str, tuple[int, int, int]]:
    """The year, month and day, in each order that the text allows."""
    if six := part.get("six"):
        a, b, c = int(six[:2]), int(six[2:4]), int(six[4:])
        year_last = {DAY_FIRST: (2000 + c, b, a), MONTH_FIRST: (2000 + c, a, b)}
        return {YEAR_FIRST: (2000 + a, b, c), **year_last}
    year = int(part["y"]) + (2000 if len(part["y"]) == 2 else 0)
    if "a" not in part:
        month = part["m"]
        number = int(month) if month.isdigit() else _MONTHS.split("|").index(month.lower()) + 1
        return {"": (year, number, int(part["d"]))}
    a, b = int(part["a"]), int(part["b"])
    return {"": (year, a, b)} if a == b else {DAY_FIRST: (year, b, a), MONTH_FIRST: (year, a, b)}


def _plausible(readings: list[WrittenTime]) -> tuple[WrittenTime, ...]:
    """The dates that six digits may mean. Footage is seldom from a year that is still to come."""
    readings = [each for each in readings if each.at.year in _TWO_DIGIT_YEARS]
    readings = [each for each in readings if each.at.year <= datetime.now(UTC).year] or readings
    distinct: dict[datetime, WrittenTime] = {}
    for each in readings:
        distinct.setdefault(each.at, each)
    if len(distinct) == 1 < len(readings):  # which shows nothing of the recorder's order
        return (replace(readings[0], order=""),)
    # Three dates need a year of 2012 or before to come first, which is the least likely.
    return tuple(distinct.values())[-2:]
