"""Wall times as people write and read them."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta
from datetime import timezone as fixed_zone
from zoneinfo import ZoneInfo

from dateutil import parser

from tracer_core.model.errors import TracerError

# Times this close are one instant: a float holds today's date to a quarter of a microsecond,
# and a frame's time is the sum of a few such floats.
SAME_INSTANT_S = 5e-6

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_YEARS = range(1970, 2200)
_LONGEST_TEXT = 80
_EXAMPLE = "Write it like 2026-05-04 09:01:23, or 2026-05-04T09:01:23.400+02:00."
_TIME_OF_DAY = re.compile(r"(?<![-+\d])\d{1,2}:\d\d|^\d{8}[T_ ]\d{6}|\d ?[AP]M\b")
_YEAR_FIRST = re.compile(r"(?<![\d:.,+])\d{4}[-/. ]+\d{1,2}[-/. ]+\d{1,2}(?![\d:])")
# dateutil reads "UTC+2" as POSIX does, two hours behind UTC. People mean ahead.
_UTC_BEFORE_OFFSET = re.compile(r"(UTC|GMT) ?(?=[+-]\d)")


def time_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise TracerError(
            f"There is no time zone called '{name}'. "
            "Use a name such as Europe/Lisbon, America/New_York or UTC."
        ) from None


def parse_time(text: str, timezone: str) -> float:
    """Seconds since 1970. A time with no offset is in `timezone`. Nothing is guessed."""
    zone = time_zone(timezone)
    written, abbreviation = _read(text)
    if written.year not in _YEARS:
        raise TracerError(f"The year of '{text}' is not between {_YEARS[0]} and {_YEARS[-1]}.")
    if written.tzinfo is not None:
        return written.timestamp()
    first, second = (written.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
    if first.timestamp() > second.timestamp():
        raise TracerError(
            f"'{text}' never happened in {timezone}: the clocks skipped it for daylight saving. "
            "Check the time, or add its offset from UTC."
        )
    readings = {at.timestamp() for at in (first, second) if abbreviation in (None, at.tzname())}
    if not readings:
        raise TracerError(
            f"{abbreviation} in '{text}' is not the time kept in {timezone} on that day. "
            "Write an offset from UTC instead, such as +02:00."
        )
    if len(readings) > 1:
        raise TracerError(
            f"'{text}' happened twice in {timezone}, as daylight saving ended. "
            f"Write {first.isoformat()} for the first time or {second.isoformat()} for the second."
        )
    return readings.pop()


def written_time(text: str, timezone: str) -> datetime:
    """With a zone only if the text gives one. An abbreviation must be one of `timezone`."""
    written, abbreviation = _read(text)
    if abbreviation or written.tzinfo or written.year not in _YEARS:
        return _in_utc(parse_time(text, timezone))
    return written


def local_time(time_s: float, timezone: str) -> datetime:
    return _in_utc(time_s).astimezone(time_zone(timezone))


def utc_offset_s(time_s: float, timezone: str) -> float:
    return (local_time(time_s, timezone).utcoffset() or timedelta(0)).total_seconds()


def format_time(time_s: float, timezone: str) -> str:
    """ISO 8601, rounded up to the millisecond so that a frame's time still lies in that frame."""
    exact = _in_utc(time_s - SAME_INSTANT_S / 2)
    rounded = exact + timedelta(microseconds=-exact.microsecond % 1000)
    return rounded.astimezone(time_zone(timezone)).isoformat(timespec="milliseconds")


def clock_time(time_s: float, timezone: str, tenths: bool = False) -> str:
    """What a clock on the wall shows: 09:01:23, or 09:01:23.4."""
    local = local_time(time_s + SAME_INSTANT_S, timezone)
    return f"{local:%H:%M:%S}" + (f".{local.microsecond // 100_000}" if tenths else "")


def _in_utc(time_s: float) -> datetime:
    """On Windows `fromtimestamp` fails before 1970, where a reset recorder's clock may lead."""
    return _EPOCH + timedelta(seconds=time_s)


def _read(text: str) -> tuple[datetime, str | None]:
    """The date and time as written, and the abbreviation of a zone if one stands for an offset."""
    plain = " ".join(unicodedata.normalize("NFKC", text).replace("−", "-").upper().split())
    plain = re.sub(r"([AP])\. ?M\.", r"\1M", plain)
    if len(plain) > _LONGEST_TEXT or not _TIME_OF_DAY.search(plain):
        raise TracerError(f"'{text[:_LONGEST_TEXT]}' is not a date with a time of day. {_EXAMPLE}")
    try:
        return datetime.fromisoformat(plain), None
    except ValueError:
        pass
    plain = _UTC_BEFORE_OFFSET.sub("", plain)
    orders = [(False, True)]
    if not _YEAR_FIRST.search(plain):
        orders += [(False, False), (True, False)]
    try:
        readings = {_read_in_order(plain, *order) for order in orders}
    except (ValueError, ArithmeticError):
        raise TracerError(f"'{text}' is not a full date and time. {_EXAMPLE}") from None
    if len(readings) > 1:
        dates = " or ".join(sorted(f"{written:%Y-%m-%d}" for written, _ in readings))
        raise TracerError(f"The date in '{text}' could be {dates}. Write it as one of those.")
    return readings.pop()


def _read_in_order(plain: str, day_first: bool, year_first: bool) -> tuple[datetime, str | None]:
    abbreviations: list[str | None] = []

    def zone_of(name: str | None, offset_s: int | None) -> fixed_zone | None:
        abbreviations.append(name)
        return None if offset_s is None else fixed_zone(timedelta(seconds=offset_s))

    # dateutil fills in what is missing from a default, so two defaults expose a missing part.
    first, second = (
        parser.parse(
            plain,
            default=datetime.fromisoformat(default),
            dayfirst=day_first,
            yearfirst=year_first,
            tzinfos=zone_of,
        )
        for default in ("2000-01-01T00:00", "2004-03-02T01:00")
    )
    if first != second:
        raise ValueError(plain)
    return first, abbreviations[0] if abbreviations else None
